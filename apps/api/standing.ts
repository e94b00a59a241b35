import { type Attempt, outcomeOf } from "../../lib/campaign/outcome.ts";
import { quote, Refusal } from "../../lib/campaign/refusal.ts";
import type { Reason } from "../../lib/campaign/shapes.ts";
import type { TurnState } from "../../lib/client/shapes.ts";
import { problemView } from "../../lib/client/views.ts";
import { parseDocket } from "../../lib/dm/docket.ts";
import { placeOf } from "../../lib/store/aside.ts";
import type { Queries } from "../../lib/store/database.ts";
import { findAttempt } from "../../lib/store/inbox.ts";
import { type Caller, isGm } from "./caller.ts";

/** A refusal can quote the delta that it refuses, so only the turn's sender and the GM read its reason. */
const WITHHELD: Reason = { code: "not_committed", detail: "This turn was not committed. The GM can see why." };

export const isOwn = (attempt: Attempt, caller: Caller): boolean =>
  attempt.status !== "COMMITTED" && attempt.turn.entered_by === "player" && attempt.turn.seat === caller.seat;

export async function requireAttempt(db: Queries, campaignId: string, turnId: string): Promise<Attempt> {
  const attempt = await findAttempt(db, campaignId, turnId);
  if (!attempt) throw new Refusal("not_found", `This campaign has no turn ${quote(turnId)}.`);
  return attempt;
}

export async function requireHeld(db: Queries, campaignId: string, turnId: string) {
  const attempt = await requireAttempt(db, campaignId, turnId);
  if (attempt.status !== "HELD")
    throw new Refusal("already_settled", `Turn ${quote(turnId)} is ${attempt.status}, not held.`);
  return { ...attempt, draft: parseDocket(attempt.docket).draft };
}

/** How a turn stands, as far as this caller may know. */
export function stateOf(turn_id: string, attempt: Attempt, caller: Caller): TurnState {
  const outcome = outcomeOf(attempt);
  if (outcome?.status === "COMMITTED") return { ...outcome, mutated: true, validation: "PASS" };
  const { status } = attempt;
  if (!outcome) return { status, turn_id, waiting_for: "waitingFor" in attempt ? attempt.waitingFor : undefined };
  if (status === "HELD") return { status, turn_id, reason: problemView(outcome.reason, isGm(caller)).detail };
  const mayKnow = isGm(caller) || isOwn(attempt, caller) || status === "CANCELLED";
  return { status, turn_id, problem: problemView(mayKnow ? outcome.reason : WITHHELD, isGm(caller)) };
}

/** The same, with its place if it is in line. */
export async function standingOf(
  db: Queries,
  campaignId: string,
  turnId: string,
  attempt: Attempt,
  caller: Caller,
): Promise<TurnState> {
  const inLine = (attempt.status === "QUEUED" || attempt.status === "ADJUDICATING") && !attempt.waitingFor;
  return {
    ...stateOf(turnId, attempt, caller),
    place: inLine ? Math.max(1, await placeOf(db, campaignId, attempt.seq)) : undefined,
  };
}
