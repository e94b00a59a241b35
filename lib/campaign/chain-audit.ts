import { DiceAudit, type Fail } from "./dice/audit.ts";
import { hashText } from "./hash.ts";
import type { Proof } from "./proof.ts";
import { type Receipt, receiptOf } from "./receipt.ts";
import { quote } from "./refusal.ts";
import { commitmentTo } from "./secrets/commitment.ts";
import { BEFORE_GENESIS, type Tip } from "./state.ts";
import { type Entry, GENESIS, type Transaction, tipOf } from "./transaction.ts";

type Links = Pick<Entry, "prior_state_head" | "previous_transaction_hash">;

const MAX_ERRORS = 20;

/** Checks what the public log proves by itself: the chain, the reveals and the dice. Give it every transaction in order. */
export class ChainAudit {
  readonly errors: string[] = [];
  readonly warnings: string[] = [];
  /** Each commitment to a sealed row, with the transaction that made it. */
  readonly commitments = new Map<string, number>();
  tip: Tip = BEFORE_GENESIS;
  /** False once any transaction has been found at fault. */
  protected sound = true;
  readonly #dice = new DiceAudit();
  #opened = 0;
  #sinceExpected: number | undefined;

  /** `expectHash` is a transaction hash that the reader already holds. */
  constructor(private readonly expectHash?: string) {}

  fail(error: string): void {
    if (this.errors.length < MAX_ERRORS) this.errors.push(error);
  }

  transaction(transaction: Transaction): void {
    const { seq, entry, hash, holds } = transaction;
    const fail = this.#failer(`${seq}${holds ? "" : ` (turn ${quote(entry.turn_id)})`}`);
    if (this.tip === BEFORE_GENESIS && entry.turn_id !== GENESIS) fail("comes first, but is not GENESIS");
    this.#follow(entry, tipOf(transaction), fail);
    if (hashText(transaction.text) !== hash) fail("does not match its hash: the chain is broken");
    const receipt = receiptOf(entry);
    if (receipt) this.#checkReceipt(receipt, seq, fail);
    this.checked(transaction, receipt, fail);
  }

  /** One that the reader may not see. Only its place in the chain can be checked. */
  withheld(links: Links, tip: Tip): void {
    this.#follow(links, tip, this.#failer(`${tip.seq}`));
  }

  async finishChain(): Promise<Pick<Proof, "secrets_opened" | "rolls_recomputed" | "rolls_unpublished">> {
    if (this.tip === BEFORE_GENESIS) this.fail("the transaction log is empty");
    await this.#dice.finish();
    if (this.expectHash !== undefined && this.#sinceExpected === undefined) {
      this.fail(
        `no transaction has the expected hash ${quote(this.expectHash)}: this is another history, or an earlier one`,
      );
    } else if (this.#sinceExpected) {
      this.warnings.push(
        `The expected hash is ${this.#sinceExpected} before the last transaction. It vouches for nothing after it.`,
      );
    }
    const { drawn, recomputed } = this.#dice.counts;
    return { secrets_opened: this.#opened, rolls_recomputed: recomputed, rolls_unpublished: drawn - recomputed };
  }

  /** For an audit that has more to check. */
  protected checked(_transaction: Transaction, _receipt: Receipt | undefined, _fail: Fail): void {}

  #failer(which: string): Fail {
    return (what) => {
      this.sound = false;
      this.fail(`transaction ${which} ${what}`);
    };
  }

  #follow(links: Links, tip: Tip, fail: Fail): void {
    if (links.prior_state_head !== this.tip.head || links.previous_transaction_hash !== this.tip.hash)
      fail("does not follow the one before it: the chain is broken");
    if (this.#sinceExpected !== undefined) this.#sinceExpected++;
    if (tip.hash === this.expectHash) this.#sinceExpected = 0;
    this.tip = tip;
  }

  #checkReceipt(receipt: Receipt, seq: number, fail: Fail): void {
    for (const made of receipt.snapshot?.sealed ?? [])
      if (!this.commitments.has(made)) this.commitments.set(made, seq - 1);
    for (const opened of receipt.opened ?? []) {
      this.#opened++;
      if (this.commitments.get(commitmentTo(opened)) === opened.sealed_at) continue;
      fail(`reveals a ${opened.kind} that transaction ${opened.sealed_at} did not commit to`);
    }
    for (const made of receipt.commitments?.rows ?? []) this.commitments.set(made, seq);
    this.#dice.receipt(receipt, fail);
  }
}
