import * as z from "zod";
import { DiceAudit } from "./dice/audit.ts";
import { hashText } from "./hash.ts";
import { JsonError, sameJson } from "./json.ts";
import type { Proof } from "./proof.ts";
import { type Receipt, receiptOf } from "./receipt.ts";
import { quote, Refusal } from "./refusal.ts";
import { Replay } from "./replay.ts";
import { isContractRow, isStory, type Kind, type Row } from "./rows.ts";
import { commitmentTo } from "./secrets/commitment.ts";
import type { Base } from "./snapshot.ts";
import { BEFORE_GENESIS, type Tip } from "./state.ts";
import { GENESIS, type Transaction, tipOf } from "./transaction.ts";

const MAX_ERRORS = 20;

export interface AuditOptions {
  base: Base;
  snapshot: Row[];
  /** The snapshot is the server's own, so the rows can be held to it even before a transaction commits to it. */
  trustSnapshot?: boolean;
  /** A transaction hash that the reader already holds. */
  expectHash?: string;
}

/**
 * Checks a campaign's record: give it every transaction in order, then every row, then call `finish`. It checks the
 * chain, reveals and dice, and as far as the log is ours, replays it and compares the result with the rows.
 */
export class Audit {
  readonly errors: string[] = [];
  readonly warnings: string[] = [];
  readonly replay: Replay;
  /** Each commitment to a sealed row, with the transaction that made it. */
  readonly commitments = new Map<string, number>();
  tip: Tip = BEFORE_GENESIS;
  readonly #dice = new DiceAudit();
  readonly #lastPosition = new Map<Kind, number>();
  #unseen: Set<Row> | undefined;
  #sound = true;
  #opened = 0;
  #sinceExpected: number | undefined;

  constructor(private readonly options: AuditOptions) {
    this.replay = new Replay(options.base, options.snapshot);
  }

  /** True if the replayed state is the campaign's whole present state. */
  get replayedToTip(): boolean {
    return this.#sound && !this.replay.overtaken && this.replay.state.tip.hash === this.tip.hash && this.#hasReplayed;
  }

  get #hasReplayed(): boolean {
    return (
      this.replay.reversals.size > 0 ||
      (this.options.trustSnapshot === true && this.options.base.snapshot_seq !== undefined)
    );
  }

  fail(error: string): void {
    if (this.errors.length < MAX_ERRORS) this.errors.push(error);
  }

  transaction(transaction: Transaction): void {
    const { seq, entry, hash, holds } = transaction;
    const turn = holds ? "" : ` (turn ${quote(entry.turn_id)})`;
    const fail = (what: string) => {
      this.#sound = false;
      this.fail(`transaction ${seq}${turn} ${what}`);
    };
    if (this.tip === BEFORE_GENESIS && entry.turn_id !== GENESIS) fail("comes first, but is not GENESIS");
    if (entry.prior_state_head !== this.tip.head || entry.previous_transaction_hash !== this.tip.hash) {
      fail("does not follow the one before it: the chain is broken");
    }
    if (hashText(transaction.text) !== hash) fail("does not match its hash: the chain is broken");
    if (this.#sinceExpected !== undefined) this.#sinceExpected++;
    if (hash === this.options.expectHash) this.#sinceExpected = 0;
    const receipt = receiptOf(entry);
    if (receipt) this.#checkReceipt(receipt, seq, fail);
    this.tip = tipOf(transaction);
    try {
      if (this.#sound) this.replay.add(transaction, receipt);
    } catch (error) {
      if (error instanceof Refusal && error.code === "package_invalid") fail(error.message);
      else if (error instanceof Refusal) fail(`cannot be replayed: ${error.message}`);
      else if (error instanceof JsonError || error instanceof z.ZodError) fail("has an opening that cannot be read");
      else throw error;
    }
  }

  /** Rows of one kind must come in story order. */
  row(row: Row): void {
    if (!this.#covers(row)) return;
    const expected = this.replay.state.get(row.kind, row.id);
    if (!expected) {
      this.fail(`${describe(row)} is not in the log`);
      return;
    }
    this.#expectedRows().delete(expected);
    if (row.sealed !== expected.sealed || row.head !== expected.head || !sameJson(row.body, expected.body)) {
      this.fail(`${describe(row)} differs from what the log gives`);
    }
    if (isStory(row.kind) && expected.position < (this.#lastPosition.get(row.kind) ?? -1)) {
      this.fail(`${describe(row)} is out of story order`);
    }
    this.#lastPosition.set(row.kind, expected.position);
  }

  async finish(): Promise<Proof> {
    const { base, expectHash } = this.options;
    if (this.tip === BEFORE_GENESIS) this.fail("the transaction log is empty");
    else if (this.#sound && !this.replay.overtaken && this.replay.state.tip.hash !== this.tip.hash) {
      this.fail("the snapshot is said to follow a transaction that is not in the log");
    }
    for (const row of this.#expectedRows()) this.fail(`${describe(row)} is in the log, but its row is missing`);
    await this.#dice.finish();
    if (expectHash !== undefined && this.#sinceExpected === undefined) {
      this.fail(
        `no transaction has the expected hash ${quote(expectHash)}: this is another history, or an earlier one`,
      );
    } else if (this.#sinceExpected) {
      this.warnings.push(
        `The expected hash is ${this.#sinceExpected} before the last transaction. It vouches for nothing after it.`,
      );
    }
    const replayed = this.replayedToTip && this.replay.reversals.size > 0;
    const replayedFrom = (base.snapshot_seq ?? -1) + 1;
    const { drawn, recomputed } = this.#dice.counts;
    return {
      replayed_from: replayed ? replayedFrom : null,
      sealed_state_checked: replayed && base.sealed_from <= replayedFrom,
      secrets_opened: this.#opened,
      rolls_recomputed: recomputed,
      rolls_unpublished: drawn - recomputed,
    };
  }

  #checkReceipt(receipt: Receipt, seq: number, fail: (what: string) => void): void {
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

  /** Another engine changes the contract's rows as it likes, but carries ours along untouched. */
  #covers(row: Row): boolean {
    return this.#sound && this.#hasReplayed && !(this.replay.overtaken && isContractRow(row));
  }

  #expectedRows(): Set<Row> {
    this.#unseen ??= new Set([...this.replay.state.everyRow()].filter((row) => this.#covers(row)));
    return this.#unseen;
  }
}

const describe = (row: Row): string => `${row.sealed ? "sealed " : ""}${row.kind} row ${quote(row.id)}`;
