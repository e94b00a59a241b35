import { and, asc, eq, gt, inArray, lt, type SQL, sql } from "drizzle-orm";
import { snapshotRow, stateRow, storyRow } from "../../db/schema/index.ts";
import type { Stamp } from "../campaign/projections.ts";
import {
  isKind,
  isStory,
  type Kind,
  parseRow,
  type Ref,
  type Row,
  type RowOf,
  refKey,
  STORY_KINDS,
  type StoryKind,
} from "../campaign/rows.ts";
import { type Database, keyOf, type Queries } from "./database.ts";
import { bytesBefore, PAGE_BYTES, pages } from "./pages.ts";

// One statement, so the rows and the head come from one snapshot. A story row that does not fit on the page comes
// without its data, which says that there is an earlier page.
const VISIBLE = {
  name: "visible",
  text: `
    SELECT h.state_head AS head, h.transaction_hash AS hash, r.data
    FROM campaign_head h LEFT JOIN LATERAL (
      SELECT position, data FROM state_row WHERE campaign_id = $1 AND kind = $2 AND NOT sealed
      UNION ALL (
        SELECT position, CASE WHEN row_number() OVER latest <= $5
          AND sum(octet_length(data)) OVER latest - octet_length(data) < ${PAGE_BYTES} THEN data ELSE '' END
        FROM story_row WHERE $3::text IS NOT NULL AND campaign_id = $1 AND sealed = false AND kind = $3 AND position < $4
        WINDOW latest AS (ORDER BY position DESC ROWS UNBOUNDED PRECEDING)
        ORDER BY position DESC LIMIT $5 + 1
      )
    ) r ON true
    WHERE h.campaign_id = $1 ORDER BY r.position`,
};

export interface VisibleRows {
  stamp: Stamp;
  rows: Row[];
  /** Where the page before this one ends, if there is one. */
  earlier: number | undefined;
}

/** The visible rows of at most one small kind and one growing kind: all of the first, and the latest page of the second. */
export async function visibleRows(
  db: Database,
  campaignId: string,
  kinds: Kind[],
  { limit, before = Number.MAX_SAFE_INTEGER }: { limit: number; before?: number },
): Promise<VisibleRows> {
  const [small, growing] = [kinds.find((kind) => !isStory(kind)), kinds.find(isStory)];
  const found = await db.run<Stamp & { data: string | null }>(VISIBLE, [campaignId, small, growing, before, limit]);
  const [first] = found;
  if (!first) throw new Error("the campaign has no head");
  const rows = found.flatMap(({ data }) => (data ? [parseRow(data)] : []));
  const earlier = found.some(({ data }) => data === "")
    ? rows.find(({ kind }) => kind === growing)?.position
    : undefined;
  return { stamp: { head: first.head, hash: first.hash }, rows, earlier };
}

type RowTable = typeof stateRow | typeof storyRow | typeof snapshotRow;

async function select(db: Queries, table: RowTable, campaignId: string, ...conditions: SQL[]): Promise<Row[]> {
  const found = await db
    .select({ data: table.data })
    .from(table)
    .where(and(eq(table.campaignId, campaignId), ...conditions));
  return found.map(({ data }) => parseRow(data));
}

function inPages(db: Queries, table: RowTable, campaignId: string, ...conditions: SQL[]): AsyncGenerator<Row[]> {
  const { position, data } = table;
  const read = async (after: number) => {
    const page = db
      .select({ position, data, before: bytesBefore(data, asc(position)) })
      .from(table)
      .where(and(eq(table.campaignId, campaignId), gt(position, after), ...conditions))
      .orderBy(position)
      .limit(2000)
      .as("page");
    const found = await db
      .select({ data: page.data })
      .from(page)
      .where(lt(page.before, PAGE_BYTES))
      .orderBy(page.position);
    return found.map((row) => parseRow(row.data));
  };
  return pages(-1, read, (row) => row.position);
}

export const visibleStory = (db: Queries, campaignId: string, kind: StoryKind): AsyncGenerator<Row[]> =>
  inPages(db, storyRow, campaignId, eq(storyRow.sealed, false), eq(storyRow.kind, kind));

export const snapshotPages = (db: Queries, campaignId: string): AsyncGenerator<Row[]> =>
  inPages(db, snapshotRow, campaignId);

const inStoryOrder = (rows: Row[]): Row[] => rows.sort((a, b) => a.position - b.position);

/** Every row but the visible story: what a worker holds, and so all that is sealed. */
export async function smallRows(db: Queries, campaignId: string): Promise<Row[]> {
  const state = await select(db, stateRow, campaignId);
  return inStoryOrder([...state, ...(await select(db, storyRow, campaignId, eq(storyRow.sealed, true)))]);
}

/** Every row, sealed ones too, with each kind in story order. */
export async function* allRows(db: Queries, campaignId: string): AsyncGenerator<Row[]> {
  const small = await smallRows(db, campaignId);
  yield small.filter(({ kind }) => !isStory(kind));
  for (const kind of STORY_KINDS) {
    let sealed = small.filter((row) => row.kind === kind);
    for await (const page of visibleStory(db, campaignId, kind)) {
      const end = page.at(-1)?.position ?? 0;
      yield inStoryOrder([...page, ...sealed.filter((row) => row.position < end)]);
      sealed = sealed.filter((row) => row.position > end);
    }
    yield sealed;
  }
}

export const rowsOfKinds = (db: Queries, campaignId: string, kinds: Kind[]): Promise<Row[]> =>
  select(db, stateRow, campaignId, inArray(stateRow.kind, kinds)).then(inStoryOrder);

export async function findRows<K extends Kind>(
  db: Queries,
  campaignId: string,
  kind: K,
  ids: string[],
): Promise<RowOf<K>[]> {
  if (ids.length === 0) return [];
  const table = isStory(kind) ? storyRow : stateRow;
  const rows = await select(
    db,
    table,
    campaignId,
    eq(table.kind, kind),
    sql`${table.key} = ANY(${sql.param(ids.map(keyOf))}::text[])`,
  );
  return rows.filter((row) => isKind(row, kind));
}

/** One record's values, sealed ones too. Their keys all start with the record's id and a slash, and "0" follows "/". */
export function valuesOf(db: Queries, campaignId: string, record: string): Promise<Row[]> {
  const start = keyOf(record).slice(0, -1);
  return select(
    db,
    stateRow,
    campaignId,
    eq(stateRow.kind, "value"),
    gt(stateRow.key, `${start}/`),
    lt(stateRow.key, `${start}0`),
  );
}

/** Says of each of these rows whether the table has yet to be shown it. */
export async function stillSealed(db: Queries, campaignId: string, refs: Ref[]): Promise<(ref: Ref) => boolean> {
  const shown = new Set<string>();
  for (const kind of new Set(refs.map((ref) => ref.kind))) {
    const ids = refs.filter((ref) => ref.kind === kind).map(({ id }) => id);
    for (const row of await findRows(db, campaignId, kind, ids)) if (!row.sealed) shown.add(refKey(row));
  }
  return (ref) => !shown.has(refKey(ref));
}
