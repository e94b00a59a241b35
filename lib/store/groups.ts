import { eq, getTableColumns, type SQL, sql } from "drizzle-orm";
import * as z from "zod";
import { campaign, group } from "../../db/schema/index.ts";
import { Refusal } from "../campaign/refusal.ts";
import { Provider, type Quotas } from "../client/group-endpoints.ts";
import type { Queries } from "./database.ts";

/** What a new group is given. */
const FIRST_QUOTAS: Quotas = { campaigns: 20, storage_bytes: 1e9, daily_tokens: 2_000_000, access_tokens: 1000 };

const StoredProvider = Provider.extend({ locked: z.string() });
export type StoredProvider = z.infer<typeof StoredProvider>;

export interface Group {
  id: string;
  name: string;
  quotas: Quotas;
  spentToday: number;
  provider: StoredProvider | null;
}

const today = sql`(now() AT TIME ZONE 'UTC')::date`;
const spentToday = sql<number>`CASE WHEN ${group.spentOn} = ${today} THEN ${group.spentTokens} ELSE 0 END`;
const columns = { ...getTableColumns(group), spentToday };

function groupOf(row: typeof group.$inferSelect & { spentToday: number }): Group {
  const { id, name, campaigns, storage_bytes, daily_tokens, access_tokens, spentToday, provider } = row;
  return {
    id,
    name,
    quotas: { campaigns, storage_bytes, daily_tokens, access_tokens },
    spentToday,
    provider: provider === null ? null : StoredProvider.parse(JSON.parse(provider)),
  };
}

/** The same answer for a group that is not there and for one that is somebody else's. */
export const noSuchGroup = (): Refusal =>
  new Refusal("not_found", "There is no group with that id for this token. GET /v1/groups lists those there are.");

export async function getGroup(db: Queries, id: string): Promise<Group> {
  const [found] = await db.select(columns).from(group).where(eq(group.id, id));
  if (!found) throw noSuchGroup();
  return groupOf(found);
}

/** By campaign. One that is in no group is left out. */
export async function groupsOf(db: Queries, campaignIds: string[]): Promise<Map<string, Group>> {
  const rows = await db
    .select({ ...columns, campaignId: campaign.id })
    .from(campaign)
    .innerJoin(group, eq(group.id, campaign.groupId))
    .where(sql`${campaign.id} = ANY(${sql.param(campaignIds)}::uuid[])`);
  return new Map(rows.map((row) => [row.campaignId, groupOf(row)]));
}

export async function listGroups(db: Queries, only: string | null): Promise<(Group & { campaigns: number })[]> {
  const rows = await db
    .select({ ...columns, held: db.$count(campaign, eq(campaign.groupId, group.id)) })
    .from(group)
    .where(only ? eq(group.id, only) : undefined)
    .orderBy(group.name);
  return rows.map((row) => ({ ...groupOf(row), campaigns: row.held }));
}

/** With a `guildId`, the group that the Discord server has already is kept, and given. */
export async function addGroup(
  db: Queries,
  { quotas, ...named }: { name: string; quotas?: Partial<Quotas>; guildId?: string },
): Promise<string> {
  const [added] = await db
    .insert(group)
    .values({ ...named, ...FIRST_QUOTAS, ...quotas })
    .onConflictDoUpdate({ target: group.guildId, set: { guildId: sql`excluded.guild_id` } })
    .returning({ id: group.id });
  if (!added) throw new Error("the group was not stored");
  return added.id;
}

export async function changeGroup(db: Queries, id: string, change: Partial<Quotas> & { name?: string }): Promise<void> {
  await db.update(group).set(change).where(eq(group.id, id));
}

export async function setProvider(db: Queries, id: string, provider: StoredProvider | null): Promise<void> {
  await db
    .update(group)
    .set({ provider: provider && JSON.stringify(provider) })
    .where(eq(group.id, id));
}

export async function spendTokens(db: Queries, id: string, tokens: number): Promise<void> {
  await db
    .update(group)
    .set({ spentTokens: sql`${spentToday} + ${tokens}`, spentOn: today })
    .where(eq(group.id, id));
}

/** Until the transaction ends, others who count against this group wait. Rows may still be made that refer to it. */
export async function lockGroup(tx: Queries, id: string | SQL): Promise<Group | undefined> {
  return (await tx.select(columns).from(group).where(eq(group.id, id)).for("no key update")).map(groupOf)[0];
}

/** Call it inside a transaction. */
export async function deleteGroup(tx: Queries, id: string): Promise<void> {
  await tx.select({ id: group.id }).from(group).where(eq(group.id, id)).for("update");
  if ((await tx.$count(campaign, eq(campaign.groupId, id))) > 0)
    throw new Refusal("group_not_empty", "This group still has campaigns. Move or delete them first.");
  await tx.delete(group).where(eq(group.id, id));
}
