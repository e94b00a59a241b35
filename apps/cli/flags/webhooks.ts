import { type Command, InvalidArgumentError, Option } from "commander";
import { clientVerb, count, HOSTED, type Run } from "./shared.ts";

function place(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("Give an event's number, or 0 for the beginning.");
  return Number(text);
}

export function addWebhookVerbs(program: Command, run: Run): void {
  const verbs = () => import("../verbs/webhooks.ts");
  const webhook = program.command("webhook").description("have a campaign's events posted to a URL");
  const oneVerb = (name: string, description: string) =>
    clientVerb(webhook, name, description, HOSTED).argument("<webhook-id>", "the id that `webhook list` shows");
  clientVerb(webhook, "add", "post events to a URL from now on", HOSTED)
    .argument("<url>", "your endpoint, or a Discord webhook's URL")
    .addOption(
      new Option("--format <format>", "what to send, if the URL does not say").choices(["standard", "discord"]),
    )
    .action(run(async () => (await verbs()).add));
  clientVerb(webhook, "list", "list webhooks, and how each is faring", HOSTED).action(
    run(async () => (await verbs()).list),
  );
  oneVerb("remove", "remove a webhook and its log").action(run(async () => (await verbs()).remove));
  oneVerb("rotate", "make a new secret; the old one also signs for 24 hours")
    .option("--drop-old", "stop signing with the old one at once")
    .action(run(async () => (await verbs()).rotate));
  oneVerb("enable", "forget its failures, and send what is waiting")
    .option("--after <event>", "skip ahead or rewind, to go on after this event", place)
    .action(run(async () => (await verbs()).enable));
  oneVerb("disable", "stop sending; its events wait").action(run(async () => (await verbs()).disable));
  oneVerb("deliveries", "list the last 200 attempts, newest first").action(run(async () => (await verbs()).deliveries));
  oneVerb("redeliver", "send an event again")
    .requiredOption("--event <event>", "the number that `webhook deliveries` shows", count)
    .action(run(async () => (await verbs()).redeliver));
}
