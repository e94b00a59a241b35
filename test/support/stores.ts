import { randomBytes } from "node:crypto";
import { Redis } from "ioredis";
import pg from "pg";
import { inject } from "vitest";

const REDIS_DATABASES = 16;

/** A new, empty database, and an empty Redis database that nobody else has until `drop`. Pub/sub is still shared. */
export async function freshStores(): Promise<{ databaseUrl: string; redisUrl: string; drop(): Promise<void> }> {
  const shared = inject("stores");
  const admin = new pg.Client(shared.databaseUrl);
  await admin.connect();
  try {
    const redisUrl = withDatabase(shared.redisUrl, await claimRedisDatabase(admin));
    const redis = new Redis(redisUrl);
    await redis.flushdb().finally(() => redis.disconnect());
    const name = `test_${randomBytes(8).toString("hex")}`;
    await admin.query(`CREATE DATABASE ${name}`);
    return {
      databaseUrl: withDatabase(shared.databaseUrl, name),
      redisUrl,
      async drop() {
        await admin.query(`DROP DATABASE ${name} WITH (FORCE)`).finally(() => admin.end());
      },
    };
  } catch (error) {
    await admin.end();
    throw error;
  }
}

/** The claim is an advisory lock, so it ends with the connection even if the test's process dies. */
async function claimRedisDatabase(admin: pg.Client): Promise<number> {
  for (let number = 0; number < REDIS_DATABASES; number++) {
    const { rows } = await admin.query("SELECT pg_try_advisory_lock($1) AS claimed", [number]);
    if (rows[0].claimed) return number;
  }
  throw new Error(`All ${REDIS_DATABASES} Redis databases are in use. Has a test left out drop()?`);
}

export function withDatabase(server: string, database: string | number): string {
  const url = new URL(server);
  url.pathname = `/${database}`;
  return url.href;
}
