import { and, asc, desc, eq, getTableColumns, gt, lt } from "drizzle-orm";
import { transactionLog } from "../../db/schema/index.ts";
import { parseJson } from "../campaign/json.ts";
import { RefShape } from "../campaign/rows.ts";
import { parseEntry, type Transaction } from "../campaign/transaction.ts";
import type { Queries } from "./database.ts";
import { bytesBefore, PAGE_BYTES, pages } from "./pages.ts";

type Stored = typeof transactionLog.$inferSelect;

export const transactionOf = ({ seq, hash, entry, committedAt, opening, reversal, holds }: Stored): Transaction => ({
  seq,
  hash,
  entry: parseEntry(entry),
  text: entry,
  committedAt,
  opening: opening ?? undefined,
  reversal: reversal ?? undefined,
  holds: holds === null ? undefined : RefShape.array().parse(parseJson(holds)),
});

/** Up to `limit` transactions on from `after`, or with `backwards` back from it; fewer if they are very large. */
export async function readLog(
  db: Queries,
  campaignId: string,
  after: number,
  limit: number,
  backwards = false,
): Promise<Transaction[]> {
  const { seq, entry } = transactionLog;
  const [beyond, inOrder] = backwards ? [lt, desc] : [gt, asc];
  const page = db
    .select({ ...getTableColumns(transactionLog), before: bytesBefore(entry, inOrder(seq)) })
    .from(transactionLog)
    .where(and(eq(transactionLog.campaignId, campaignId), beyond(seq, after)))
    .orderBy(inOrder(seq))
    .limit(limit)
    .as("page");
  const rows = await db.select().from(page).where(lt(page.before, PAGE_BYTES)).orderBy(inOrder(page.seq));
  return rows.map(transactionOf);
}

export const wholeLog = (db: Queries, campaignId: string): AsyncGenerator<Transaction[]> =>
  pages(
    -1,
    (after) => readLog(db, campaignId, after, 1000),
    ({ seq }) => seq,
  );

/** In small pages, since the reader is a worker with other campaigns to serve, and usually stops early. */
export async function* logBackFrom(db: Queries, campaignId: string, seq: number): AsyncGenerator<Transaction> {
  for await (const page of pages(
    seq + 1,
    (after) => readLog(db, campaignId, after, 100, true),
    (last) => last.seq,
  ))
    yield* page;
}

export async function transactionAt(db: Queries, campaignId: string, seq: number): Promise<Transaction | undefined> {
  return (await readLog(db, campaignId, seq - 1, 1)).find((transaction) => transaction.seq === seq);
}

export async function seqOfHash(db: Queries, campaignId: string, hash: string): Promise<number | undefined> {
  const [found] = await db
    .select({ seq: transactionLog.seq })
    .from(transactionLog)
    .where(and(eq(transactionLog.campaignId, campaignId), eq(transactionLog.hash, hash)));
  return found?.seq;
}
