import { randomBytes } from "node:crypto";
import { and, eq, gt, not, sql } from "drizzle-orm";
import { invite } from "../../db/schema/index.ts";
import { Refusal } from "../campaign/refusal.ts";
import type { Queries } from "./database.ts";
import { hashSecret } from "./tokens.ts";

export type Invite = typeof invite.$inferSelect;

const MAX_OPEN = 200;
const isOpen = sql`(${gt(invite.usesLeft, 0)} AND ${gt(invite.expiresAt, sql`now()`)})`;

export async function addInvite(
  db: Queries,
  wanted: Omit<Invite, "id" | "hash" | "expiresAt">,
  seconds: number,
): Promise<Invite & { code: string }> {
  const ours = eq(invite.campaignId, wanted.campaignId);
  await db.delete(invite).where(and(ours, not(isOpen)));
  if ((await db.$count(invite, ours)) >= MAX_OPEN)
    throw new Refusal("queue_full", `This campaign has ${MAX_OPEN} open invites. Revoke some first.`);
  const code = randomBytes(18).toString("hex");
  const expiresAt = sql`now() + ${seconds} * interval '1 s'`;
  const [added] = await db
    .insert(invite)
    .values({ ...wanted, hash: hashSecret(code), expiresAt })
    .returning();
  if (!added) throw new Error("the invite was not stored");
  return { ...added, code };
}

export const openInvites = (db: Queries, campaignId: string): Promise<Invite[]> =>
  db
    .select()
    .from(invite)
    .where(and(eq(invite.campaignId, campaignId), isOpen))
    .orderBy(invite.expiresAt);

export async function revokeInvite(db: Queries, campaignId: string, id: string): Promise<Invite | undefined> {
  return (
    await db
      .delete(invite)
      .where(and(eq(invite.campaignId, campaignId), eq(invite.id, id)))
      .returning()
  )[0];
}

/** Uses an invite once. Call it in the transaction that does what it is for, so that a refusal gives the use back. */
export async function spendInvite(tx: Queries, code: string, linksChannel: boolean): Promise<Invite> {
  const [spent] = await tx
    .update(invite)
    .set({ usesLeft: sql`${invite.usesLeft} - 1` })
    .where(and(eq(invite.hash, hashSecret(code.trim().toLowerCase())), eq(invite.linksChannel, linksChannel), isOpen))
    .returning();
  if (spent) return spent;
  const what = linksChannel ? "code for linking a channel" : "invite";
  throw new Refusal(
    "invite_invalid",
    `That is no open ${what}: it is mistyped, used up, expired or revoked. Ask the GM for another.`,
  );
}
