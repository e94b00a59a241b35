/** The last hash that this browser saw for itself. A history that has been rewritten since will not hold it. */
import type { WithheldTransaction } from "../../../lib/client/shapes.ts";

const keyOf = (id: string) => `witnessed:${id}`;

export const witnessed = (id: string): string | undefined => localStorage.getItem(keyOf(id)) ?? undefined;

export const vouchFor = (id: string, hash: string): void => localStorage.setItem(keyOf(id), hash);

/** It moves only along the chain, or a rewritten history would write over the evidence. */
export function witness(
  id: string,
  turns: Pick<WithheldTransaction, "transaction_hash" | "previous_transaction_hash">[],
): void {
  for (const { transaction_hash, previous_transaction_hash } of turns)
    if ((witnessed(id) ?? previous_transaction_hash) === previous_transaction_hash) vouchFor(id, transaction_hash);
}
