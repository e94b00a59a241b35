import { apply, EMPTY_STATUS } from "./apply.ts";
import { readDelta, sourcesOf } from "./delta.ts";
import { field, isObject, type Json } from "./json.ts";
import { Refusal } from "./refusal.ts";
import { STATUS_ID } from "./rows.ts";
import { checkKeys } from "./sovereignty.ts";
import { BEFORE_GENESIS, type Change, State } from "./state.ts";
import { ENGINE, GENESIS, link, type Receipt, type Transaction } from "./transaction.ts";
import type { Turn } from "./turn.ts";

/** A transaction with the rows that it changes, ready to commit. */
export interface Decision {
  transaction: Transaction;
  changes: Change[];
}

const BEFORE_GENESIS_STATUS = { phase: "Control", campaign_time: { axis: BEFORE_GENESIS.head } };

/** Gives the turn's transaction, or throws a Refusal. The state is left as it was. */
export function decide(state: State, turn: Turn, now: string, campaign?: Receipt["campaign"]): Decision {
  if (turn.expected_head && turn.expected_head !== state.tip.head) {
    throw new Refusal(
      "stale_head",
      `expected_head is not the head, which is now ${state.tip.head}. Read the campaign again, then resend the turn.`,
    );
  }
  if (turn.delta === undefined || turn.delta === null) {
    throw new Refusal(
      "no_adjudicator",
      "This campaign has no adjudicator to rule on a turn, so its GM must send it with a delta ({} changes nothing).",
    );
  }
  const delta = readDelta(turn.delta);
  checkKeys(turn.campaign_time_after);
  const before = state.get("status", STATUS_ID)?.body ?? BEFORE_GENESIS_STATUS;
  const { phase = before.phase, campaign_time = before.campaign_time } = delta.status_patch ?? {};
  const phaseAfter = turn.phase_after ?? phase;
  const timeAfter = turn.campaign_time_after ?? campaign_time;
  const draft = apply(state, { turnId: turn.turn_id, delta, phaseAfter, timeAfter });
  const receipt: Receipt = {
    engine: ENGINE,
    format: 1,
    contract: "1.1",
    status: "PASS",
    checks: [...(turn.expected_head ? ["expected_head"] : []), "delta_shape", "player_sovereignty"],
    entered_by: turn.entered_by,
    ...(turn.seat && { seat: turn.seat }),
    ...(turn.narration && { narration: turn.narration }),
    ...(campaign && { campaign }),
  };
  const content = {
    turn_id: turn.turn_id,
    declaration: turn.declaration,
    phase_before: before.phase,
    phase_after: phaseAfter,
    campaign_time_before: before.campaign_time,
    campaign_time_after: timeAfter,
    domain_delta: turn.delta,
    validation_receipt: receipt,
    source_references: sourcesOf(delta),
  };
  const transaction = link(state.tip, content, now);
  return { transaction, changes: draft.stamp(transaction.entry.resulting_state_head) };
}

/** Transaction zero. Its delta spells out the whole status, so the log alone holds the full starting state. */
export function genesis(campaign: NonNullable<Receipt["campaign"]>, given: Json, now: string): Decision {
  readDelta(given, "genesis");
  const { provenance, ...defaults } = EMPTY_STATUS;
  const patch = field(given, "status_patch");
  const delta = { ...(isObject(given) && given), status_patch: { ...defaults, ...(isObject(patch) && patch) } };
  return decide(new State(), { turn_id: GENESIS, declaration: GENESIS, delta, entered_by: "operator" }, now, campaign);
}
