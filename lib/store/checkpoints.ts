import { randomBytes } from "node:crypto";
import { and, desc, eq, sql } from "drizzle-orm";
import { campaignHead, checkpoint, event, stateRow } from "../../db/schema/index.ts";
import { canonical, parseJson } from "../campaign/json.ts";
import { type Checkpoint, CheckpointShape } from "../campaign/record.ts";
import { parseRow } from "../campaign/rows.ts";
import { timestamp } from "../campaign/transaction.ts";
import type { Queries } from "./database.ts";

/** Marks the head. The head's row stays locked meanwhile, so no commit comes between reading it and the event. */
export function saveCheckpoint(db: Queries, campaignId: string): Promise<Checkpoint> {
  return db.transaction(async (tx) => {
    // A process that froze here would otherwise stop the campaign's commits for good.
    await tx.execute(sql`SET LOCAL idle_in_transaction_session_timeout = '2s'`);
    const [head] = await tx
      .update(campaignHead)
      .set({ eventSeq: sql`${campaignHead.eventSeq} + 1`, updatedAt: sql`now()` })
      .where(eq(campaignHead.campaignId, campaignId))
      .returning();
    const [found] = await tx
      .select({ data: stateRow.data })
      .from(stateRow)
      .where(and(eq(stateRow.campaignId, campaignId), eq(stateRow.kind, "status")));
    const status = found && parseRow(found.data);
    if (!head || status?.kind !== "status") throw new Error("the campaign has no head or no status");
    const saved = {
      checkpoint_id: `checkpoint:${head.head.slice("state:".length).slice(0, 16)}:${randomBytes(6).toString("hex")}`,
      state_head_id: head.head,
      transaction_hash: head.hash,
      checkpoint_kind: "EXPLICIT_SAVE",
      created_at_campaign_time: canonical(status.body.campaign_time),
      created_at: timestamp(head.updatedAt),
    };
    const data = canonical(saved);
    await tx.insert(checkpoint).values({ campaignId, position: head.eventSeq, data });
    await tx
      .insert(event)
      .values({ campaignId, seq: head.eventSeq, type: "checkpoint_saved", transactionSeq: head.seq, data });
    return saved;
  });
}

export const parseCheckpoint = (data: string): Checkpoint => CheckpointShape.parse(parseJson(data));

/** The latest checkpoints, oldest first. */
export async function listCheckpoints(db: Queries, campaignId: string, limit = 2 ** 31): Promise<Checkpoint[]> {
  const rows = await db
    .select({ data: checkpoint.data })
    .from(checkpoint)
    .where(eq(checkpoint.campaignId, campaignId))
    .orderBy(desc(checkpoint.position))
    .limit(limit);
  return rows.reverse().map(({ data }) => parseCheckpoint(data));
}
