import { sql } from "drizzle-orm";
import * as z from "zod";
import type { Queries } from "./database.ts";

const Configuration = z.object({
  version: z.string(),
  fsync: z.string(),
  synchronous_commit: z.string(),
  full_page_writes: z.string(),
  read_only: z.string(),
});

/** As this server's own connections have it, since a role or a URL can override the file. */
export async function readConfiguration(db: Queries): Promise<z.infer<typeof Configuration>> {
  const { rows } = await db.execute(sql`
    SELECT split_part(current_setting('server_version'), ' ', 1) AS version, current_setting('fsync') AS fsync,
      current_setting('synchronous_commit') AS synchronous_commit,
      current_setting('full_page_writes') AS full_page_writes, current_setting('transaction_read_only') AS read_only`);
  return Configuration.parse(rows[0]);
}
