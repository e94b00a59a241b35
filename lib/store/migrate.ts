import { fileURLToPath } from "node:url";
import { sql } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { migrate } from "drizzle-orm/node-postgres/migrator";
import { installation } from "../../db/schema/index.ts";
import { hashText } from "../campaign/hash.ts";
import { withConnection } from "./database.ts";

// Found by the package's own name, so it is the same folder from the source and from the build.
const MIGRATIONS = fileURLToPath(new URL("db/migrations", import.meta.resolve("turnkeeper/package.json")));

/** Brings the schema up to date, once however many processes start together. Gives this database's name in Redis, and its key. */
export function prepareDatabase(url: string): Promise<{ prefix: string; key: string }> {
  return withConnection(url, async (db) => {
    await db.execute(sql`SELECT pg_advisory_lock(hashtext('turnkeeper migrations'))`);
    await migrate(db, { migrationsFolder: MIGRATIONS });
    const known = Math.max(
      ...readMigrationFiles({ migrationsFolder: MIGRATIONS }).map(({ folderMillis }) => folderMillis),
    );
    const later = await db.execute(sql`SELECT FROM drizzle.__drizzle_migrations WHERE created_at > ${known}`);
    if (later.rowCount)
      throw new Error(
        "This database has been migrated by a newer Turnkeeper. Run that version, or restore a backup from before it.",
      );
    const [row] = await db
      .select({ id: sql<string>`${installation.id} || current_database()`, key: installation.key })
      .from(installation);
    if (!row) throw new Error("The installation table is empty, so this database was not restored whole.");
    return { prefix: `tk-${hashText(row.id).slice(0, 8)}`, key: row.key };
  });
}
