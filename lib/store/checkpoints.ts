import { randomBytes } from "node:crypto";
import { and, desc, eq } from "drizzle-orm";
import { checkpoint, event, stateRow } from "../../db/schema/index.ts";
import { canonical } from "../campaign/json.ts";
import { type Checkpoint, parseCheckpoint } from "../campaign/record.ts";
import { parseRow } from "../campaign/rows.ts";
import { timestamp } from "../campaign/transaction.ts";
import type { Queries } from "./database.ts";
import { lockForEvent } from "./events.ts";

/** Marks the head. */
export function saveCheckpoint(db: Queries, campaignId: string): Promise<Checkpoint> {
  return db.transaction(async (tx) => {
    const head = await lockForEvent(tx, campaignId);
    const [found] = await tx
      .select({ data: stateRow.data })
      .from(stateRow)
      .where(and(eq(stateRow.campaignId, campaignId), eq(stateRow.kind, "status")));
    const status = found && parseRow(found.data);
    if (status?.kind !== "status") throw new Error("the campaign has no status");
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
