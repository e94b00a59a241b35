import { type Command, Option } from "commander";
import { adjudicatorOption, clientVerb, errandVerb, groupId, HOSTED, type Run } from "./shared.ts";

const IN_GROUP = "for the operator: the group to put it in";

export function addCampaignVerbs(program: Command, run: Run): void {
  const campaigns = () => import("../verbs/campaigns.ts");
  const tokens = () => import("../verbs/tokens.ts");
  clientVerb(program, "create", "start a new campaign")
    .requiredOption("--title <title>", "what to call it")
    .option("--genesis-file <file>", "a JSON delta with the starting state")
    .addOption(adjudicatorOption())
    .option("--group <group>", IN_GROUP, groupId)
    .action(run(async () => (await campaigns()).create));
  clientVerb(program, "import", "host a package as a new campaign")
    .argument("[package]", "a package folder or ZIP")
    .option("--campaign <package>", "another way to name the package")
    .option("--title <title>", "what to call it")
    .option("--group <group>", IN_GROUP, groupId)
    .action(run(async () => (await import("../verbs/import.ts")).importPackage));
  clientVerb(program, "campaigns", "list the campaigns that your token can reach")
    .option("--group <group>", "only this group's", groupId)
    .action(run(async () => (await campaigns()).list));
  clientVerb(program, "fork", "start a new campaign from a checkpoint or a turn", HOSTED)
    .addOption(new Option("--checkpoint <id>", "the checkpoint to start from").conflicts("turnId"))
    .option("--turn-id <id>", "the last turn to keep")
    .option("--title <title>", "what to call it")
    .action(run(async () => (await import("../verbs/fork.ts")).fork));
  const token = program.command("token").description("create, list and revoke a campaign's tokens");
  clientVerb(token, "create", "issue a token", HOSTED)
    .addOption(
      new Option("--role <role>", "what it may do").choices(["gm", "player", "spectator"]).makeOptionMandatory(),
    )
    .option("--name <name>", "whose it is")
    .option("--seat <seat>", "for a player: a seat that exists already")
    .option("--character <record>", "for a player: the character to bind the seat to")
    .action(run(async () => (await tokens()).create));
  clientVerb(token, "list", "list tokens", HOSTED).action(run(async () => (await tokens()).list));
  clientVerb(token, "revoke", "stop a token from working", HOSTED)
    .argument("<token-id>", "the id that `token list` shows")
    .action(run(async () => (await tokens()).revoke));
  const seats = () => import("../verbs/seats.ts");
  const seat = program.command("seat").description("list a campaign's seats, and bind them to characters");
  clientVerb(seat, "list", "list seats", HOSTED).action(run(async () => (await seats()).list));
  clientVerb(seat, "bind", "bind a seat to a character, or free it", HOSTED)
    .argument("<seat>", "the seat that `seat list` shows")
    .option("--character <record>", "the character's id; without it, the seat is freed")
    .action(run(async () => (await seats()).bind));
}

export function addFileVerbs(program: Command, run: Run): void {
  const files = () => import("../verbs/files.ts");
  const NAME = "the name that `book list` shows";
  const book = program.command("book").description("list, add, download, publish and remove a campaign's books");
  clientVerb(book, "list", "list the books that you may read", HOSTED).action(
    run(async () => (await files()).listBooks),
  );
  errandVerb(book, "put", "add or replace a book; a new one is the GM's until it is published")
    .argument("<file>", "the file to upload")
    .option("--name <name>", "what to call it, if not by the file's name")
    .action(run(async () => (await files()).putBook));
  clientVerb(book, "get", "download a book", HOSTED)
    .argument("<name>", NAME)
    .requiredOption("--output <file>", "the file to write")
    .action(run(async () => (await files()).getBook));
  errandVerb(book, "publish", "let the whole table read a book, for good")
    .argument("<name>", NAME)
    .action(run(async () => (await files()).publishBook));
  errandVerb(book, "remove", "remove a book")
    .argument("<name>", NAME)
    .action(run(async () => (await files()).removeBook));
  const primer = program.command("primer").description("read and replace a campaign's runtime primer");
  clientVerb(primer, "get", "print or download the primer", HOSTED)
    .option("--output <file>", "the file to write, instead of printing it")
    .action(run(async () => (await files()).getPrimer));
  errandVerb(primer, "put", "replace the primer")
    .argument("<file>", "the file to upload")
    .action(run(async () => (await files()).putPrimer));
}
