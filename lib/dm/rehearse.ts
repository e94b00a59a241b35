import { type Decision, decide, type Table } from "../campaign/decide.ts";
import type { JsonObject } from "../campaign/json.ts";
import type { State } from "../campaign/state.ts";
import { timestamp, tipOf } from "../campaign/transaction.ts";
import type { Turn } from "../campaign/turn.ts";

/** What any adjudicator gives for one declaration. It meets the same rules and the same commit as a GM's own delta. */
export interface Proposal {
  delta: JsonObject;
  narration?: string;
  /** The prompt from which a model wrote the narration. */
  heard?: string;
  /** Absent where a person wrote the delta. */
  ruledBy?: string;
  /** The adjudicator is a caller, and not one of the server's. */
  elsewhere?: boolean;
}

/**
 * Decides the declarations of a turn or a round, each on the state that the last would leave, and then puts the state
 * back. Nothing else may use the state meanwhile.
 */
export async function rehearse(
  table: Table,
  turns: Turn[],
  propose: (table: Table, turn: Turn, index: number) => Proposal | Promise<Proposal>,
): Promise<Decision[]> {
  const { state } = table;
  const { tip } = state;
  const round =
    turns.length > 1
      ? turns.map(({ turn_id, declaration, seat }) => ({ turn_id, said: seat ? declaration : "" }))
      : undefined;
  const decisions: Decision[] = [];
  try {
    for (const [index, turn] of turns.entries()) {
      // Only the next transaction lists the rolls that others abandoned.
      const here = index === 0 ? table : { ...table, abandoned: undefined };
      const { delta, narration, heard, ruledBy, elsewhere } = await propose(here, turn, index);
      const ruled = {
        ...turn,
        expected_head: undefined,
        delta,
        narration,
        narrator_heard: heard,
        ruled_by: ruledBy,
        ruled_elsewhere: elsewhere,
        adjudicated: true,
        round,
      };
      const decision = await decide(here, ruled, timestamp(new Date()));
      state.advance(tipOf(decision.transaction), decision.changes);
      decisions.push(decision);
    }
    return decisions;
  } finally {
    for (const decision of decisions.toReversed()) takeBack(state, decision);
    state.tip = tip;
  }
}

function takeBack(state: State, { changes }: Decision): void {
  state.advance(
    state.tip,
    changes.map((change) => ({ ...change, before: change.after, after: change.before })),
  );
}
