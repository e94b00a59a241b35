import type { Decision } from "../campaign/decide.ts";
import { field, isNumber, toNumber } from "../campaign/json.ts";
import { receiptOf } from "../campaign/receipt.ts";
import { isStory, type Row, refKey } from "../campaign/rows.ts";
import type { State } from "../campaign/state.ts";
import type { Turn } from "../campaign/turn.ts";
import { sees, THE_TABLE } from "../campaign/view.ts";
import { textsIn } from "../campaign/words.ts";
import type { Scene } from "./prose/scene.ts";

/** The table's view of the state once these decisions are committed. */
export function visibleAfter(state: State, decisions: Decision[]): Row[] {
  const rows = new Map([...state.everyRow()].map((row) => [refKey(row), row]));
  for (const change of decisions.flatMap(({ changes }) => changes)) {
    if (change.after && !isStory(change.kind)) rows.set(refKey(change), change.after);
    else rows.delete(refKey(change));
  }
  return [...rows.values()].filter((row) => sees(THE_TABLE, row));
}

/** What prose about these decisions may say of the characters, the dice and the sums. */
export function sceneOf(rows: Row[], turns: Turn[], decisions: Decision[]): Scene {
  const entries = decisions.map(({ transaction }) => transaction.entry);
  const values = rows.flatMap((row) => (row.kind === "value" ? [row.body] : []));
  const numbersOf = (record: string) =>
    Object.fromEntries(
      values.flatMap(({ record: owner, name, value }) =>
        owner === record && isNumber(value) ? [[name, toNumber(value)]] : [],
      ),
    );
  const held = [
    ...rows.map(({ body }) => body),
    ...entries.flatMap((entry) => [entry.domain_delta, receiptOf(entry)?.opened ?? null]),
  ];
  const figures = textsIn(held, false).map(Number).filter(Number.isFinite);
  return {
    characters: rows.flatMap((row) =>
      row.kind === "record" && row.body.type === "character"
        ? [{ name: row.body.name, numbers: numbersOf(row.id) }]
        : [],
    ),
    declarations: turns.map(({ declaration }) => declaration),
    accounts: entries.flatMap((entry) => textsIn(field(entry.domain_delta, "recap_append"), false)),
    rolls: entries.flatMap((entry) => receiptOf(entry)?.rolls ?? []),
    numbers: [...new Set(figures.map(Math.abs))],
  };
}
