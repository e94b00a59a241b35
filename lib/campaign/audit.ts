import { apply } from "./apply.ts";
import { DeltaShape } from "./delta.ts";
import { hashText } from "./hash.ts";
import { sameJson } from "./json.ts";
import { quote, Refusal } from "./refusal.ts";
import { isStory, type Kind, type Row } from "./rows.ts";
import { readShape } from "./shapes.ts";
import { BEFORE_GENESIS, State, type Tip } from "./state.ts";
import { GENESIS, isOurs, type Transaction, tipOf } from "./transaction.ts";

const MAX_ERRORS = 20;

/**
 * Checks a campaign's record: give it every transaction in order, then every row, then call `finish`.
 * It checks the chain and, where the log is ours, replays it and compares the result with the rows.
 */
export class Audit {
  readonly errors: string[] = [];
  tip: Tip = BEFORE_GENESIS;
  #replayed: State | undefined = new State();
  readonly #unseen = new Set<Row>();
  readonly #lastPosition = new Map<Kind, number>();
  #rowsBegun = false;

  fail(error: string): void {
    if (this.errors.length < MAX_ERRORS) this.errors.push(error);
  }

  transaction(transaction: Transaction): void {
    const { entry } = transaction;
    const fail = (what: string) => this.fail(`transaction ${transaction.seq} (turn ${quote(entry.turn_id)}) ${what}`);
    if (this.tip === BEFORE_GENESIS && entry.turn_id !== GENESIS) fail("comes first, but is not GENESIS");
    if (entry.prior_state_head !== this.tip.head || entry.previous_transaction_hash !== this.tip.hash) {
      fail("does not follow the one before it: the chain is broken");
    }
    if (hashText(transaction.text) !== transaction.hash) fail("does not match its hash: the chain is broken");
    this.tip = tipOf(transaction);
    if (!isOurs(entry) || this.errors.length > 0) this.#replayed = undefined;
    try {
      if (this.#replayed) replay(this.#replayed, transaction);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fail(`cannot be replayed: ${error.message}`);
      this.#replayed = undefined;
    }
  }

  /** Rows of one kind must come in story order. */
  row(row: Row): void {
    if (!this.#replayed) return;
    this.#beginRows(this.#replayed);
    const expected = this.#replayed.get(row.kind, row.id);
    if (!expected) {
      this.fail(`${describe(row)} is not in the log`);
      return;
    }
    this.#unseen.delete(expected);
    if (row.sealed !== expected.sealed || row.head !== expected.head || !sameJson(row.body, expected.body)) {
      this.fail(`${describe(expected)} differs from what the log gives`);
    }
    if (isStory(row.kind) && expected.position < (this.#lastPosition.get(row.kind) ?? -1)) {
      this.fail(`${describe(expected)} is out of story order`);
    }
    this.#lastPosition.set(row.kind, expected.position);
  }

  finish(): void {
    if (this.tip === BEFORE_GENESIS) this.fail("the transaction log is empty");
    if (!this.#replayed) return;
    this.#beginRows(this.#replayed);
    for (const row of this.#unseen) this.fail(`${describe(row)} is in the log, but its row is missing`);
  }

  #beginRows(replayed: State): void {
    if (!this.#rowsBegun) for (const row of replayed.everyRow()) this.#unseen.add(row);
    this.#rowsBegun = true;
  }
}

function replay(state: State, transaction: Transaction): void {
  const { entry } = transaction;
  const delta = readShape(DeltaShape, entry.domain_delta, "delta");
  const step = { turnId: entry.turn_id, delta, phaseAfter: entry.phase_after, timeAfter: entry.campaign_time_after };
  state.advance(tipOf(transaction), apply(state, step).stamp(entry.resulting_state_head));
}

const describe = (row: Row): string => (row.sealed ? `a sealed ${row.kind} row` : `${row.kind} row ${quote(row.id)}`);
