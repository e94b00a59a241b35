/** Keeps the search index up with the log. It runs on demand, so a commit never pays for it. */
import { and, eq, gt, sql } from "drizzle-orm";
import * as z from "zod";
import { campaignHead, passageCursor, snapshotRow } from "../../db/schema/index.ts";
import { isBook } from "../campaign/files.ts";
import { receiptOf } from "../campaign/receipt.ts";
import { parseRow, type Ref, RefShape, refKey, STORY_KINDS } from "../campaign/rows.ts";
import type { Transaction } from "../campaign/transaction.ts";
import { THE_TABLE } from "../campaign/view.ts";
import { bookPassages, type Findable, rowPassages, touchedBy, turnPassages } from "../dm/memory/passages.ts";
import { readText } from "./blobs.ts";
import { noSuchCampaign } from "./campaigns.ts";
import { keyOf, type Queries } from "./database.ts";
import { readLog, transactionAt } from "./log.ts";
import { chunksOf } from "./pages.ts";
import { findRows } from "./rows.ts";
import { seenOf } from "./seen.ts";

const PAGE = 500;

const Held = z.array(z.object({ seq: z.number(), holds: z.array(RefShape) }));

type Cursor = typeof passageCursor.$inferSelect;

/** Passages by the turn or row that they come from. */
type Cuttings = [origin: string, passages: Iterable<Findable>][];

const turnOrigin = (turnId: string) => `turn:${turnId}`;

async function forget(tx: Queries, campaignId: string, origins: string[]): Promise<void> {
  if (origins.length === 0) return;
  // OFFSET 0 keeps each lookup on its whole index key, whatever the statistics say.
  await tx.execute(sql`
    WITH gone AS (
      DELETE FROM passage WHERE id = ANY(ARRAY(
        SELECT p.id FROM unnest(${sql.param(origins.map(keyOf))}::text[]) o(origin),
          LATERAL (SELECT id FROM passage WHERE campaign_id = ${campaignId} AND origin = o.origin OFFSET 0) p))
      RETURNING id, sealed, lexemes
    )
    DELETE FROM passage_lexeme WHERE ctid = ANY(ARRAY(
      SELECT l.ctid FROM gone, unnest(gone.lexemes) w(lexeme), LATERAL (
        SELECT ctid FROM passage_lexeme
        WHERE campaign_id = ${campaignId} AND sealed = gone.sealed AND lexeme = w.lexeme AND passage_id = gone.id OFFSET 0
      ) l))`);
}

async function remember(tx: Queries, campaignId: string, cuttings: Cuttings): Promise<void> {
  function* stored() {
    for (const [origin, passages] of cuttings)
      for (const { source, text, sealed, words } of passages)
        yield { origin: keyOf(origin), source: JSON.stringify(source), text: JSON.stringify(text), sealed, words };
  }
  for (const chunk of chunksOf(stored(), PAGE)) {
    await tx.execute(sql`
      WITH added AS (
        INSERT INTO passage (campaign_id, origin, source, text, sealed, lexemes)
        SELECT ${campaignId}, origin, source, text, sealed, tsvector_to_array(to_tsvector('english', words))
        FROM json_to_recordset(${JSON.stringify(chunk)}::json)
          AS given(origin text, source text, text text, sealed boolean, words text)
        RETURNING id, sealed, lexemes
      )
      INSERT INTO passage_lexeme (campaign_id, sealed, lexeme, passage_id)
      SELECT ${campaignId}, sealed, unnest(lexemes), id FROM added`);
  }
}

/** Indexes these rows as they are now. If that is ahead of the cursor, the turn that changed them brings them up again. */
async function indexRows(tx: Queries, campaignId: string, refs: Ref[]): Promise<void> {
  const [origins, cuttings]: [string[], Cuttings] = [[], []];
  const idsOf = (kind: Ref["kind"]) => [...new Set(refs.filter((ref) => ref.kind === kind).map(({ id }) => id))];
  for (const kind of [...STORY_KINDS, "fact"] as const) {
    const ids = idsOf(kind);
    for (const id of ids) origins.push(refKey({ kind, id }));
    for (const row of (await findRows(tx, campaignId, kind, ids)).sort((a, b) => a.position - b.position))
      cuttings.push([refKey(row), rowPassages(row)]);
  }
  const books = idsOf("file").filter(isBook);
  await forget(tx, campaignId, [...origins, ...books.map((id) => refKey({ kind: "file", id }))]);
  await remember(tx, campaignId, cuttings);
  for (const book of await findRows(tx, campaignId, "file", books)) {
    const content = await readText(tx, campaignId, book.body.sha256);
    await remember(tx, campaignId, [[refKey(book), bookPassages(book.id, content, book.sealed)]]);
  }
}

