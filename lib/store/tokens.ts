import { createHash, randomBytes } from "node:crypto";
import { and, eq, isNull, sql } from "drizzle-orm";
import { seat, token } from "../../db/schema/index.ts";
import { quote, Refusal } from "../campaign/refusal.ts";
import type { Queries } from "./database.ts";

export type Token = typeof token.$inferSelect;

export const newSecret = (): string => `tk_${randomBytes(32).toString("base64url")}`;

/** A secret is 256 random bits, so a fast hash is as safe as a slow one. */
export const hashSecret = (secret: string): string => createHash("sha256").update(secret).digest("hex");

export async function issueToken(
  db: Queries,
  campaignId: string,
  wanted: Pick<Token, "role" | "name" | "seat">,
): Promise<{ token: Token; secret: string }> {
  const secret = newSecret();
  return db.transaction(async (tx) => {
    const seatId = wanted.role === "player" ? (wanted.seat ?? `seat-${randomBytes(6).toString("hex")}`) : null;
    if (wanted.seat) await requireSeat(tx, campaignId, wanted.seat);
    else if (seatId) await tx.insert(seat).values({ campaignId, id: seatId, name: wanted.name });
    const [issued] = await tx
      .insert(token)
      .values({ ...wanted, campaignId, seat: seatId, hash: hashSecret(secret) })
      .returning();
    if (!issued) throw new Error("the token was not stored");
    return { token: issued, secret };
  });
}

export async function requireSeat(db: Queries, campaignId: string, id: string): Promise<void> {
  if (await db.$count(seat, and(eq(seat.campaignId, campaignId), eq(seat.id, id)))) return;
  throw new Refusal(
    "invalid_request",
    `seat: this campaign has no seat ${quote(id)}. Its list of tokens shows the seats.`,
  );
}

export const listTokens = (db: Queries, campaignId: string): Promise<Token[]> =>
  db.select().from(token).where(eq(token.campaignId, campaignId)).orderBy(token.createdAt);

export async function revokeToken(db: Queries, campaignId: string, id: string): Promise<Token | undefined> {
  const [revoked] = await db
    .update(token)
    .set({ revokedAt: sql`coalesce(${token.revokedAt}, now())` })
    .where(and(eq(token.campaignId, campaignId), eq(token.id, id)))
    .returning();
  return revoked;
}

/** The tokens with these hashes that are still good, by hash. */
export async function liveTokens(db: Queries, hashes: string[]): Promise<Map<string, Token>> {
  const tokens = await db
    .select()
    .from(token)
    .where(and(sql`${token.hash} = ANY(${sql.param(hashes)}::text[])`, isNull(token.revokedAt)));
  return new Map(tokens.map((found) => [found.hash, found]));
}
