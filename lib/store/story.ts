import { isUtf8 } from "node:buffer";
import { and, asc, desc, eq, lt, type SQL, sql } from "drizzle-orm";
import { blobChunk, campaignFile, inbox, storyBlob, storyRow, transactionLog } from "../../db/schema/index.ts";
import { FIRST_FILES, STORY_SO_FAR } from "../campaign/files.ts";
import { parseRow, type Row, type StoryKind } from "../campaign/rows.ts";
import { neverPublic } from "../campaign/rules/leak.ts";
import { State } from "../campaign/state.ts";
import {
  digestOf,
  foundingText,
  LATEST_ROWS,
  MARKER,
  OPENING_ROWS,
  probesIn,
  type Sample,
} from "../dm/memory/digest.ts";
import { digestOf as digestOfBytes } from "../package/projections.ts";
import { CHUNK_BYTES, deleteBlob, writeBlob } from "./blobs.ts";
import { getCampaign } from "./campaigns.ts";
import { keyOf, type Queries } from "./database.ts";
import { historyOf } from "./history.ts";
import { rowsOfKinds, smallRows } from "./rows.ts";

export const BLANK_STORY = FIRST_FILES.get(STORY_SO_FAR) ?? "";

/** As with a book, only the first 16 MiB are read. */
const MOST_CHUNKS = 16;
const MOST_BYTES = MOST_CHUNKS * CHUNK_BYTES;

const fileOf = (campaignId: string) =>
  and(eq(campaignFile.campaignId, campaignId), eq(campaignFile.key, keyOf(STORY_SO_FAR)));

/** One statement, so that a refresh cannot delete the blob between reading its name and reading its bytes. */
async function storyBytes(db: Queries, campaignId: string): Promise<Buffer> {
  const chunks = await db
    .select({ bytes: blobChunk.bytes })
    .from(campaignFile)
    .innerJoin(blobChunk, and(eq(blobChunk.owner, campaignFile.campaignId), eq(blobChunk.name, campaignFile.sha256)))
    .where(and(fileOf(campaignId), lt(blobChunk.index, MOST_CHUNKS)))
    .orderBy(blobChunk.index);
  return Buffer.concat(chunks.map(({ bytes }) => bytes));
}

/** The whole file, for the GM. An imported one may hold secrets. */
export const readStory = async (db: Queries, campaignId: string): Promise<string> =>
  (await storyBytes(db, campaignId)).toString();

export const hasDigest = async (db: Queries, campaignId: string): Promise<boolean> =>
  (await storyBytes(db, campaignId)).includes(MARKER);

/** Finding that a phrase is public reads back through the log, and the answer never changes. */
const knownPublic = new Set<string>();
const MOST_KNOWN = 20_000;

/** A player's package has the file's own bytes, and an editor may read those in another encoding. */
const readingsOf = (bytes: Buffer): string[] =>
  isUtf8(bytes) ? [bytes.toString()] : [bytes.toString(), bytes.toString("latin1"), bytes.toString("utf16le")];

/** Undefined if it repeats a secret, or may do so in a part that was not read. */
export async function storyForTable(db: Queries, campaignId: string): Promise<string | undefined> {
  const bytes = await storyBytes(db, campaignId);
  // Our own digest is of visible rows, and to withhold it for a player's guess would confirm the guess.
  const isOurs = await db.$count(
    storyBlob,
    and(eq(storyBlob.campaignId, campaignId), eq(storyBlob.sha256, digestOfBytes(bytes))),
  );
  const unchecked = isOurs ? foundingText(bytes) : bytes;
  if (unchecked.toString() === BLANK_STORY) return bytes.toString();
  const state = new State((await getCampaign(db, campaignId)).tip);
  for (const row of await smallRows(db, campaignId)) state.add(row);
  if (bytes.length === MOST_BYTES && !state.secrets.isEmpty) return undefined;
  if (knownPublic.size > MOST_KNOWN) knownPublic.clear();
  const history = historyOf(db, campaignId, {
    has: (key) => knownPublic.has(campaignId + key),
    add: (key) => knownPublic.add(campaignId + key),
  });
  const matches = readingsOf(unchecked).flatMap((text) => state.secrets.find(text));
  return (await neverPublic(matches, state, history)).length > 0 ? undefined : bytes.toString();
}

