import { inspect } from "../../../lib/teams/journal/inspect.ts";
import { replay as replayJournal } from "../../../lib/teams/journal/replay.ts";
import { journalLines } from "../journal-text.ts";
import { readTextFile } from "../json-file.ts";
import type { Report } from "../output.ts";

export async function replay({ input, run, limit }: { input: string; run: string; limit?: number }): Promise<Report> {
  if (limit && limit > 100) throw new Error("--limit must be from 1 to 100");
  const projection = replayJournal(await readTextFile(input, "--input"));
  const inspection = inspect(projection, run, limit);
  if (!inspection.found)
    throw new Error(`the journal has no run "${run}". It has: ${Object.keys(projection.runs).join(", ") || "none"}`);
  return { json: inspection, lines: () => journalLines(inspection) };
}
