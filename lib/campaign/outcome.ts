/** How a turn ended, and what it means to send its id again. */

import { hashJson } from "./hash.ts";
import { sameJson } from "./json.ts";
import { parseOpening, receiptOf } from "./receipt.ts";
import { quote, Refusal } from "./refusal.ts";
import type { Reason } from "./shapes.ts";
import { type Transaction, transactionId } from "./transaction.ts";
import type { Turn, TurnStatus } from "./turn.ts";

export function committedOutcome({ entry, hash }: Transaction) {
  const { narration, rolls, undone } = receiptOf(entry) ?? {};
  return {
    status: "COMMITTED" as const,
    turn_id: entry.turn_id,
    transaction_id: transactionId(hash),
    prior_state_head: entry.prior_state_head,
    state_head: entry.resulting_state_head,
    transaction_hash: hash,
    narration,
    rolls,
    undone,
  };
}

/** HELD is not an end, but it is as far as a request waits. */
export type Outcome =
  ReturnType<typeof committedOutcome> | { status: "REJECTED" | "FAILED" | "CANCELLED" | "HELD"; reason: Reason };

/** A turn_id's latest attempt. `number` tells it from the id's other attempts, and `seq` is its place in line. */
export type Attempt = { number: number } & (
  | { status: "COMMITTED"; transaction: Transaction }
  | {
      status: Exclude<TurnStatus, "COMMITTED">;
      seq: number;
      turn: Turn;
      reason: Reason | undefined;
      waitingFor: "round" | "resume" | undefined;
      docket: string | null;
    }
);

/** Undefined while the turn is in line or being ruled on. */
export function outcomeOf(attempt: Attempt): Outcome | undefined {
  if (attempt.status === "COMMITTED") return committedOutcome(attempt.transaction);
  const { status, reason } = attempt;
  return status === "QUEUED" || status === "ADJUDICATING" || !reason ? undefined : { status, reason };
}

export const isOnItsWay = ({ status }: Attempt): boolean =>
  status === "QUEUED" || status === "ADJUDICATING" || status === "HELD";

function firstSending(attempt: Attempt): Pick<Turn, "declaration" | "seat"> & { deltaHash: string } {
  if (attempt.status !== "COMMITTED") return { ...attempt.turn, deltaHash: hashJson(attempt.turn.delta ?? null) };
  const { entry, opening } = attempt.transaction;
  const deltaHash = opening ? parseOpening(opening).given : hashJson(entry.domain_delta);
  return { declaration: entry.declaration, seat: receiptOf(entry)?.seat, deltaHash };
}

export type Resend = { as: "new_attempt" } | { as: "same_turn"; identical: boolean; deltaIgnored: boolean };

export function judgeResend(attempt: Attempt, turn: Turn): Resend {
  const identical = attempt.status !== "COMMITTED" && sameJson(attempt.turn, turn);
  // A retry that was already in flight must not bring back a turn that a person withdrew or rejected.
  const byPerson =
    attempt.status === "CANCELLED" || (attempt.status === "REJECTED" && attempt.reason?.code === "turn_rejected");
  if (byPerson && identical) return { as: "same_turn", identical, deltaIgnored: false };
  if (attempt.status !== "COMMITTED" && !isOnItsWay(attempt)) return { as: "new_attempt" };
  const first = firstSending(attempt);
  if (first.declaration !== turn.declaration || (first.seat ?? null) !== (turn.seat ?? null)) {
    const other = first.declaration === turn.declaration ? "seat" : "declaration";
    throw new Refusal(
      "turn_id_conflict",
      `turn_id ${quote(turn.turn_id)} belongs to a turn with another ${other}. Give this turn a new turn_id.`,
    );
  }
  const deltaIgnored = (turn.delta ?? null) !== null && hashJson(turn.delta ?? null) !== first.deltaHash;
  return { as: "same_turn", identical, deltaIgnored };
}
