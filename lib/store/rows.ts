import { and, asc, eq, gt, inArray, lt } from "drizzle-orm";
import { stateRow, storyRow } from "../../db/schema/index.ts";
import type { Stamp } from "../campaign/projections.ts";
import { isStory, type Kind, parseRow, type Row, STORY_KINDS, type StoryKind } from "../campaign/rows.ts";
import { type Database, keyOf, type Queries } from "./database.ts";
import { bytesBefore, PAGE_BYTES } from "./pages.ts";

// One statement, so the rows and the head come from one snapshot.
const withHead = (rows: string) => `
  SELECT h.state_head AS head, h.transaction_hash AS hash, r.data
  FROM campaign_head h LEFT JOIN LATERAL (${rows}) r ON true
  WHERE h.campaign_id = $1 ORDER BY r.position`;

const VISIBLE_STATE = {
  name: "visible_state",
  text: withHead("SELECT position, data FROM state_row WHERE campaign_id = $1 AND kind = $2 AND NOT sealed"),
};

// A row that does not fit comes without its data, which says that there is an earlier page.
const VISIBLE_STORY = {
  name: "visible_story",
  text: withHead(`
    SELECT position, CASE WHEN row_number() OVER latest <= $4
      AND sum(octet_length(data)) OVER latest - octet_length(data) < ${PAGE_BYTES} THEN data ELSE '' END AS data
    FROM story_row WHERE campaign_id = $1 AND sealed = false AND kind = $2 AND position < $3
    WINDOW latest AS (ORDER BY position DESC ROWS UNBOUNDED PRECEDING)
    ORDER BY position DESC LIMIT $4 + 1`),
};

export interface VisibleRows {
  stamp: Stamp;
  rows: Row[];
  /** Where the page before this one ends, if there is one. */
  earlier: number | undefined;
}

/** The table's view of one kind of row: all of a small kind, or the latest page of a growing one. */
export async function visibleRows(
  db: Database,
  campaignId: string,
  kind: Kind,
  { limit, before = Number.MAX_SAFE_INTEGER }: { limit: number; before?: number },
): Promise<VisibleRows> {
  const [statement, values] = isStory(kind)
    ? [VISIBLE_STORY, [campaignId, kind, before, limit]]
    : [VISIBLE_STATE, [campaignId, kind]];
  const found = await db.run<Stamp & { data: string | null }>(statement, values);
  const [first] = found;
  if (!first) throw new Error("the campaign has no head");
  const rows = found.flatMap(({ data }) => (data ? [parseRow(data)] : []));
  return {
    stamp: { head: first.head, hash: first.hash },
    rows,
    earlier: first.data === "" ? rows[0]?.position : undefined,
  };
}

export async function* storyPages(db: Queries, campaignId: string, kind: StoryKind, sealed: boolean) {
  for (let after = -1; ; ) {
    const { position, data } = storyRow;
    const page = db
      .select({ position, data, before: bytesBefore(data, asc(position)) })
      .from(storyRow)
      .where(
        and(
          eq(storyRow.campaignId, campaignId),
          eq(storyRow.sealed, sealed),
          eq(storyRow.kind, kind),
          gt(position, after),
        ),
      )
      .orderBy(position)
      .limit(2000)
      .as("page");
    const found = await db
      .select({ data: page.data })
      .from(page)
      .where(lt(page.before, PAGE_BYTES))
      .orderBy(page.position);
    const rows = found.map((row) => parseRow(row.data));
    const last = rows.at(-1);
    if (!last) return;
    yield rows;
    after = last.position;
  }
}

const inStoryOrder = (rows: Row[]): Row[] => rows.sort((a, b) => a.position - b.position);

/** Every row, sealed ones too, with each kind in story order. */
export async function* allRows(db: Queries, campaignId: string): AsyncGenerator<Row[]> {
  const state = await db.select({ data: stateRow.data }).from(stateRow).where(eq(stateRow.campaignId, campaignId));
  yield inStoryOrder(state.map(({ data }) => parseRow(data)));
  for (const kind of STORY_KINDS) {
    let sealed: Row[] = [];
    for await (const page of storyPages(db, campaignId, kind, true)) sealed.push(...page);
    for await (const page of storyPages(db, campaignId, kind, false)) {
      const end = page.at(-1)?.position ?? 0;
      yield inStoryOrder([...page, ...sealed.filter((row) => row.position < end)]);
      sealed = sealed.filter((row) => row.position > end);
    }
    yield sealed;
  }
}

/** The ledger, timeline or recap rows that have these ids. */
export async function findStoryRows(db: Queries, campaignId: string, kind: StoryKind, ids: string[]): Promise<Row[]> {
  if (ids.length === 0) return [];
  const rows = await db
    .select({ data: storyRow.data })
    .from(storyRow)
    .where(and(eq(storyRow.campaignId, campaignId), eq(storyRow.kind, kind), inArray(storyRow.key, ids.map(keyOf))));
  return rows.map(({ data }) => parseRow(data));
}
