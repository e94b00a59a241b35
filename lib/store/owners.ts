import { and, eq, isNull, sql } from "drizzle-orm";
import { owner } from "../../db/schema/index.ts";
import { Refusal } from "../campaign/refusal.ts";
import type { Queries } from "./database.ts";
import { lockGroup } from "./groups.ts";
import { hashSecret, newSecret } from "./tokens.ts";

export type Owner = typeof owner.$inferSelect;

const MAX_OWNERS = 20;
const isLive = isNull(owner.revokedAt);

/** Call it inside a transaction. */
export async function addOwner(tx: Queries, groupId: string, name: string | null): Promise<Owner & { token: string }> {
  await lockGroup(tx, groupId);
  if ((await tx.$count(owner, and(eq(owner.groupId, groupId), isLive))) >= MAX_OWNERS)
    throw new Refusal("quota_exceeded", `A group can have ${MAX_OWNERS} owners' tokens. Revoke one first.`);
  const token = newSecret();
  const [added] = await tx
    .insert(owner)
    .values({ groupId, name, hash: hashSecret(token) })
    .returning();
  if (!added) throw new Error("the owner was not stored");
  return { ...added, token };
}

export const listOwners = (db: Queries, groupId: string): Promise<Owner[]> =>
  db.select().from(owner).where(eq(owner.groupId, groupId)).orderBy(owner.createdAt);

export async function revokeOwner(db: Queries, groupId: string, id: string): Promise<Owner | undefined> {
  const [revoked] = await db
    .update(owner)
    .set({ revokedAt: sql`coalesce(${owner.revokedAt}, now())` })
    .where(and(eq(owner.groupId, groupId), eq(owner.id, id)))
    .returning();
  return revoked;
}

export const liveOwners = (db: Queries, hashes: string[]): Promise<Owner[]> =>
  db
    .select()
    .from(owner)
    .where(and(sql`${owner.hash} = ANY(${sql.param(hashes)}::text[])`, isLive));
