/** Browsers that are signed in. Neither a cookie nor a token is stored, only their hashes. */
import { and, eq, gt, like, lte, sql } from "drizzle-orm";
import { session } from "../../db/schema/index.ts";
import type { Queries } from "./database.ts";
import { hashSecret, newSecret } from "./tokens.ts";

export const SESSION_SECONDS = 30 * 86_400;
const LINK_SECONDS = 3600;

const isLive = gt(session.expiresAt, sql`now()`);
const after = (seconds: number) => sql`now() + ${seconds} * interval '1 s'`;

export type Grant = Pick<typeof session.$inferSelect, "key" | "tokenHash">;

export async function liveSessions(db: Queries, hashes: string[]): Promise<Map<string, Grant[]>> {
  const found = new Map<string, Grant[]>();
  const rows = await db
    .select()
    .from(session)
    .where(and(sql`${session.hash} = ANY(${sql.param(hashes)}::text[])`, isLive))
    .orderBy(session.key);
  for (const { hash, key, tokenHash } of rows) found.set(hash, [...(found.get(hash) ?? []), { key, tokenHash }]);
  return found;
}

/** Gives a new cookie for all that the old one had and this too, so a cookie that was planted beforehand gains nothing. */
export function signIn(
  db: Queries,
  oldCookie: string | undefined,
  tokenHash: string,
): Promise<{ cookie: string; key: string }> {
  const cookie = newSecret("tks_");
  const [hash, expiresAt] = [hashSecret(cookie), after(SESSION_SECONDS)];
  return db.transaction(async (tx) => {
    await tx.delete(session).where(lte(session.expiresAt, sql`now()`));
    if (oldCookie)
      await tx
        .update(session)
        .set({ hash, expiresAt })
        .where(eq(session.hash, hashSecret(oldCookie)));
    const [grant] = await tx
      .insert(session)
      .values({ hash, tokenHash, expiresAt })
      .onConflictDoUpdate({ target: [session.hash, session.tokenHash], set: { expiresAt } })
      .returning();
    if (!grant) throw new Error("the session was not stored");
    return { cookie, key: grant.key };
  });
}

export async function signOut(db: Queries, cookie: string): Promise<void> {
  await db.delete(session).where(eq(session.hash, hashSecret(cookie)));
}

/** The prefix keeps a link's code from serving as a cookie. */
const linkHash = (code: string) => `link:${hashSecret(code)}`;

/** A code that signs a browser in with this token: once, within the hour. A token has one at a time. */
export async function addSignInLink(db: Queries, tokenHash: string): Promise<string> {
  const code = newSecret("");
  await db.delete(session).where(and(eq(session.tokenHash, tokenHash), like(session.hash, "link:%")));
  await db.insert(session).values({ hash: linkHash(code), tokenHash, expiresAt: after(LINK_SECONDS) });
  return code;
}

export async function spendSignInLink(db: Queries, code: string): Promise<string | undefined> {
  const [spent] = await db
    .delete(session)
    .where(and(eq(session.hash, linkHash(code)), isLive))
    .returning();
  return spent?.tokenHash;
}
