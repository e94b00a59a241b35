/** Other people's bots. Each of a bot's campaigns holds a spectator's token for it, which that GM can revoke. */
import { and, eq, getTableColumns, isNull, type SQL, sql } from "drizzle-orm";
import { integration } from "../../db/schema/index.ts";
import type { Queries } from "./database.ts";
import { admitMember, dismissMembers } from "./members.ts";

export type Integration = typeof integration.$inferSelect & { campaigns: string[] };

const campaigns = sql<string[]>`array(
  SELECT t.campaign_id::text FROM token t
  WHERE t.via = integration.id::text AND t.outside_id IS NULL AND t.revoked_at IS NULL ORDER BY 1)`;

const live = (db: Queries, which?: SQL): Promise<Integration[]> =>
  db
    .select({ ...getTableColumns(integration), campaigns })
    .from(integration)
    .where(and(isNull(integration.revokedAt), which))
    .orderBy(integration.createdAt);

export const listIntegrations = (db: Queries): Promise<Integration[]> => live(db);

export const findIntegration = async (db: Queries, id: string): Promise<Integration | undefined> =>
  (await live(db, eq(integration.id, id)))[0];

export async function liveIntegrations(db: Queries, hashes: string[]): Promise<Map<string, Integration>> {
  const found = await live(db, sql`${integration.hash} = ANY(${sql.param(hashes)}::text[])`);
  return new Map(found.map((one) => [one.hash, one]));
}

export function addIntegration(
  db: Queries,
  { campaigns, ...wanted }: Pick<Integration, "name" | "hash" | "secret" | "campaigns">,
): Promise<Integration> {
  return db.transaction(async (tx) => {
    const [added] = await tx.insert(integration).values(wanted).returning();
    if (!added) throw new Error("the integration was not stored");
    for (const id of campaigns) await admitMember(tx, id, { via: added.id, user: null }, "spectator", added.name);
    return { ...added, campaigns };
  });
}

export function revokeIntegration(db: Queries, id: string): Promise<void> {
  return db.transaction(async (tx) => {
    await tx.update(integration).set({ revokedAt: sql`now()` }).where(eq(integration.id, id));
    await dismissMembers(tx, id);
  });
}
