import { type Command, Option } from "commander";
import { ADJUDICATORS, clientVerb, count, HOSTED, limit, type Run } from "./shared.ts";

const collect = (text: string, earlier: string[] = []): string[] => [...earlier, text].filter((each) => each !== "");

export function addTableVerbs(program: Command, run: Run): void {
  const table = () => import("../verbs/table.ts");
  clientVerb(program, "settings", "show how the table plays, or change it", HOSTED)
    .addOption(new Option("--adjudicator <name>", "who rules on turns").choices([...ADJUDICATORS, "default"]))
    .option("--strategy <name>", "for a team: quick, careful, or one from the teams config")
    .option("--cap <tokens>", 'the most tokens to use in a day, or "none"', limit("daily_tokens"))
    .option("--line <text>", "what never happens in this story", collect)
    .option("--veil <text>", "what happens only off the page", collect)
    .option("--pin <id>", "a fact, record or secret that every prompt holds", collect)
    .addOption(
      new Option("--rounds <on-or-off>", "gather declarations and rule on them together").choices(["on", "off"]),
    )
    .option("--round-seconds <seconds>", "how long a round waits after its first declaration", count)
    .option("--initiative <seat>", "a seat, in the order of acting", collect)
    .option("--absent <seat>", "a seat that rounds do not wait for", collect)
    .addHelpText("after", '\nRepeat a flag to make a list, which replaces the old one. "" alone empties it.')
    .action(run(async () => (await import("../verbs/settings.ts")).settings));
  clientVerb(program, "queue", "list the turns that wait or are held, and open roll requests", HOSTED).action(
    run(async () => (await table()).queue),
  );
  clientVerb(program, "round", "play the round with the declarations that have gathered", HOSTED).action(
    run(async () => (await table()).round),
  );
  clientVerb(program, "pause", "pause the scene, anonymously", HOSTED).action(run(async () => (await table()).pause));
  clientVerb(program, "resume", "resume the scene", HOSTED).action(run(async () => (await table()).resume));

  const verbs = () => import("../verbs/held.ts");
  const held = program.command("held").description("preview, resolve, approve, reject or draft a held turn");
  const heldVerb = (name: string, description: string) =>
    clientVerb(held, name, description, HOSTED).argument("<turn-id>", "the id that `queue` shows");
  const outcomeVerb = (name: string, description: string) =>
    heldVerb(name, description)
      .addOption(new Option("--delta-file <file>", "what the turn changes, as a JSON file").conflicts("deltaJson"))
      .option("--delta-json <json>", "what the turn changes")
      .option("--narration <text>", "the prose that the table reads");
  outcomeVerb("preview", "see what the draft, or a delta of your own, would change").action(
    run(async () => (await verbs()).preview),
  );
  outcomeVerb("resolve", "commit an outcome of your own").action(run(async () => (await verbs()).resolve));
  heldVerb("approve", "commit the team's draft")
    .option("--narration <text>", "prose to replace the draft's")
    .action(run(async () => (await verbs()).approve));
  heldVerb("reject", "refuse the turn")
    .option("--reason <text>", "why; its player reads this")
    .action(run(async () => (await verbs()).reject));
  heldVerb("draft", "have the team draft an outcome").action(run(async () => (await verbs()).draft));
}
