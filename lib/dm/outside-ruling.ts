/** A model outside the server writes its own narration and recap, which are held to the same standard as our team's. */
import type { Decision, Table } from "../campaign/decide.ts";
import { readDelta } from "../campaign/delta.ts";
import { type Roll, receiptOf } from "../campaign/receipt.ts";
import { Refusal } from "../campaign/refusal.ts";
import type { Turn } from "../campaign/turn.ts";
import { pastOf } from "../campaign/undo.ts";
import type { Resolution } from "../client/table-endpoints.ts";
import { proseFaults } from "./prose/prose.ts";
import { sceneOf, visibleAfter } from "./scene.ts";
import type { Draft } from "./sitting.ts";

const RECENT_TRANSACTIONS = 20;
const FAULTS_TOLD = 3;

/** It rolls first, as a transaction of its own, and rules once it has seen the dice. */
async function recentRolls({ state, history }: Table): Promise<Roll[]> {
  const rolls: Roll[] = [];
  let read = 0;
  for await (const transaction of history.backFrom(state.tip.seq)) {
    if (pastOf(transaction).aside) rolls.push(...(receiptOf(transaction.entry)?.rolls ?? []));
    if (++read === RECENT_TRANSACTIONS) break;
  }
  return rolls;
}

/** What the table will read of a ruling, with the field that each text came in. */
function proseIn({ narration, delta }: Turn): { field: string; text: string }[] {
  const { recap_append = [], timeline_append = [] } = readDelta(delta ?? {});
  return [
    ...(narration ? [{ field: "narration", text: narration }] : []),
    ...recap_append.map(({ text }) => ({ field: "recap_append", text })),
    ...timeline_append.map(({ summary }) => ({ field: "timeline_append", text: summary })),
  ];
}

export async function checkProse(table: Table, turn: Turn, decisions: Decision[], draft?: Draft): Promise<void> {
  const prose = proseIn(turn);
  if (prose.length === 0) return;
  const scene = sceneOf(visibleAfter(table.state, decisions), [turn], decisions);
  // Never the turn's own rolls: a refusal would tell of dice that have not been drawn yet.
  const rolls = [...(await recentRolls(table)), ...(draft?.rolls ?? [])];
  for (const { field, text } of prose) {
    const faults = proseFaults(text, { ...scene, rolls });
    if (faults.length > 0)
      throw new Refusal("player_sovereignty", `${field}: ${faults.slice(0, FAULTS_TOLD).join(" ")}`);
  }
}

/** A held turn's ruling, if it is an adjudicator's and not the GM's own. */
export async function checkResolution(
  table: Table,
  turn: Turn,
  { ruled_by, narration, delta }: Resolution,
  decisions: Decision[],
  draft: Draft | undefined,
): Promise<void> {
  if (ruled_by) await checkProse(table, { ...turn, narration, delta }, decisions, draft);
}
