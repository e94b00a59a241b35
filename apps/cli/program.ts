/** The verbs and their flags. Each verb loads its own code, so none pays for another's start-up. */
import { Command, InvalidArgumentError, Option } from "commander";
import { messageOf, type Output, type Report } from "./output.ts";

const HOSTED = "the campaign's id on the server";
const HOSTED_OR_PACKAGE = "a campaign's id on the server, or a package folder or ZIP";

type Verb<Options> = (options: Options, output: Output, args: string[]) => Promise<Report>;

export function makeProgram(output: Output): Command {
  const program = new Command("turnkeeper")
    .description("Host tabletop campaigns, play their turns, and check their packages.")
    .option("--json", "print JSON even on a terminal")
    // Otherwise a verb's value that looks like a flag of ours would be taken for one.
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} });
  const run = <Options>(load: () => Promise<Verb<Options>>) =>
    async function (this: Command) {
      const verb = await load();
      // Commander has checked the flags against each verb's declaration below, but cannot type them.
      output.report(await verb(this.opts<Options & object>(), output, this.args));
    };
  addServerVerbs(program.commandsGroup("Run a server:"));
  addCampaignVerbs(program.commandsGroup("Set up a campaign:"), run);
  addPlayVerbs(program.commandsGroup("Play:"), run);
  addPackageVerbs(program.commandsGroup("Save and check:"), run);
  return program.commandsGroup("Help:").helpCommand(true);
}

type Run = <Options>(load: () => Promise<Verb<Options>>) => (this: Command) => Promise<void>;

function clientVerb(parent: Command, name: string, description: string, campaign?: string): Command {
  const verb = parent.command(name).description(description);
  if (campaign) verb.requiredOption("--campaign <campaign>", campaign);
  return verb
    .option("--data-dir <folder>", "a local server's data folder, to find its address and token")
    .option("--json", "print JSON even on a terminal");
}

function addServerVerbs(program: Command): void {
  const verbs = [
    ["serve", "run the API and a worker", ["api", "worker"]],
    ["api", "run the API alone", ["api"]],
    ["worker", "run a worker alone", ["worker"]],
  ] as const;
  for (const [name, description, roles] of verbs) {
    const verb = program.command(name).description(description);
    if (name !== "worker") {
      verb.option("--port <port>", "the port to listen on").option("--host <host>", "the address to listen on");
    }
    verb.option("--data-dir <folder>", "where the server keeps its data");
    verb.action(async (options: { port?: string; host?: string; dataDir?: string }) => {
      try {
        await (await import("./roles.ts")).runRoles([...roles], options);
      } catch (error) {
        // A failed start may leave connections open, which would keep the process alive.
        process.stderr.write(`turnkeeper: ${messageOf(error)}\n`, () => process.exit(2));
      }
    });
  }
}

function addCampaignVerbs(program: Command, run: Run): void {
  const campaigns = () => import("./verbs/campaigns.ts");
  const tokens = () => import("./verbs/tokens.ts");
  clientVerb(program, "create", "start a new campaign")
    .requiredOption("--title <title>", "what to call it")
    .option("--genesis-file <file>", "a JSON delta with the starting state")
    .action(run(async () => (await campaigns()).create));
  clientVerb(program, "import", "host a package as a new campaign")
    .argument("[package]", "a package folder or ZIP")
    .option("--campaign <package>", "another way to name the package")
    .option("--title <title>", "what to call it")
    .action(run(async () => (await import("./verbs/import.ts")).importPackage));
  clientVerb(program, "campaigns", "list the campaigns that your token can reach").action(
    run(async () => (await campaigns()).list),
  );
  const token = program.command("token").description("create, list and revoke a campaign's tokens");
  clientVerb(token, "create", "issue a token", HOSTED)
    .addOption(
      new Option("--role <role>", "what it may do").choices(["gm", "player", "spectator"]).makeOptionMandatory(),
    )
    .option("--name <name>", "whose it is")
    .option("--seat <seat>", "for a player: a seat that exists already")
    .action(run(async () => (await tokens()).create));
  clientVerb(token, "list", "list tokens", HOSTED).action(run(async () => (await tokens()).list));
  clientVerb(token, "revoke", "stop a token from working", HOSTED)
    .argument("<token-id>", "the id that `token list` shows")
    .action(run(async () => (await tokens()).revoke));
}

function count(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(text);
}

function addPlayVerbs(program: Command, run: Run): void {
  clientVerb(program, "turn", "play a turn", HOSTED)
    .requiredOption("--turn-id <id>", "your name for the turn; sending it again never plays it twice")
    .requiredOption("--declaration <text>", "what the player said")
    .addOption(new Option("--delta-file <file>", "what the turn changes, as a JSON file").conflicts("deltaJson"))
    .option("--delta-json <json>", "what the turn changes")
    .addOption(new Option("--adjudicate", "let the campaign's adjudicator rule").conflicts(["deltaFile", "deltaJson"]))
    .option("--narration <text>", "the prose that the table reads")
    .option("--seat <seat>", "the seat whose words these are")
    .option("--expected-head <head>", "refuse the turn unless this is the head")
    .option("--phase-after <phase>", "the phase once the turn is over")
    .option("--campaign-time-after-json <json>", "the campaign's time once the turn is over")
    .action(run(async () => (await import("./verbs/turn.ts")).turn));
  clientVerb(program, "command", "show the status, ledger, projects, timeline or recap", HOSTED_OR_PACKAGE)
    .requiredOption("--name <name>", "/status, /ledger, /projects, /timeline, /recap or /save; the slash is optional")
    .option("--limit <count>", "only the latest entries of a ledger, timeline or recap", count)
    .option("--output <file>", "for /save: the ZIP to write")
    .action(run(async () => (await import("./verbs/command.ts")).command));
}

function addPackageVerbs(program: Command, run: Run): void {
  const saving = () => import("./verbs/export.ts");
  const checks = () => import("./verbs/checks.ts");
  clientVerb(program, "checkpoint", "mark the head as a checkpoint, and download the package", HOSTED)
    .requiredOption("--output <file>", "the ZIP to write")
    .action(run(async () => (await saving()).checkpoint));
  clientVerb(program, "export", "download the package", HOSTED)
    .requiredOption("--output <file>", "the ZIP to write")
    .action(run(async () => (await saving()).exportPackage));
  clientVerb(program, "validate", "check a package or a hosted campaign", HOSTED_OR_PACKAGE).action(
    run(async () => (await checks()).validate),
  );
  clientVerb(program, "verify", "have the server check the chain and replay the log", HOSTED).action(
    run(async () => (await checks()).verify),
  );
  program
    .command("repair-manifest")
    .description("rewrite a package folder's manifest from its database")
    .requiredOption("--campaign <folder>", "a package folder")
    .option("--json", "print JSON even on a terminal")
    .action(run(async () => (await checks()).repair));
}
