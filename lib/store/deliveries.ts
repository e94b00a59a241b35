/** What a webhook has been sent, and what it is to be sent again. */
import { and, desc, eq, sql } from "drizzle-orm";
import { webhookDelivery, webhookRedelivery } from "../../db/schema/index.ts";
import type { Queries } from "./database.ts";

export type Delivery = typeof webhookDelivery.$inferSelect;

const KEPT_ATTEMPTS = 200;

/** Logs nothing for a webhook that has been removed. */
export async function logDelivery(db: Queries, made: Omit<Delivery, "slot" | "attempt" | "endedAt">): Promise<void> {
  await db.execute(sql`
    WITH counted AS (UPDATE webhook SET attempts = attempts + 1 WHERE id = ${made.webhookId} RETURNING id, attempts)
    INSERT INTO webhook_delivery (webhook_id, slot, attempt, event_seq, event_type, reason, status, error, duration_ms)
    SELECT id, attempts % ${KEPT_ATTEMPTS}, attempts,
      ${made.eventSeq}, ${made.eventType}, ${made.reason}, ${made.status}, ${made.error}, ${made.durationMs}
    FROM counted
    ON CONFLICT (webhook_id, slot) DO UPDATE SET
      attempt = excluded.attempt, event_seq = excluded.event_seq, event_type = excluded.event_type,
      reason = excluded.reason, status = excluded.status, error = excluded.error,
      duration_ms = excluded.duration_ms, ended_at = excluded.ended_at`);
}

/** Newest first. */
export const listDeliveries = (db: Queries, webhookId: string): Promise<Delivery[]> =>
  db
    .select()
    .from(webhookDelivery)
    .where(eq(webhookDelivery.webhookId, webhookId))
    .orderBy(desc(webhookDelivery.attempt));

export async function askRedelivery(db: Queries, webhookId: string, eventSeq: number): Promise<void> {
  await db.insert(webhookRedelivery).values({ webhookId, eventSeq }).onConflictDoNothing();
}

export async function wantedRedeliveries(db: Queries, webhookId: string, limit: number): Promise<number[]> {
  const wanted = await db
    .select()
    .from(webhookRedelivery)
    .where(eq(webhookRedelivery.webhookId, webhookId))
    .orderBy(webhookRedelivery.eventSeq)
    .limit(limit);
  return wanted.map(({ eventSeq }) => eventSeq);
}

export async function settleRedelivery(db: Queries, webhookId: string, eventSeq: number): Promise<void> {
  await db
    .delete(webhookRedelivery)
    .where(and(eq(webhookRedelivery.webhookId, webhookId), eq(webhookRedelivery.eventSeq, eventSeq)));
}
