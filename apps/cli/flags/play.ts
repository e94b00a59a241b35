import { type Command, InvalidArgumentError, Option } from "commander";
import { adjudicatorOption, clientVerb, count, errandVerb, HOSTED, HOSTED_OR_PACKAGE, type Run } from "./shared.ts";

function integer(text: string): number {
  if (!/^[+-]?\d{1,15}$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

const faces = (text: string): number[] => text.split(",").map((face) => count(face.trim()));

export function addPlayVerbs(program: Command, run: Run): void {
  program
    .command("play")
    .description("play in the terminal: the starter adventure, or any campaign")
    .option("--campaign <campaign>", "join this campaign, by its id on the server")
    .addOption(new Option("--new", "start the starter adventure afresh").conflicts("campaign"))
    .option("--character <record>", "whom to play, instead of being asked")
    .addOption(adjudicatorOption().conflicts("campaign"))
    .option("--data-dir <folder>", "where to find a local server's address and token, and to remember the game")
    .action(async (options) => (await import("../verbs/play.ts")).play(options));
  clientVerb(program, "turn", "play a turn", HOSTED)
    .requiredOption("--turn-id <id>", "your name for the turn; sending it again never plays it twice")
    .requiredOption("--declaration <text>", "what the player said")
    .addOption(new Option("--delta-file <file>", "what the turn changes, as a JSON file").conflicts("deltaJson"))
    .option("--delta-json <json>", "what the turn changes")
    .addOption(new Option("--adjudicate", "let the campaign's adjudicator rule").conflicts(["deltaFile", "deltaJson"]))
    .option("--narration <text>", "the prose that the table reads")
    .option("--seat <seat>", "the seat whose words these are")
    .option("--character <record>", "the character who acts")
    .option("--ruled-by <name>", "the model or program that wrote the delta, which binds it to an adjudicator's rules")
    .option("--expected-head <head>", "refuse the turn unless this is the head")
    .option("--phase-after <phase>", "the phase once the turn is over")
    .option("--campaign-time-after-json <json>", "the campaign's time once the turn is over")
    .action(run(async () => (await import("../verbs/turn.ts")).turn));
  const dice = () => import("../verbs/dice.ts");
  errandVerb(program, "roll", "roll dice, or record a roll of real ones")
    .argument("<dice>", "such as 2d6+3")
    .option("--difficulty <number>", "the least total that succeeds", integer)
    .option("--faces <faces>", "what real dice showed, such as 3,5", faces)
    .option("--total <number>", "what real dice came to", integer)
    .action(run(async () => (await dice()).roll));
  errandVerb(program, "rotate-seed", "publish the dice seed, so that its rolls can be checked").action(
    run(async () => (await dice()).rotateSeed),
  );
  errandVerb(program, "undo", "take back the latest turn, or several")
    .requiredOption("--reason <text>", "why, for the log")
    .option("--from <turn-id>", "take back this turn and all since")
    .action(run(async () => (await import("../verbs/turn.ts")).undo));
}

export function addReadingVerbs(program: Command, run: Run): void {
  const world = () => import("../verbs/world.ts");
  clientVerb(
    program,
    "command",
    "show the status, ledger, projects, timeline, recap, a sheet or an inventory",
    HOSTED_OR_PACKAGE,
  )
    .requiredOption(
      "--name <name>",
      "/status, /ledger, /projects, /timeline, /recap, /sheet, /inventory or /save; the slash is optional",
    )
    .option("--limit <count>", "only the latest entries of a ledger, timeline or recap", count)
    .option("--record <record>", "for /sheet and /inventory: whose, if not every player character's")
    .option("--output <file>", "for /save: the ZIP to write")
    .action(run(async () => (await import("../verbs/command.ts")).command));
  const memory = () => import("../verbs/memory.ts");
  clientVerb(program, "ask", "ask a question about the record, and get an answer with sources", HOSTED)
    .argument("<question...>", "what you want to know")
    .action(run(async () => (await memory()).ask));
  clientVerb(program, "search", "find passages in the books and the history", HOSTED)
    .argument("<words...>", "what to look for")
    .option("--limit <count>", "how many passages, at most", count)
    .action(run(async () => (await memory()).search));
  clientVerb(program, "secrets", "list the secrets that you may know", HOSTED).action(
    run(async () => (await world()).secrets),
  );
  clientVerb(program, "why", "find the turn that set a value, or any other row", HOSTED)
    .argument("<id>", "the row's id; a sheet gives one for each of its values")
    .option("--kind <kind>", "the kind of row, when several have that id")
    .action(run(async () => (await world()).why));
}
