/** What the declarations of the verbs have in common. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { type Measure, readQuota } from "../../../lib/telling/quotas.ts";
import { messageOf, type Output, type Report } from "../output.ts";

export const HOSTED = "the campaign's id on the server";
export const HOSTED_OR_PACKAGE = "a campaign's id on the server, or a package folder or ZIP";

// A copy of the settings' list, since importing that would load zod before any verb is chosen.
export const ADJUDICATORS = ["team", "gm", "oracle"] as const;
export type Adjudicator = (typeof ADJUDICATORS)[number];

export const adjudicatorOption = (): Option =>
  new Option("--adjudicator <name>", "who rules on turns: a team of models, a person, or dice and tables").choices(
    ADJUDICATORS,
  );

export function count(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(text);
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

/** Commander turns a null into an empty string. */
export const limit =
  (measure: Measure) =>
  (text: string): number | "none" => {
    try {
      return readQuota(measure, text) ?? "none";
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  };

export function groupId(text: string): string {
  const id = text.trim().toLowerCase();
  if (!/^[\da-f-]{36}$/.test(id)) throw new InvalidArgumentError("Give its id, which `turnkeeper group list` shows.");
  return id;
}

export type Verb<Options> = (options: Options, output: Output, args: string[]) => Promise<Report>;

export type Run = <Options>(load: () => Promise<Verb<Options>>) => (this: Command) => Promise<void>;

export function clientVerb(parent: Command, name: string, description: string, campaign?: string): Command {
  const verb = parent.command(name).description(description);
  if (campaign) verb.requiredOption("--campaign <campaign>", campaign);
  return verb
    .option("--data-dir <folder>", "a local server's data folder, to find its address and token")
    .option("--json", "print JSON even on a terminal");
}

/** A verb that commits a transaction, and can do without a name for it. */
export const errandVerb = (parent: Command, name: string, description: string): Command =>
  clientVerb(parent, name, description, HOSTED).option(
    "--turn-id <id>",
    "your name for the transaction; sending it again never commits it twice",
  );
