/** What an operator watches, across campaigns. */
import { desc, eq, isNotNull, sql } from "drizzle-orm";
import { campaign, inbox, outlet } from "../../db/schema/index.ts";
import type { Queries } from "./database.ts";
import { openAttempt } from "./inbox.ts";

const SHOWN = 20;
const ofCampaign = { campaign: campaign.id, title: campaign.title };
const waiting = sql<number>`count(*)`;
const oldest = sql<number>`extract(epoch FROM now() - min(${inbox.acceptedAt}))::float8`;
// Spelled as in the partial indexes, so that the planner can use them.
const isInLine = sql`${inbox.status} = 'QUEUED'`;

export async function queueTotals(
  db: Queries,
): Promise<{ waiting: number; oldest_seconds: number | null; held: number }> {
  const [line] = await db.select({ waiting, oldest }).from(inbox).where(isInLine);
  const held = await db.$count(inbox, sql`${inbox.status} = 'HELD'`);
  return { waiting: line?.waiting ?? 0, oldest_seconds: line?.oldest ?? null, held };
}

export const longestLines = (db: Queries) =>
  db
    .select({ ...ofCampaign, waiting, oldest_seconds: oldest })
    .from(inbox)
    .innerJoin(campaign, eq(campaign.id, inbox.campaignId))
    .where(isInLine)
    .groupBy(campaign.id)
    .orderBy(desc(oldest))
    .limit(SHOWN);

export async function failedTurns(db: Queries) {
  const rows = await db
    .select({ ...ofCampaign, row: inbox })
    .from(inbox)
    .innerJoin(campaign, eq(campaign.id, inbox.campaignId))
    .where(sql`${inbox.status} = 'FAILED'`)
    .orderBy(desc(inbox.acceptedAt))
    .limit(SHOWN);
  return rows.map(({ row, ...where }) => {
    const { turn, reason } = openAttempt(row);
    return {
      ...where,
      turn_id: turn.turn_id,
      cause: reason?.gm_detail ?? reason?.detail ?? "",
      accepted_at: row.acceptedAt.toISOString(),
    };
  });
}

export async function failedDeliveries(db: Queries) {
  const rows = await db
    .select({ ...ofCampaign, outlet })
    .from(outlet)
    .innerJoin(campaign, eq(campaign.id, outlet.campaignId))
    .where(isNotNull(outlet.lastError))
    .orderBy(desc(outlet.lookAt))
    .limit(SHOWN);
  return rows.map(({ outlet: { id, kind, lastError, failures, disabledAt }, ...where }) => ({
    ...where,
    outlet_id: id,
    kind,
    error: lastError ?? "",
    failures,
    stopped: disabledAt !== null,
  }));
}
