import * as z from "zod";
import { ChainAudit } from "./chain-audit.ts";
import type { Fail } from "./dice/audit.ts";
import { JsonError, sameJson } from "./json.ts";
import type { Proof } from "./proof.ts";
import type { Receipt } from "./receipt.ts";
import { quote, Refusal } from "./refusal.ts";
import { Replay } from "./replay.ts";
import { isContractRow, isStory, type Kind, type Row } from "./rows.ts";
import type { Base } from "./snapshot.ts";
import { BEFORE_GENESIS } from "./state.ts";
import type { Transaction } from "./transaction.ts";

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
export class Audit extends ChainAudit {
  readonly replay: Replay;
  readonly #lastPosition = new Map<Kind, number>();
  #unseen: Set<Row> | undefined;

  constructor(private readonly options: AuditOptions) {
    super(options.expectHash);
    this.replay = new Replay(options.base, options.snapshot);
  }

  /** True if the replayed state is the campaign's whole present state. */
  get replayedToTip(): boolean {
    return this.sound && !this.replay.overtaken && this.replay.state.tip.hash === this.tip.hash && this.#hasReplayed;
  }

  get #hasReplayed(): boolean {
    return (
      this.replay.reversals.size > 0 ||
      (this.options.trustSnapshot === true && this.options.base.snapshot_seq !== undefined)
    );
  }

  protected override checked(transaction: Transaction, receipt: Receipt | undefined, fail: Fail): void {
    try {
      if (this.sound) this.replay.add(transaction, receipt);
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
    const { base } = this.options;
    if (
      this.tip !== BEFORE_GENESIS &&
      this.sound &&
      !this.replay.overtaken &&
      this.replay.state.tip.hash !== this.tip.hash
    ) {
      this.fail("the snapshot is said to follow a transaction that is not in the log");
    }
    for (const row of this.#expectedRows()) this.fail(`${describe(row)} is in the log, but its row is missing`);
    const proved = await this.finishChain();
    const replayed = this.replayedToTip && this.replay.reversals.size > 0;
    const replayedFrom = (base.snapshot_seq ?? -1) + 1;
    return {
      replayed_from: replayed ? replayedFrom : null,
      sealed_state_checked: replayed && base.sealed_from <= replayedFrom,
      ...proved,
    };
  }

  /** Another engine changes the contract's rows as it likes, but carries ours along untouched. */
  #covers(row: Row): boolean {
    return this.sound && this.#hasReplayed && !(this.replay.overtaken && isContractRow(row));
  }

  #expectedRows(): Set<Row> {
    this.#unseen ??= new Set([...this.replay.state.everyRow()].filter((row) => this.#covers(row)));
    return this.#unseen;
  }
}

const describe = (row: Row): string => `${row.sealed ? "sealed " : ""}${row.kind} row ${quote(row.id)}`;