async function indexSnapshotPage(tx: Queries, { campaignId, snapshotPosition }: Cursor) {
  const page = await tx
    .select({ position: snapshotRow.position, data: snapshotRow.data })
    .from(snapshotRow)
    .where(and(eq(snapshotRow.campaignId, campaignId), gt(snapshotRow.position, snapshotPosition)))
    .orderBy(snapshotRow.position)
    .limit(PAGE);
  const last = page.at(-1);
  if (!last) return undefined;
  await indexRows(
    tx,
    campaignId,
    page.map(({ data }) => parseRow(data)),
  );
  return { snapshotPosition: last.position };
}

async function indexLogPage(tx: Queries, { campaignId, seq, held }: Cursor) {
  const page = await readLog(tx, campaignId, seq, PAGE);
  const last = page.at(-1);
  if (!last) throw new Error(`the log has nothing after transaction ${seq}, though the head is further on`);
  const receipts = new Map(page.map((transaction) => [transaction, receiptOf(transaction.entry)]));
  const touched = page.flatMap((transaction) => touchedBy(transaction, receipts.get(transaction)));
  const undone = new Set([...receipts.values()].flatMap((receipt) => receipt?.undone ?? []));

  // Who may read an earlier transaction changes with the rows that it holds.
  const holding = Held.parse(JSON.parse(held));
  const changed = new Set(touched.map(refKey));
  const again: Transaction[] = [];
  for (const earlier of holding.filter(({ holds }) => holds.some((ref) => changed.has(refKey(ref))))) {
    const transaction = await transactionAt(tx, campaignId, earlier.seq);
    if (transaction) again.push(transaction);
  }

  await forget(tx, campaignId, [...undone, ...again.map(({ entry }) => entry.turn_id)].map(turnOrigin));
  const standing = [...again, ...page].filter(({ entry }) => !undone.has(entry.turn_id));
  const cuttings: Cuttings = (await seenOf(tx, campaignId, THE_TABLE, standing)).map(({ whole, seen }) => [
    turnOrigin(whole.entry.turn_id),
    turnPassages(whole.entry, receipts.get(whole) ?? receiptOf(whole.entry), !seen),
  ]);
  await remember(tx, campaignId, cuttings);
  await indexRows(tx, campaignId, touched);
  const newlyHeld = page.flatMap(({ seq, holds }) => (holds ? [{ seq, holds }] : []));
  return { seq: last.seq, held: JSON.stringify([...holding, ...newlyHeld]) };
}

/** Indexes one page unless the cursor has reached `head`, and says where it then is. */
function advance(db: Queries, campaignId: string, head: number): Promise<number> {
  return db.transaction(async (tx) => {
    // The update changes nothing. It takes the lock, and gives the row as the last holder left it.
    const [cursor] = await tx
      .insert(passageCursor)
      .values({ campaignId })
      .onConflictDoUpdate({ target: passageCursor.campaignId, set: { campaignId } })
      .returning();
    if (!cursor) throw new Error("the search index has no cursor");
    if (cursor.seq >= head) return cursor.seq;
    const moved = (cursor.seq < 0 && (await indexSnapshotPage(tx, cursor))) || (await indexLogPage(tx, cursor));
    await tx.update(passageCursor).set(moved).where(eq(passageCursor.campaignId, campaignId));
    return { ...cursor, ...moved }.seq;
  });
}

/** Callers in one process share a page's work, so that waiting for one campaign's lock cannot fill the pool. */
const underWay = new WeakMap<Queries, Map<string, Promise<number>>>();

/** When it returns, the index holds every turn that had committed when it was called. */
export async function catchUp(db: Queries, campaignId: string): Promise<void> {
  const [found] = await db
    .select({ head: campaignHead.seq, indexed: passageCursor.seq })
    .from(campaignHead)
    .leftJoin(passageCursor, eq(passageCursor.campaignId, campaignHead.campaignId))
    .where(eq(campaignHead.campaignId, campaignId));
  if (!found) throw noSuchCampaign();
  const steps = underWay.get(db) ?? new Map<string, Promise<number>>();
  underWay.set(db, steps);
  for (let indexed = found.indexed ?? -1; indexed < found.head; ) {
    const step = steps.get(campaignId) ?? advance(db, campaignId, found.head).finally(() => steps.delete(campaignId));
    steps.set(campaignId, step);
    indexed = await step;
  }
}
