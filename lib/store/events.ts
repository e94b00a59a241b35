import { and, eq, gt } from "drizzle-orm";
import { event, transactionLog } from "../../db/schema/index.ts";
import type { Checkpoint } from "../campaign/record.ts";
import type { Transaction } from "../campaign/transaction.ts";
import { parseCheckpoint } from "./checkpoints.ts";
import type { Queries } from "./database.ts";
import { transactionOf } from "./log.ts";

export type CampaignEvent = { seq: number } & (
  | { type: "turn_committed"; transaction: Transaction }
  | { type: "checkpoint_saved"; checkpoint: Checkpoint }
);

export const EVENT_PAGE = 50;

export async function readEvents(db: Queries, campaignId: string, after: number): Promise<CampaignEvent[]> {
  const rows = await db
    .select()
    .from(event)
    .innerJoin(
      transactionLog,
      and(eq(transactionLog.campaignId, campaignId), eq(transactionLog.seq, event.transactionSeq)),
    )
    .where(and(eq(event.campaignId, campaignId), gt(event.seq, after)))
    .orderBy(event.seq)
    .limit(EVENT_PAGE);
  return rows.map(({ event: { seq, data }, transaction_log }) =>
    data === null
      ? { seq, type: "turn_committed", transaction: transactionOf(transaction_log) }
      : { seq, type: "checkpoint_saved", checkpoint: parseCheckpoint(data) },
  );
}