/** A fixed number of index lookups, however long the story is. */
async function sampleOf(db: Queries, campaignId: string, kind: StoryKind): Promise<Sample> {
  const visible = and(eq(storyRow.campaignId, campaignId), eq(storyRow.sealed, false), eq(storyRow.kind, kind));
  const inOrder = (found: { data: string }[]): Row[] =>
    found.map(({ data }) => parseRow(data)).sort((a, b) => a.position - b.position);
  const end = async (order: SQL, count: number) => {
    // A limit that the planner cannot see makes it walk the index, even where it expects few rows.
    const { rows } = await db.execute<{ data: string }>(
      sql`SELECT data FROM story_row WHERE ${visible} ORDER BY ${order} LIMIT (SELECT ${count}::int)`,
    );
    return inOrder(rows);
  };
  const opening = await end(asc(storyRow.position), OPENING_ROWS);
  const after = opening.at(-1)?.position;
  if (after === undefined) return { opening, middle: [], latest: [] };
  const latest = (await end(desc(storyRow.position), LATEST_ROWS)).filter(({ position }) => position > after);
  const before = latest[0]?.position ?? after;
  // An import's rows are numbered far below those played since, so each has a span of its own.
  const spans = await db.execute<{ first: number; last: number }>(sql`
    SELECT first, last
    FROM (SELECT coalesce(max(position), -1) AS edge FROM snapshot_row WHERE campaign_id = ${campaignId}) imported,
      LATERAL (VALUES (${after}::bigint, least(edge + 1, ${before})), (greatest(edge, ${after}), ${before})) span(low, high),
      LATERAL (
        SELECT position AS first FROM story_row WHERE ${visible} AND position > low AND position < high
        ORDER BY position LIMIT 1
      ) a, LATERAL (
        SELECT position AS last FROM story_row WHERE ${visible} AND position > low AND position < high
        ORDER BY position DESC LIMIT 1
      ) b`);
  const { rows } = await db.execute<{ data: string }>(sql`
    SELECT DISTINCT data FROM unnest(${sql.param(probesIn(spans.rows))}::bigint[]) probe, LATERAL (
      SELECT data FROM story_row WHERE ${visible} AND position >= probe AND position < ${before}
      ORDER BY position LIMIT 1
    ) found`);
  return { opening, middle: inOrder(rows), latest };
}

/** Deletes the blob that the last refresh added, unless the GM has since sent the same bytes as a book or primer. */
async function dropLastBlob(tx: Queries, campaignId: string): Promise<void> {
  const [last] = await tx.delete(storyBlob).where(eq(storyBlob.campaignId, campaignId)).returning();
  if (!last) return;
  const { rows } = await tx.execute(sql`
    SELECT 1 FROM transaction_log WHERE campaign_id = ${campaignId} AND seq > ${last.seq}
      AND (strpos(entry, ${last.sha256}) > 0 OR strpos(opening, ${last.sha256}) > 0)
    UNION ALL
    SELECT 1 FROM inbox WHERE campaign_id = ${campaignId} AND status = 'QUEUED' AND strpos(request, ${last.sha256}) > 0
    LIMIT 1`);
  if (rows.length === 0) await deleteBlob(tx, campaignId, last.sha256);
}

/** Rewrites the digest from what the table can see now. The lock on the file's row is one that no commit takes. */
export function refreshStory(db: Queries, campaignId: string): Promise<void> {
  return db.transaction(async (tx) => {
    const [file] = await tx.select().from(campaignFile).where(fileOf(campaignId)).for("update");
    const current = await storyBytes(tx, campaignId);
    // A file too long to be read whole is left as it is.
    if (file?.sha256 !== digestOfBytes(current)) return;
    const { tip } = await getCampaign(tx, campaignId);
    const recap = await sampleOf(tx, campaignId, "recap");
    const sample = recap.opening.length > 0 ? recap : await sampleOf(tx, campaignId, "timeline");
    const digest = digestOf(sample, await rowsOfKinds(tx, campaignId, ["project"]));
    const bytes = Buffer.concat([foundingText(current), Buffer.from(digest)]);
    const sha256 = digestOfBytes(bytes);
    if (sha256 === file.sha256) return;

    await dropLastBlob(tx, campaignId);
    if ((await tx.$count(blobChunk, and(eq(blobChunk.owner, campaignId), eq(blobChunk.name, sha256)))) === 0) {
      await writeBlob(tx, campaignId, sha256, [bytes]);
      await tx.insert(storyBlob).values({ campaignId, sha256, seq: tip.seq });
    }
    await tx.update(campaignFile).set({ sha256 }).where(fileOf(campaignId));
  });
}

/** What a fork after transaction `seq` is founded with, and whether its parent keeps a digest. */
export async function storyForFork(db: Queries, campaignId: string, seq: number) {
  const whole = await storyBytes(db, campaignId);
  const founding = foundingText(whole);
  // Turns that a campaign was founded with have no place in line, and the text that came with them may tell of any.
  const [next] = await db
    .select({ place: inbox.seq })
    .from(transactionLog)
    .innerJoin(inbox, and(eq(inbox.campaignId, transactionLog.campaignId), eq(inbox.turnKey, transactionLog.turnKey)))
    .where(and(eq(transactionLog.campaignId, campaignId), eq(transactionLog.seq, seq + 1)));
  const bytes = next?.place === 0 ? Buffer.from(BLANK_STORY) : founding;
  return { bytes, sha256: digestOfBytes(bytes), hasDigest: founding.length < whole.length };
}
