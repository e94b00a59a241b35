import { apply } from "./apply.ts";
import { DeltaShape, SealedDeltaShape } from "./delta.ts";
import { hashText } from "./hash.ts";
import { sameJson } from "./json.ts";
import { isOurs, parseOpening, type Receipt } from "./receipt.ts";
import { Refusal } from "./refusal.ts";
import type { Row } from "./rows.ts";
import { commitmentsTo } from "./secrets/commitment.ts";
import { readShape } from "./shapes.ts";
import { type Base, sealSnapshot } from "./snapshot.ts";
import { State } from "./state.ts";
import { type Transaction, tipOf } from "./transaction.ts";
import { type Past, pastOf, planUndo, reversalOf, UNDO_REACH } from "./undo.ts";

const fault = (what: string) => new Refusal("package_invalid", what);

/** Rebuilds a campaign's rows from its log. It throws a Refusal at a transaction that does not do what it says. */
export class Replay {
  readonly state = new State();
  /** Each replayed transaction's reversal, by seq. */
  readonly reversals = new Map<number, string>();
  /** Set once another engine's turn follows the base. The state then stays as our last turn left it. */
  overtaken = false;
  readonly #past: Past[] = [];

  constructor(
    private readonly base: Base,
    private readonly snapshot: Row[],
  ) {}

  /** `receipt` is the transaction's own, if it is ours. */
  add(transaction: Transaction, receipt: Receipt | undefined): void {
    const { seq, entry } = transaction;
    const start = this.base.snapshot_seq ?? -1;
    if (seq < start) return;
    if (seq === start) {
      if (isOurs(entry)) throw fault("is ours, so no snapshot can stand in for replaying it");
      for (const row of this.snapshot) this.state.add(row);
      this.state.tip = tipOf(transaction);
    } else if (!isOurs(entry)) this.overtaken = true;
    else if (!receipt) throw fault("has a receipt that this version cannot read");
    else if (this.overtaken || this.state.tip.seq + 1 !== seq)
      throw fault("follows turns for which there is no snapshot");
    else this.#replay(transaction, receipt, this.state.tip.seq === start && start >= 0);
  }

  #replay(transaction: Transaction, receipt: Receipt, followsSnapshot: boolean): void {
    const { seq, entry } = transaction;
    const sealedKnown = seq >= this.base.sealed_from;
    if (followsSnapshot) this.#checkSnapshot(receipt, sealedKnown);
    const delta = readShape(DeltaShape, entry.domain_delta, "delta");
    const undo = delta.undo && planUndo(this.#past.slice(-UNDO_REACH).reverse(), delta.undo.from);
    if (!sameJson([undo?.undone ?? null, undo?.restored ?? null], [receipt.undone ?? null, receipt.restored ?? null])) {
      throw fault("puts back something other than what the undone turns changed");
    }
    const sealed = sealedKnown ? sealedPartOf(transaction, receipt) : undefined;
    const step = {
      ...receipt,
      turnId: entry.turn_id,
      delta,
      phaseAfter: entry.phase_after,
      timeAfter: entry.campaign_time_after,
      sealed,
    };
    const changes = apply(this.state, step).stamp(entry.resulting_state_head);
    if (sealed && !sameJson(commitmentsTo(changes), receipt.commitments?.rows ?? [])) {
      throw fault("commits to sealed rows other than those that its opening makes");
    }
    const reversal = reversalOf(changes, receipt.opened);
    this.reversals.set(seq, reversal);
    this.#past.push(pastOf({ entry, reversal }, receipt));
    this.state.advance(tipOf(transaction), changes);
  }

  #checkSnapshot({ snapshot: committed }: Receipt, sealedKnown: boolean): void {
    if (this.snapshot.some((row) => row.sealed !== Boolean(row.seal)))
      throw fault("follows a snapshot with a row that has lost its seal");
    const { visible, sealed } = sealSnapshot(this.snapshot);
    if (visible !== committed?.visible || !sameJson(sealed, sealedKnown ? committed.sealed : [])) {
      throw fault("commits to another snapshot than the one that is kept");
    }
  }
}

function sealedPartOf({ opening }: Transaction, { commitments }: Receipt) {
  if (!commitments && opening === undefined) return undefined;
  if (opening === undefined) throw fault("has lost the opening of its sealed part");
  if (hashText(opening) !== commitments?.opening) throw fault("has an opening that does not match its commitment");
  const parsed = parseOpening(opening);
  return { ...parsed, delta: readShape(SealedDeltaShape, parsed.delta, "opening") };
}
