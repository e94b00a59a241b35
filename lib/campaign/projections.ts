import { byCodePoint, canonical, type JsonObject } from "./json.ts";
import { CLOSED_PROJECT_STATUSES, type Row, type RowOf, type StoryKind } from "./rows.ts";
import { sees, THE_TABLE } from "./view.ts";

/** The contract's projections that are built from rows. */
export const PROJECTIONS = ["status", "ledger", "projects", "timeline", "recap"] as const;
export type Projection = (typeof PROJECTIONS)[number];

export const LIST_FIELD = { ledger: "entries", timeline: "events", recap: "entries" } as const;

export interface Stamp {
  head: string;
  hash: string;
}

export const stampOf = ({ head, hash }: Stamp) => ({ state_head: head, transaction_hash: hash });

function storyItem(row: RowOf<StoryKind>): JsonObject {
  if (row.kind === "recap") return row.body;
  return { [row.kind === "ledger" ? "entry_id" : "event_id"]: row.id, ...row.body };
}

export const isOpen = (row: RowOf<"project">): boolean =>
  !CLOSED_PROJECT_STATUSES.some((status) => status === row.body.status);

function projectItem({ id, body }: RowOf<"project">): JsonObject {
  const { created_at_campaign_time, ...shown } = body;
  return { progress_id: id, ...shown };
}

/** A projection's payload, from rows in story order. Sealed rows and other kinds are passed over. */
export function project(command: Projection, stamp: Stamp, rows: Iterable<Row>): JsonObject {
  const visible = [...rows].filter((row) => sees(THE_TABLE, row));
  if (command === "status") return { ...visible.find((row) => row.kind === "status")?.body, ...stampOf(stamp) };
  if (command === "projects") {
    const open = visible.filter((row) => row.kind === "project").filter(isOpen);
    return { projects: open.sort((a, b) => byCodePoint(a.id, b.id)).map(projectItem), ...stampOf(stamp) };
  }
  const items = visible.flatMap((row) => (row.kind === command ? [storyItem(row)] : []));
  return { [LIST_FIELD[command]]: items, ...stampOf(stamp) };
}

export const saveProjection = (stamp: Stamp, lastCheckpointId: string | null): JsonObject => ({
  last_checkpoint_id: lastCheckpointId,
  checkpoint_advances_gameplay: false,
  ...stampOf(stamp),
});

/** Writes a growing list's whole projection as canonical JSON, a row at a time, without holding the rows. */
export class ListWriter {
  #separator = "";

  constructor(
    private readonly kind: StoryKind,
    private readonly write: (text: string) => void,
  ) {
    write(`{"${LIST_FIELD[kind]}":[`);
  }

  add(row: Row): void {
    if (!sees(THE_TABLE, row) || row.kind !== this.kind) return;
    this.write(this.#separator + canonical(storyItem(row)));
    this.#separator = ",";
  }

  end(stamp: Stamp): void {
    this.write(`],${canonical(stampOf(stamp)).slice(1)}`);
  }
}
