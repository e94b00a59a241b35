import { and, eq, inArray, is, like, or, sql } from "drizzle-orm";
import { getTableConfig, PgTable } from "drizzle-orm/pg-core";
import * as schema from "../../db/schema/index.ts";
import { type Queries, sqlState } from "./database.ts";

const { blobChunk, campaign, campaignHead, inboxCounter, job, passageCursor, session, token } = schema;

// Read from the schema, so that a table added later is not forgotten. Those without the column go by cascade.
const OWNED = Object.values(schema).filter(
  (table) => is(table, PgTable) && getTableConfig(table).columns.some(({ name }) => name === "campaign_id"),
);

const DEADLOCK = "40P01";
const TRIES = 3;

async function erase(tx: Queries, id: string): Promise<void> {
  // Every writer holds one of these rows, so those under way finish first and later ones find nothing.
  const madeIt = and(
    or(like(job.task, '%"kind":"import"%'), like(job.task, '%"kind":"fork"%')),
    like(job.result, `%"id":"${id}"%`),
  );
  const jobs = tx
    .select({ id: job.id })
    .from(job)
    .where(or(eq(job.campaignId, id), madeIt));
  await tx.execute(sql`SELECT 1 FROM ${job} WHERE ${job.campaignId} = ${id} FOR UPDATE`);
  await tx.select({ id: campaign.id }).from(campaign).where(eq(campaign.id, id)).for("update");
  for (const table of [inboxCounter, campaignHead, passageCursor])
    await tx.delete(table).where(eq(table.campaignId, id));

  await tx.delete(blobChunk).where(inArray(blobChunk.owner, jobs));
  await tx.delete(blobChunk).where(eq(blobChunk.owner, id));
  await tx.delete(job).where(inArray(job.id, jobs));
  const ours = eq(token.campaignId, id);
  await tx.delete(session).where(inArray(session.tokenHash, tx.select({ hash: token.hash }).from(token).where(ours)));
  // Before the seats that they lead to.
  await tx.delete(token).where(ours);
  for (const table of OWNED) await tx.execute(sql`DELETE FROM ${table} WHERE campaign_id = ${id}`);
  await tx.delete(campaign).where(eq(campaign.id, id));
}

/** Removes every row and blob of a campaign, or none. It does no harm to repeat. */
export async function eraseCampaign(db: Queries, id: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return await db.transaction((tx) => erase(tx, id));
    } catch (error) {
      if (sqlState(error) !== DEADLOCK || tries === TRIES) throw error;
    }
  }
}
