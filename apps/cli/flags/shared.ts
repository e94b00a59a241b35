/** What the declarations of the verbs have in common. */
import type { Command } from "commander";
import type { Output, Report } from "../output.ts";

export const HOSTED = "the campaign's id on the server";
export const HOSTED_OR_PACKAGE = "a campaign's id on the server, or a package folder or ZIP";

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
