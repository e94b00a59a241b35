/** What an operator watches, across campaigns. */
import { asc, desc, eq, isNotNull, isNull, type SQL, sql } from "drizzle-orm";
import { campaign, inbox, job, outlet, teamRun } from "../../db/schema/index.ts";
import type { Queries } from "./database.ts";
import { openAttempt } from "./inbox.ts";

const SHOWN = 20;
const ofCampaign = { campaign: campaign.id, title: campaign.title };
const waiting = sql<number>`count(*)`;
const oldest = sql<number>`extract(epoch FROM now() - min(${inbox.acceptedAt}))::float8`;
// Spelled as in the partial indexes, so that the planner can use them.
const isInLine = sql`${inbox.status} = 'QUEUED'`;
const isHeld = sql`${inbox.status} = 'HELD'`;
/** A turn that met a day's cap is no fault, and a retry would meet it again. */
const hasFailed = sql`${inbox.status} = 'FAILED' AND ${inbox.reason} NOT LIKE '%"code":"token_cap"%'`;

export async function queueTotals(
  db: Queries,
): Promise<{ waiting: number; oldest_seconds: number | null; held: number }> {
  const [line] = await db.select({ waiting, oldest }).from(inbox).where(isInLine);
  const held = await db.$count(inbox, isHeld);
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

async function turnsWhere(db: Queries, which: SQL, order: SQL, limit: number) {
  const rows = await db
    .select({ ...ofCampaign, row: inbox })
    .from(inbox)
    .innerJoin(campaign, eq(campaign.id, inbox.campaignId))
    .where(which)
    .orderBy(order)
    .limit(limit);
  return rows.map(({ row, ...where }) => {
    const { turn, status, reason } = openAttempt(row);
    return { ...where, turn_id: turn.turn_id, status, reason, accepted_at: row.acceptedAt.toISOString() };
  });
}

export type ListedTurn = Awaited<ReturnType<typeof turnsWhere>>[number];

export const failedTurns = (db: Queries): Promise<ListedTurn[]> =>
  turnsWhere(db, hasFailed, desc(inbox.acceptedAt), SHOWN);

/** A turn that waits for a human GM, a round or the end of a pause is not stuck. */
export function stuckTurns(db: Queries, seconds: number, limit: number): Promise<ListedTurn[]> {
  const stuck = sql`((${isInLine} AND ${inbox.acceptedAt} <= now() - ${seconds} * interval '1 s')
    OR (${isHeld} AND ${inbox.reason} LIKE '%"gm_detail":%')
    OR (${hasFailed} AND ${inbox.acceptedAt} > now() - interval '1 day'))`;
  return turnsWhere(db, stuck, asc(inbox.acceptedAt), limit);
}

export const backlog = async (db: Queries) => ({
  jobs: await db.$count(job, isNull(job.finishedAt)),
  runs: await db.$count(teamRun, isNull(teamRun.endedAt)),
  failingOutlets: await db.$count(outlet, isNotNull(outlet.lastError)),
});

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
