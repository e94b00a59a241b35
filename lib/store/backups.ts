/** What a backup and a restore ask of a database, which may be empty or at any version's schema. */
import pg from "pg";
import * as z from "zod";

async function ask(url: string, statement: string): Promise<unknown[]> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  // A lost connection also fails the query that is waiting on it.
  client.on("error", () => {});
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

const Survey = z.object({ major: z.number(), isEmpty: z.boolean(), isOurs: z.boolean() });

export async function survey(url: string): Promise<z.infer<typeof Survey>> {
  const [row] = await ask(
    url,
    `SELECT current_setting('server_version_num')::int / 10000 AS major,
       NOT EXISTS (SELECT FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema')) AS "isEmpty",
       to_regclass('public.transaction_log') IS NOT NULL AS "isOurs"`,
  );
  return Survey.parse(row);
}

/**
 * The id names this database's keys in Redis. With a new one, a restored database neither meets the jobs and locks of
 * turns that it never had, nor takes those of an original that still runs. Gives the database's own vault key.
 */
export async function renewInstallation(url: string): Promise<string> {
  const [row] = await ask(url, "UPDATE installation SET id = DEFAULT RETURNING key");
  return z.object({ key: z.string() }).parse(row).key;
}

/** A secret for each key that webhooks, integrations and providers were locked with. The text before the dot names the key. */
export async function lockedSamples(url: string): Promise<string[]> {
  // A backup from 0.1.0 has no providers. It is not migrated here, since it may be restored to undo an upgrade.
  const hasOwners = (await ask(url, "SELECT WHERE to_regclass('public.owner') IS NOT NULL")).length > 0;
  const providers = hasOwners
    ? `UNION ALL SELECT provider::json ->> 'locked' FROM "group" WHERE provider IS NOT NULL`
    : "";
  const rows = await ask(
    url,
    `SELECT DISTINCT ON (split_part(locked, '.', 1)) locked
     FROM (SELECT unnest(ARRAY[locked_url, locked_secret]) FROM webhook UNION ALL SELECT secret FROM integration ${providers}) AS secrets (locked)`,
  );
  return rows.map((row) => z.object({ locked: z.string() }).parse(row).locked);
}
