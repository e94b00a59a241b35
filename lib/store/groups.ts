import { count, eq } from "drizzle-orm";
import { campaign, group } from "../../db/schema/index.ts";
import { Refusal } from "../campaign/refusal.ts";
import type { Queries } from "./database.ts";

export const listGroups = (db: Queries) =>
  db
    .select({ group_id: group.id, name: group.name, campaigns: count(campaign.id) })
    .from(group)
    .leftJoin(campaign, eq(campaign.groupId, group.id))
    .groupBy(group.id)
    .orderBy(group.name);

export async function addGroup(db: Queries, name: string): Promise<string> {
  const [added] = await db.insert(group).values({ name }).returning();
  if (!added) throw new Error("the group was not stored");
  return added.id;
}

export async function moveCampaign(db: Queries, id: string, groupId: string | null): Promise<void> {
  if (groupId && (await db.$count(group, eq(group.id, groupId))) === 0)
    throw new Refusal("invalid_request", "group: there is no such group. GET /v1/groups lists them.");
  await db.update(campaign).set({ groupId }).where(eq(campaign.id, id));
}
