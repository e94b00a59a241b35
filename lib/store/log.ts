import { and, asc, eq, getTableColumns, gt, lt } from "drizzle-orm";
import { transactionLog } from "../../db/schema/index.ts";
import { parseEntry, type Transaction } from "../campaign/transaction.ts";
import type { Queries } from "./database.ts";
import { bytesBefore, PAGE_BYTES } from "./pages.ts";

type Stored = typeof transactionLog.$inferSelect;

export const transactionOf = ({ seq, hash, entry, committedAt }: Stored): Transaction => ({
  seq,
  hash,
  entry: parseEntry(entry),
  text: entry,
  committedAt,
});

/** Up to `limit` transactions, oldest first; fewer if they are very large. */
export async function readLog(db: Queries, campaignId: string, after: number, limit: number): Promise<Transaction[]> {
  const page = db
    .select({ ...getTableColumns(transactionLog), before: bytesBefore(transactionLog.entry, asc(transactionLog.seq)) })
    .from(transactionLog)
    .where(and(eq(transactionLog.campaignId, campaignId), gt(transactionLog.seq, after)))
    .orderBy(transactionLog.seq)
    .limit(limit)
    .as("page");
  const rows = await db.select().from(page).where(lt(page.before, PAGE_BYTES)).orderBy(page.seq);
  return rows.map(transactionOf);
}

export async function* wholeLog(db: Queries, campaignId: string): AsyncGenerator<Transaction[]> {
  for (let after = -1; ; ) {
    const page = await readLog(db, campaignId, after, 1000);
    const last = page.at(-1);
    if (!last) return;
    yield page;
    after = last.seq;
  }
}
