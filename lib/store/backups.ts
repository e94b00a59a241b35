/** What a backup and a restore ask of a database, which may be empty or at any version's schema. */
import { sql } from "drizzle-orm";
import * as z from "zod";
import type { Queries } from "./database.ts";

const Survey = z.object({ major: z.number(), isEmpty: z.boolean(), isOurs: z.boolean() });

export async function survey(db: Queries): Promise<z.infer<typeof Survey>> {
  const { rows } = await db.execute(sql`
    SELECT current_setting('server_version_num')::int / 10000 AS major,
      NOT EXISTS (SELECT FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema')) AS "isEmpty",
      to_regclass('public.transaction_log') IS NOT NULL AS "isOurs"`);
  return Survey.parse(rows[0]);
}

/**
 * The id names this database's keys in Redis. With a new one, a restored database neither meets the jobs and locks of
 * turns that it never had, nor takes those of an original that still runs. Gives the database's own vault key.
 */
export async function renewInstallation(db: Queries): Promise<string> {
  const { rows } = await db.execute(sql`UPDATE installation SET id = DEFAULT RETURNING key`);
  return z.object({ key: z.string() }).parse(rows[0]).key;
}

/** A secret for each key that webhooks, integrations and providers were locked with. The text before the dot names the key. */
export async function lockedSamples(db: Queries): Promise<string[]> {
  // By way of JSON, since a backup from 0.1.0 has no such column. A restore may be undoing an upgrade, so it migrates nothing.
  const { rows } = await db.execute<{ locked: string }>(sql`
    SELECT DISTINCT ON (split_part(locked, '.', 1)) locked FROM (
      SELECT unnest(ARRAY[locked_url, locked_secret]) FROM webhook
      UNION ALL SELECT secret FROM integration WHERE revoked_at IS NULL
      UNION ALL SELECT (to_json(g) ->> 'provider')::json ->> 'locked' FROM "group" g
    ) AS secrets (locked) WHERE locked IS NOT NULL`);
  return rows.map(({ locked }) => locked);
}
