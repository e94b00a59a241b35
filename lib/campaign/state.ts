import { isKind, type Kind, type Row, type RowOf } from "./rows.ts";
import { SecretIndex } from "./secrets/phrases.ts";

/** Where a campaign's chain ends. */
export interface Tip {
  seq: number;
  head: string;
  hash: string;
}

export const BEFORE_GENESIS: Tip = { seq: -1, head: "GENESIS_ZERO", hash: "0".repeat(64) };

/** One row's change. No `before` is a new row; no `after` is a removed one. */
export interface Change {
  kind: Kind;
  id: string;
  before: Row | undefined;
  after: Row | undefined;
}

export interface Rows {
  get<K extends Kind>(kind: K, id: string): RowOf<K> | undefined;
}

/** A campaign at one head. `holds` says which rows it keeps: all for a replay, the small ones for a worker. */
export class State implements Rows {
  readonly #rows = new Map<Kind, Map<string, Row>>();
  #secrets: SecretIndex | undefined;

  constructor(
    public tip: Tip = BEFORE_GENESIS,
    private readonly holds: (row: Row) => boolean = () => true,
  ) {}

  /** Built when first asked for and then kept up, so that a turn's cost does not grow with the secrets. */
  get secrets(): SecretIndex {
    this.#secrets ??= new SecretIndex(this.everyRow());
    return this.#secrets;
  }

  get<K extends Kind>(kind: K, id: string): RowOf<K> | undefined {
    const row = this.#rows.get(kind)?.get(id);
    return row && isKind(row, kind) ? row : undefined;
  }

  *all<K extends Kind>(kind: K): Generator<RowOf<K>> {
    for (const row of this.#rows.get(kind)?.values() ?? []) if (isKind(row, kind)) yield row;
  }

  *everyRow(): Generator<Row> {
    for (const rows of this.#rows.values()) yield* rows.values();
  }

  add(row: Row): void {
    if (!this.holds(row)) return;
    const rows = this.#rows.get(row.kind) ?? new Map<string, Row>();
    this.#rows.set(row.kind, rows.set(row.id, row));
    this.#secrets?.add(row);
  }

  advance(tip: Tip, changes: readonly Change[]): void {
    this.tip = tip;
    for (const { kind, id, before, after } of changes) {
      if (before) this.#secrets?.remove(before);
      this.#rows.get(kind)?.delete(id);
      if (after) this.add(after);
    }
  }
}
