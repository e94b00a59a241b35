import { and, eq, gt, min, sql } from "drizzle-orm";
import { campaignHead, event, transactionLog } from "../../db/schema/index.ts";
import { type CampaignEvent, parseCheckpoint } from "../campaign/record.ts";
import { Refusal } from "../campaign/refusal.ts";
import { timestamp } from "../campaign/transaction.ts";
import type { Queries } from "./database.ts";
import { transactionOf } from "./log.ts";

export const EVENT_PAGE = 50;

export async function readEvents(
  db: Queries,
  campaignId: string,
  after: number,
  limit = EVENT_PAGE,
): Promise<CampaignEvent[]> {
  const rows = await db
    .select()
    .from(event)
    .innerJoin(
      transactionLog,
      and(eq(transactionLog.campaignId, campaignId), eq(transactionLog.seq, event.transactionSeq)),
    )
    .where(and(eq(event.campaignId, campaignId), gt(event.seq, after)))
    .orderBy(event.seq)
    .limit(limit);
  return rows.map(({ event: { seq, type, data, at: time }, transaction_log }): CampaignEvent => {
    const at = timestamp(time);
    if (type === "paused" || type === "resumed") return { seq, at, type };
    if (data !== null) return { seq, at, type: "checkpoint_saved", checkpoint: parseCheckpoint(data) };
    return { seq, at, type: "turn_committed", transaction: transactionOf(transaction_log) };
  });
}

/** Refuses to go on from an event if the one after it is no longer kept. */
export async function requireKept(db: Queries, campaignId: string, after: number, latest: number): Promise<void> {
  const [first] = await db
    .select({ seq: min(event.seq) })
    .from(event)
    .where(eq(event.campaignId, campaignId));
  const gone = (first?.seq ?? latest + 1) - 1;
  if (after < gone)
    throw new Refusal(
      "events_expired",
      `Events up to ${gone} are no longer kept. Read those turns from …/transactions, and go on from event ${gone}.`,
    );
}

/** Takes the next event number. The head's row stays locked until the transaction ends, so no commit comes between. */
export async function lockForEvent(tx: Queries, campaignId: string) {
  // A process that froze here would otherwise stop the campaign's commits for good.
  await tx.execute(sql`SET LOCAL idle_in_transaction_session_timeout = '2s'`);
  const [head] = await tx
    .update(campaignHead)
    .set({ eventSeq: sql`${campaignHead.eventSeq} + 1`, updatedAt: sql`now()` })
    .where(eq(campaignHead.campaignId, campaignId))
    .returning();
  if (!head) throw new Error("the campaign has no head");
  return head;
}
