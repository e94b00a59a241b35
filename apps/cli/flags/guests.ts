import { type Command, Option } from "commander";
import { clientVerb, count, HOSTED, type Run } from "./shared.ts";

export function addGuestVerbs(program: Command, run: Run): void {
  const invites = () => import("../verbs/invites.ts");
  clientVerb(program, "web", "print a link that signs you in to the web app").action(
    run(async () => (await invites()).signIn),
  );
  const invite = program.command("invite").description("make, list and revoke links to the web table");
  clientVerb(invite, "create", "make an invite", HOSTED)
    .addOption(
      new Option("--role <role>", "what its guest may do").choices(["gm", "player", "spectator"]).default("player"),
    )
    .option("--seat <seat>", "for a player: a seat that exists already")
    .option("--uses <count>", "how many people it lets in", count)
    .option("--seconds <seconds>", "how long it lasts, if not a week", count)
    .action(run(async () => (await invites()).create));
  clientVerb(invite, "list", "list open invites", HOSTED).action(run(async () => (await invites()).list));
  clientVerb(invite, "revoke", "stop an invite from working", HOSTED)
    .argument("<invite-id>", "the id that `invite list` shows")
    .action(run(async () => (await invites()).revoke));

  const verbs = () => import("../verbs/discord.ts");
  const discord = program.command("discord").description("register the Discord app, and link campaigns to channels");
  discord
    .command("register")
    .description("register the slash commands, and print the link that adds the app to a server")
    .option("--guild <id>", "for this one server only")
    .option("--json", "print JSON even on a terminal")
    .action(run(async () => (await verbs()).register));
  clientVerb(discord, "code", "make the one-time code for /campaign link", HOSTED)
    .option("--no-gm", "whoever links the channel does not become the GM")
    .action(run(async () => (await verbs()).code));
  clientVerb(discord, "status", "see which channel is linked, and whether it can be posted to", HOSTED).action(
    run(async () => (await verbs()).status),
  );
  clientVerb(discord, "unlink", "stop playing in Discord", HOSTED).action(run(async () => (await verbs()).unlink));

  const bots = () => import("../verbs/integrations.ts");
  const integration = program.command("integration").description("let your own bot play for its users");
  clientVerb(integration, "create", "issue a bot's credential")
    .requiredOption("--name <name>", "what to call the bot")
    .requiredOption("--campaign <campaigns...>", "the campaigns that it may reach")
    .action(run(async () => (await bots()).create));
  clientVerb(integration, "list", "list bots").action(run(async () => (await bots()).list));
  clientVerb(integration, "revoke", "stop a bot in every campaign")
    .argument("<integration-id>", "the id that `integration list` shows")
    .action(run(async () => (await bots()).revoke));
}
