import { quote, Refusal } from "./refusal.ts";
import { isKind, type Kind, type Row, type RowOf, refKey, type Seal } from "./rows.ts";
import { rowSalt } from "./secrets/commitment.ts";
import { agesOf, telltalesOf } from "./secrets/phrases.ts";
import type { Change, Rows, State } from "./state.ts";

/** A row without its place, which is the draft's to give. */
export type NewRow<R = Row> = R extends Row ? Pick<R, "kind" | "id" | "body"> & { position?: never } : never;

type Placing = Partial<Pick<Row, "position"> & Pick<Seal, "terms" | "older">>;

// Positions follow from the transaction's number, so a player's replay, which never sees the sealed rows, gives the
// others the same places. An import's rows come before all of them.
const FIRST_POSITION = 2 ** 32;
const ROWS_A_SIDE = 2 ** 19;

/**
 * One turn's changes, laid over a state that stays as it was, so a refusal leaves nothing to take back. It is written
 * in the open first, where sealed rows cannot be seen, and then on the sealed side, where open ones cannot be changed.
 */
export class Draft implements Rows {
  readonly #changes = new Map<string, Change>();
  readonly #lent: Map<string, Row>;
  readonly seq: number;
  #placed = 0;
  #salt: string | undefined;

  /** `lent` are story rows that the turn refers to and the state does not hold. */
  constructor(
    readonly state: State,
    lent: readonly Row[] = [],
  ) {
    this.seq = state.tip.seq + 1;
    this.#lent = new Map(lent.map((row) => [refKey(row), row]));
  }

  get sealing(): boolean {
    return this.#salt !== undefined;
  }

  beginSealing(salt: string): void {
    this.#salt = salt;
    this.#placed = 0;
  }

  /** The row, if this side can see it. */
  get<K extends Kind>(kind: K, id: string): RowOf<K> | undefined {
    const row = this.peek(kind, id);
    return row?.sealed && !this.sealing ? undefined : row;
  }

  /** The row, sealed or not. What happens in the open must not depend on it, or players could not replay it. */
  peek<K extends Kind>(kind: K, id: string): RowOf<K> | undefined {
    const change = this.#changes.get(`${kind}:${id}`);
    const row = change ? change.after : this.#before(kind, id);
    return row && isKind(row, kind) ? row : undefined;
  }

  put(row: NewRow, { position, terms, older }: Placing = {}): void {
    const existing = this.#onThisSide(row.kind, row.id);
    const place = position ?? existing?.position ?? this.#nextPosition();
    // Spread last: adding fields after a spread makes V8 build the object the slow way.
    const after: Row = { sealed: this.sealing, position: place, head: "", seq: this.seq, seal: undefined, ...row };
    if (this.#salt !== undefined) {
      after.seal = {
        salt: rowSalt(this.#salt, row),
        seq: this.seq,
        terms: terms ?? existing?.seal?.terms ?? [],
        older: [],
      };
      // Changing a secret must not turn a guess at it, heard since it was sealed, into words that were public before.
      const ages = older ?? (existing ? agesOf(existing) : []);
      const kept = new Set(ages.length > 0 ? telltalesOf(after).map(({ phrase }) => phrase) : []);
      after.seal.older = ages.filter(([phrase]) => kept.has(phrase));
    }
    this.#record(row.kind, row.id, after);
  }

  remove(kind: Kind, id: string): void {
    if (this.#onThisSide(kind, id)) this.#record(kind, id, undefined);
  }

  /** Puts a visible row in a sealed one's stead, by default as the newest of its kind. */
  replaceSealed(row: NewRow, position?: number): void {
    this.#record(row.kind, row.id, undefined);
    this.put(row, { position });
  }

  get changes(): Change[] {
    return [...this.#changes.values()].filter(({ before, after }) => before || after);
  }

  /** The head is a hash of the finished entry, so the rows learn it last. */
  stamp(head: string): Change[] {
    const changes = this.changes;
    for (const { after } of changes) if (after) after.head = head;
    return changes;
  }

  #before(kind: Kind, id: string): Row | undefined {
    return this.state.get(kind, id) ?? this.#lent.get(`${kind}:${id}`);
  }

  #record(kind: Kind, id: string, after: Row | undefined): void {
    this.#changes.set(`${kind}:${id}`, { kind, id, before: this.#before(kind, id), after });
  }

  #onThisSide(kind: Kind, id: string): Row | undefined {
    const row = this.peek(kind, id);
    if (!row || row.sealed === this.sealing) return row;
    throw new Refusal(
      "invalid_request",
      row.sealed
        ? `A sealed ${kind} has an id that this turn gives to a visible one. Use another id, or reveal it first.`
        : `The ${kind} ${quote(id)} is visible, and what the table has seen cannot be sealed. Seal a new secret instead.`,
    );
  }

  #nextPosition(): number {
    if (this.#placed === ROWS_A_SIDE) throw new Refusal("too_large", `A turn can add at most ${ROWS_A_SIDE} rows.`);
    return FIRST_POSITION + (2 * this.seq + Number(this.sealing)) * ROWS_A_SIDE + this.#placed++;
  }
}
