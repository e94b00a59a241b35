import * as z from "zod";
import { parse } from "../catalog/parse.ts";
import { whyNoDigest } from "../digest.ts";
import { Problems, TeamsError } from "../error.ts";
import { appendFault } from "./append.ts";
import { EVENT_TYPES, ForeignEvent, isOurs, type JournalEvent, RunEvent } from "./events.ts";
import { EMPTY, fold, type Projection, stateOf } from "./projection.ts";

const MAX_DEPTH = 200;
const Ours = z.object({ type: z.enum(EVENT_TYPES) });

/** Shapes and digests are checked by recursion, which a deep enough line would overflow. */
function isShallow(value: unknown, depth = MAX_DEPTH): boolean {
  return (
    typeof value !== "object" ||
    value === null ||
    (depth > 0 && Object.values(value).every((item) => isShallow(item, depth - 1)))
  );
}

export function readEvent(line: string, where: string): JournalEvent {
  const refuse = (cause: string) => new TeamsError("JOURNAL_INVALID", `${where}: ${cause}`);
  let value: unknown;
  try {
    value = JSON.parse(line, (_, item) => (typeof item === "string" ? item.toWellFormed() : item));
  } catch {
    throw refuse("is not JSON");
  }
  if (!isShallow(value)) throw refuse(`is nested more than ${MAX_DEPTH} levels deep`);
  const ours = Ours.safeParse(value).success;
  // Before the shapes, since some of them check a digest.
  const why = ours && whyNoDigest(value);
  if (why) throw refuse(why);
  const problems = new Problems("JOURNAL_INVALID", "event");
  const event = parse<JournalEvent>(ours ? RunEvent : ForeignEvent, value, problems.at());
  if (!event) throw refuse(problems.error().message.split("\n", 3).join("; "));
  return event;
}

/** Folds the event in, if the append rules allow it. */
export function accept(projection: Projection, event: JournalEvent, where: string): Projection {
  const fault = isOurs(event) && appendFault(stateOf(projection, event.data.runId), event);
  if (fault) throw new TeamsError("JOURNAL_INVALID", `${where}: ${fault}`);
  return fold(projection, event);
}

/** Reads a JSONL journal. It calls nothing, and writes nothing. */
export function replay(jsonl: string): Projection {
  let projection = EMPTY;
  let seq: number | undefined;
  for (const [index, line] of jsonl.split("\n").entries()) {
    if (line.trim() === "") continue;
    const where = `line ${index + 1}`;
    const event = readEvent(line, where);
    if (seq !== undefined && event.seq !== seq + 1)
      throw new TeamsError("JOURNAL_INVALID", `${where}: seq is ${event.seq}, and ${seq + 1} was next`);
    seq = event.seq;
    projection = accept(projection, event, where);
  }
  return projection;
}
