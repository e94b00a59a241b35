/**
 * People who come through Discord or somebody's bot, and are known by their id there. Each has a token that no secret
 * leads to, so a GM lists and revokes them like any other, and a round waits for them.
 */
import { and, eq, isNull, sql } from "drizzle-orm";
import { token } from "../../db/schema/index.ts";
import { hashJson } from "../campaign/hash.ts";
import type { Queries } from "./database.ts";
import { checkAccessQuota } from "./quotas.ts";
import { addSeat } from "./seats.ts";
import type { Token } from "./tokens.ts";

export const DISCORD = "discord";

/** `via` is DISCORD or an integration's id. With no `user`, it is the integration itself. */
export interface Outsider {
  via: string;
  user: string | null;
}

/** The prefix keeps it from being the hash of anything that could be sent as a bearer token. */
export const memberHash = (campaignId: string, { via, user }: Outsider, role: Token["role"]): string =>
  `member:${hashJson([campaignId, via, user, role])}`;

/** One who has been here before gets their old seat back. */
export function admitMember(
  db: Queries,
  campaignId: string,
  who: Outsider,
  role: Token["role"],
  name: string | null,
): Promise<Pick<Token, "id" | "seat">> {
  const hash = memberHash(campaignId, who, role);
  return db.transaction(async (tx) => {
    // The row comes before the seat, so that two requests at once make one of each.
    const [member] = await tx
      .insert(token)
      .values({ campaignId, hash, role, name, via: who.via, outsideId: who.user })
      .onConflictDoUpdate({ target: token.hash, set: { revokedAt: null } })
      .returning({ id: token.id, seat: token.seat });
    if (!member) throw new Error("the member was not stored");
    await checkAccessQuota(tx, campaignId);
    if (role !== "player" || member.seat) return member;
    const seat = await addSeat(tx, campaignId, name);
    await tx.update(token).set({ seat }).where(eq(token.hash, hash));
    return { ...member, seat };
  });
}

/** Revokes all who came one way: from one campaign, or from every one. */
export async function dismissMembers(db: Queries, via: string, campaignId?: string): Promise<void> {
  await db
    .update(token)
    .set({ revokedAt: sql`now()` })
    .where(and(eq(token.via, via), isNull(token.revokedAt), campaignId ? eq(token.campaignId, campaignId) : undefined));
}

/** Even after their token was revoked. */
export async function seatKeptFor(db: Queries, campaignId: string, who: Outsider): Promise<string | undefined> {
  const [member] = await db
    .select({ seat: token.seat })
    .from(token)
    .where(eq(token.hash, memberHash(campaignId, who, "player")));
  return member?.seat ?? undefined;
}
