/** History only grows, so an undo is a new transaction that puts rows back as they were. */

import * as z from "zod";
import { revealedRow } from "./apply.ts";
import { isEmpty } from "./delta.ts";
import type { Draft } from "./draft.ts";
import { canonical, isObject, parseJson, sameJson } from "./json.ts";
import { type Receipt, type Restored, RestoredShape, receiptOf } from "./receipt.ts";
import { quote, Refusal } from "./refusal.ts";
import { isStory, type Opened, refKey } from "./rows.ts";
import { agesOf } from "./secrets/phrases.ts";
import type { Change } from "./state.ts";
import { GENESIS, type Transaction } from "./transaction.ts";

/** The most transactions that one undo looks back through. */
export const UNDO_REACH = 500;

const ReversalShape = z.array(RestoredShape.extend({ sealed: z.literal(true).optional() }));

/** Balances follow from the ledger. Dice once asked for or cast, and words once whispered stay so. */
const LASTING = new Set(["balance", "dice", "request", "whisper"]);

/** What it would take to undo these changes, as canonical JSON. A reveal is not among them: nothing is unrevealed. */
export function reversalOf(changes: Change[], opened: Opened[] = []): string {
  const revealed = new Map(opened.map(revealedRow).map((row) => [refKey(row), row.body]));
  return canonical(
    changes.flatMap(({ kind, id, before, after }): z.infer<typeof ReversalShape> => {
      if (LASTING.has(kind)) return [];
      const shown = revealed.get(refKey({ kind, id }));
      if (shown) return after && sameJson(after.body, shown) ? [] : [{ kind, id, body: shown }];
      const position = isStory(kind) ? before?.position : undefined;
      return [
        {
          kind,
          id,
          body: before?.body,
          position,
          terms: before?.seal?.terms,
          older: before?.sealed ? agesOf(before) : undefined,
          sealed: (after ?? before)?.sealed || undefined,
        },
      ];
    }),
  );
}

/** What an undo needs to know of a transaction. */
export interface Past {
  turnId: string;
  /** Undefined for Genesis and for another engine's turn, where an undo must stop. */
  reversal: string | undefined;
  undone: string[] | undefined;
  /** Only a roll or a new seed, which an undo passes over. */
  aside: boolean;
}

export function pastOf({ entry, reversal }: Pick<Transaction, "entry" | "reversal">, receipt = receiptOf(entry)): Past {
  const keys = isObject(entry.domain_delta)
    ? Object.entries(entry.domain_delta).flatMap(([key, value = null]) => (isEmpty(value) ? [] : [key]))
    : [];
  const onlyDice = keys.length > 0 && keys.every((key) => key === "rolls" || key === "rotate_seed");
  return {
    turnId: entry.turn_id,
    reversal: receipt && entry.turn_id !== GENESIS ? reversal : undefined,
    undone: receipt?.undone,
    aside: onlyDice && !receipt?.narration && !receipt?.commitments && reversal === "[]",
  };
}

export interface Undo extends Required<Pick<Receipt, "undone" | "restored">> {
  sealed: Restored[];
}

/** Undoes the turn `from` and all since, or with no `from` the latest turn that still stands. `past` is newest first. */
export function planUndo(past: Past[], from: string | undefined): Undo {
  const gone = new Set<string>();
  const undone: string[] = [];
  const [shown, hidden] = [new Map<string, Restored>(), new Map<string, Restored>()];
  for (const { turnId, reversal, undone: itsUndone, aside } of past) {
    if (reversal === undefined) break;
    for (const id of itsUndone ?? []) gone.add(id);
    if (itsUndone || aside || gone.has(turnId)) {
      if (turnId !== from) continue;
      throw new Refusal(
        "invalid_request",
        `undo: ${quote(from)} is undone already, or is an undo or a roll, which stand for good.`,
      );
    }
    undone.push(turnId);
    // Older turns come later and win, so each row goes back to how it was before the first of them.
    for (const { sealed, ...row } of ReversalShape.parse(parseJson(reversal)))
      (sealed ? hidden : shown).set(refKey(row), row);
    if (from !== undefined && from !== turnId) continue;
    return { undone, restored: [...shown.values()], sealed: [...hidden.values()] };
  }
  throw new Refusal(
    "invalid_request",
    `undo: there is no ${from === undefined ? "turn" : `turn ${quote(from)}`} to undo. An undo reaches back ${UNDO_REACH} transactions, and never to Genesis or to before an import. Make a correction, or fork.`,
  );
}

/** What has been revealed since stays revealed. `now` must see the story rows that the undo names. */
export function withoutRevealed(undo: Undo, now: Draft): Undo {
  const shown = new Map(undo.restored.map((row) => [refKey(row), row.body !== undefined]));
  const endsVisible = (row: Restored) => shown.get(refKey(row)) ?? now.get(row.kind, row.id) !== undefined;
  return { ...undo, sealed: undo.sealed.filter((row) => !endsVisible(row)) };
}
