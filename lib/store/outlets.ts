/** Leases and cursors of the places that events are sent to. */
import { and, eq, inArray, isNull, type SQL, sql } from "drizzle-orm";
import { campaignHead, outlet } from "../../db/schema/index.ts";
import type { Queries } from "./database.ts";

export type Outlet = typeof outlet.$inferSelect;

export const LEASE_MS = 3000;

const inMs = (ms: number) => sql`now() + ${Math.round(ms)} * interval '1 ms'`;
const passed = (column: typeof outlet.retryAt | typeof outlet.heldUntil) => sql`coalesce(${column} <= now(), true)`;
const heldBy = (holder: string, id: string) => and(eq(outlet.id, id), eq(outlet.holder, holder));

/** It starts from the campaign's present. */
export async function addOutlet(db: Queries, campaignId: string, kind: Outlet["kind"]): Promise<Outlet> {
  const cursor = sql`(SELECT event_seq FROM campaign_head WHERE campaign_id = ${campaignId})`;
  const [added] = await db.insert(outlet).values({ campaignId, kind, cursor }).returning();
  if (!added) throw new Error("the outlet was not stored");
  return added;
}

export async function removeOutlet(db: Queries, id: string): Promise<void> {
  await db.delete(outlet).where(eq(outlet.id, id));
}

/** Has it looked at soon. With `afresh`, it is also enabled and its failures are forgotten. */
export async function stirOutlet(db: Queries, id: string, afresh = false): Promise<void> {
  await db
    .update(outlet)
    .set({ lookAt: sql`now()`, ...(afresh && { failures: 0, lastError: null, retryAt: null, disabledAt: null }) })
    .where(eq(outlet.id, id));
}

/**
 * Switches it on or off, or moves its cursor. A visit under way loses its lease, or it would write over this. The next
 * waits for that lease to lapse, so the two never overlap.
 */
export async function steerOutlet(db: Queries, id: string, to: { enabled?: boolean; cursor?: number }): Promise<void> {
  const afresh = to.enabled || to.cursor !== undefined;
  await db
    .update(outlet)
    .set({
      holder: null,
      lookAt: sql`now()`,
      cursor: to.cursor,
      ...(afresh && { failures: 0, lastError: null, retryAt: null }),
      ...(to.enabled !== undefined && { disabledAt: to.enabled ? null : sql`now()` }),
    })
    .where(eq(outlet.id, id));
}

/** Leases the outlets of the campaigns that were `rung`, or with none named, all that have work left over. */
export function leaseOutlets(db: Queries, holder: string, limit: number, rung?: string[]): Promise<Outlet[]> {
  const wanted: SQL = rung
    ? sql`${outlet.campaignId} = ANY(${sql.param(rung)}::uuid[])`
    : sql`(${outlet.cursor} < ${campaignHead.eventSeq} OR ${outlet.lookAt} <= now() OR ${outlet.holder} IS NOT NULL)`;
  const due = db
    .select({ id: outlet.id })
    .from(outlet)
    .innerJoin(campaignHead, eq(campaignHead.campaignId, outlet.campaignId))
    .where(and(wanted, isNull(outlet.disabledAt), passed(outlet.retryAt), passed(outlet.heldUntil)))
    .limit(limit)
    .for("update", { of: outlet, skipLocked: true });
  return db
    .update(outlet)
    .set({ holder, heldUntil: inMs(LEASE_MS), lookAt: null })
    .where(inArray(outlet.id, due))
    .returning();
}

/** Gives those that are still the holder's, and still enabled. */
export async function renewLeases(db: Queries, holder: string, ids: string[]): Promise<Set<string>> {
  const kept = await db
    .update(outlet)
    .set({ heldUntil: inMs(LEASE_MS) })
    .where(
      and(sql`${outlet.id} = ANY(${sql.param(ids)}::uuid[])`, eq(outlet.holder, holder), isNull(outlet.disabledAt)),
    )
    .returning({ id: outlet.id });
  return new Set(kept.map(({ id }) => id));
}

/** False if the outlet is no longer the holder's, or has been disabled. */
export async function advanceOutlet(db: Queries, holder: string, id: string, cursor: number): Promise<boolean> {
  const [moved] = await db
    .update(outlet)
    .set({ cursor, failures: 0, lastError: null, retryAt: null })
    .where(heldBy(holder, id))
    .returning({ disabledAt: outlet.disabledAt });
  return moved?.disabledAt === null;
}

/** An interrupted visit has shown nothing about the other end, so its failures stand. */
export type Release =
  "interrupted" | { lookInMs?: number } | { error: string; failures: number; retryInMs: number | "never" };

export async function releaseOutlet(db: Queries, holder: string, id: string, release: Release): Promise<void> {
  const after =
    release === "interrupted"
      ? { lookAt: sql`now()` }
      : "error" in release
        ? {
            failures: release.failures,
            lastError: release.error,
            lookAt: sql`now()`,
            ...(release.retryInMs === "never" ? { disabledAt: sql`now()` } : { retryAt: inMs(release.retryInMs) }),
          }
        : {
            failures: 0,
            lastError: null,
            retryAt: null,
            // It may have been stirred meanwhile, and `least` passes over a null.
            lookAt:
              release.lookInMs === undefined ? undefined : sql`least(${outlet.lookAt}, ${inMs(release.lookInMs)})`,
          };
  await db
    .update(outlet)
    .set({ holder: null, heldUntil: null, ...after })
    .where(heldBy(holder, id));
}
