import { decimalOf } from "../decimal.ts";
import { canonical, type Json } from "../json.ts";
import { Refusal } from "../refusal.ts";
import { STATUS_ID } from "../rows.ts";
import type { State } from "../state.ts";
import { readingOf } from "../time.ts";

/** Time on an axis never falls, even by way of a visit to another axis. */
export function checkChronology(state: State, timeAfter: Json): void {
  const after = readingOf(timeAfter);
  if (!after) return;
  const now = readingOf(state.get("status", STATUS_ID)?.body.campaign_time ?? null);
  const reached = now?.axis === after.axis ? now.minutes : state.get("axis", after.axis)?.body.elapsed_minutes;
  if (reached === undefined || decimalOf(after.minutes).gte(decimalOf(reached))) return;
  throw new Refusal(
    "chronology",
    `elapsed_minutes has reached ${canonical(reached)} on this axis, and cannot fall to ${canonical(after.minutes)}. Use another axis for a flashback, or add "correction": {"reason"} to mend a slip.`,
  );
}
