import { isKind, type Kind, type Row, type RowOf } from "./rows.ts";
import type { Change, Rows, State } from "./state.ts";

type Unplaced<R> = R extends Row ? Pick<R, "kind" | "id" | "sealed" | "body"> : never;

/** One turn's changes, laid over a state that stays as it was, so a refusal leaves nothing to take back. */
export class Draft implements Rows {
  readonly #changes = new Map<string, Change>();
  #nextPosition: number;

  constructor(readonly state: State) {
    this.#nextPosition = state.nextPosition;
  }

  get<K extends Kind>(kind: K, id: string): RowOf<K> | undefined {
    const change = this.#changes.get(`${kind}:${id}`);
    if (!change) return this.state.get(kind, id);
    return change.after && isKind(change.after, kind) ? change.after : undefined;
  }

  put(row: Unplaced<Row>): void {
    const { kind, id } = row;
    const position = this.get(kind, id)?.position ?? this.#nextPosition++;
    const after = { ...row, position, head: "" };
    this.#changes.set(`${kind}:${id}`, { kind, id, before: this.state.get(kind, id), after });
  }

  get changes(): Change[] {
    return [...this.#changes.values()];
  }

  /** The head is a hash of the finished entry, so the rows learn it last. */
  stamp(head: string): Change[] {
    const changes = this.changes;
    for (const { after } of changes) if (after) after.head = head;
    return changes;
  }
}
