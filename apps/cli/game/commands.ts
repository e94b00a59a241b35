/** The slash commands. None of them costs a turn, except a roll. */
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Table } from "../../../lib/telling/table.ts";
import { table as columns } from "../../../lib/telling/text.ts";
import { rollFrom } from "../../../lib/telling/turn.ts";
import * as views from "../../../lib/telling/views.ts";
import { answerLines, passageLines } from "../passage-text.ts";
import type { Turns } from "./turns.ts";

interface SlashCommand {
  takes?: string;
  does: string;
  /** Gives the lines to show, or nothing if the feed will tell what happened. */
  run: (table: Table, rest: string, turns: Turns) => Promise<string[] | undefined>;
}

const PASSAGES = 5;

async function roll(table: Table, rest: string, turns: Turns): Promise<string[] | undefined> {
  if (rest !== "") {
    await turns.roll(rollFrom(rest));
    return undefined;
  }
  const [request] = await table.learnQueue();
  if (!request) return ["Nobody has asked you for a roll. To make one anyway: /roll 2d6+1, or /roll 1d20 vs 12."];
  await turns.roll({ answers: request.id });
  return undefined;
}

const COMMANDS: Record<string, SlashCommand> = {
  look: { does: "the place, the time and the phase", run: views.look },
  sheet: { takes: "[name]", does: "your sheet, or another's", run: (table, rest) => views.sheet(table, "sheet", rest) },
  inventory: { takes: "[name]", does: "what you carry", run: (table, rest) => views.sheet(table, "inventory", rest) },
  ledger: { does: "money, and where it went", run: views.ledger },
  projects: { does: "clocks and undertakings", run: views.projects },
  timeline: { does: "the latest events", run: views.timeline },
  recap: { does: "the story lately", run: (table) => views.recap(table) },
  roll: { takes: "[dice] [vs N]", does: "roll dice; alone, the roll you were asked for", run: roll },
  ask: {
    takes: "question",
    does: "ask about the record, out of character",
    run: async ({ client, id }, question) =>
      question
        ? answerLines(await client.call(endpoints.ask, { id, body: { question } }))
        : ["Ask something, such as: /ask what do we owe?"],
  },
  search: {
    takes: "words",
    does: "find passages in the books and history",
    run: async ({ client, id }, q) =>
      q
        ? passageLines((await client.call(endpoints.search, { id, query: { q, limit: PASSAGES } })).passages)
        : ["Give some words, such as: /search ferry"],
  },
  pause: { does: "stop the scene; nobody is told who did", run: (table) => setPaused(table, true) },
  resume: { does: "go on after a pause", run: (table) => setPaused(table, false) },
  save: {
    does: "mark a checkpoint to fork from",
    run: async ({ client, id }) => {
      const { checkpoint_id } = await client.call(endpoints.saveCheckpoint, { id });
      return [`Marked ${checkpoint_id}. Every turn is kept whether you save or not.`];
    },
  },
  help: { does: "this list", run: async () => help() },
};

async function setPaused(table: Table, paused: boolean): Promise<string[] | undefined> {
  await table.learnQueue();
  if (table.paused === paused) return [paused ? "The scene is already paused." : "The scene is not paused."];
  await table.client.call(paused ? endpoints.pause : endpoints.resume, { id: table.id });
  return undefined;
}

const help = (): string[] => [
  "Type what your character does or says, in your own words. Or:",
  ...columns([
    ...Object.entries(COMMANDS).map(([name, { takes = "", does }]) => ["", `/${name} ${takes}`, does]),
    ["", "/quit", "leave; the game is kept"],
  ]),
];

const ALIASES = new Map(Object.entries({ status: "look", l: "look", i: "inventory", clocks: "projects", "?": "help" }));

export async function runSlash(line: string, table: Table, turns: Turns): Promise<string[]> {
  const [word = "", ...rest] = line.trim().slice(1).split(/\s+/);
  const name = ALIASES.get(word.toLowerCase()) ?? word.toLowerCase();
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command) return [`There is no /${word}. /help lists the commands.`];
  const lines = await command.run(table, rest.join(" "), turns);
  return lines?.length === 0 ? ["Nothing here yet."] : (lines ?? []);
}
