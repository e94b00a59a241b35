/** A model outside the server writes its own narration, which is held to the same standard as our narrator's. */
import type { Decision, Table } from "../campaign/decide.ts";
import { type Roll, receiptOf } from "../campaign/receipt.ts";
import { Refusal } from "../campaign/refusal.ts";
import type { Turn } from "../campaign/turn.ts";
import { pastOf } from "../campaign/undo.ts";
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

export async function checkNarration(table: Table, turn: Turn, decisions: Decision[], draft?: Draft): Promise<void> {
  if (!turn.narration) return;
  const scene = sceneOf(visibleAfter(table.state, decisions), [turn], decisions);
  // Never the turn's own rolls: a refusal would tell of dice that have not been drawn yet.
  const rolls = [...(await recentRolls(table)), ...(draft?.rolls ?? [])];
  const faults = proseFaults(turn.narration, { ...scene, rolls });
  if (faults.length > 0)
    throw new Refusal("player_sovereignty", `narration: ${faults.slice(0, FAULTS_TOLD).join(" ")}`);
}
