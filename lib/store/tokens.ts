import { createHash, randomBytes } from "node:crypto";
import { and, eq, getTableColumns, isNull, sql } from "drizzle-orm";
import { seat, token } from "../../db/schema/index.ts";
import type { Queries } from "./database.ts";
import { checkAccessQuota } from "./quotas.ts";

export type Token = typeof token.$inferSelect;

export const newSecret = (prefix = "tk_"): string => `${prefix}${randomBytes(32).toString("base64url")}`;

export const newSigningSecret = (): string => `whsec_${randomBytes(32).toString("base64")}`;

/** A secret is 256 random bits, so a fast hash is as safe as a slow one. */
export const hashSecret = (secret: string): string => createHash("sha256").update(secret).digest("hex");

/** Call it inside a transaction, so that a refusal takes it back. */
export async function storeToken(
  tx: Queries,
  campaignId: string,
  wanted: Pick<Token, "role" | "name" | "seat" | "hash">,
): Promise<Token> {
  const [issued] = await tx
    .insert(token)
    .values({ ...wanted, campaignId })
    .returning();
  if (!issued) throw new Error("the token was not stored");
  await checkAccessQuota(tx, campaignId);
  return issued;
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

/** The tokens with these hashes that are still good, each with its seat's character. */
export function liveTokens(db: Queries, hashes: string[]): Promise<(Token & { character: string | null })[]> {
  return db
    .select({ ...getTableColumns(token), character: seat.character })
    .from(token)
    .leftJoin(seat, and(eq(seat.campaignId, token.campaignId), eq(seat.id, token.seat)))
    .where(and(sql`${token.hash} = ANY(${sql.param(hashes)}::text[])`, isNull(token.revokedAt)));
}

/** Who can come to the table now. */
export async function liveRoles(db: Queries, campaignId: string): Promise<Pick<Token, "role" | "seat">[]> {
  return db
    .selectDistinct({ role: token.role, seat: token.seat })
    .from(token)
    .where(and(eq(token.campaignId, campaignId), isNull(token.revokedAt)));
}
