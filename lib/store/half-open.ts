/**
 * A connection whose far end is gone can stay silent for good, and a time limit cannot tell that from a long
 * statement. So when an answer is late, Postgres is asked on a new connection whether anything is working on it.
 */
import { Socket } from "node:net";
import pg from "pg";

const SILENCE_MS = 2000;
const ASK_MS = 3000;

// A statement that has only just ended may have its answer on the way.
const AT_WORK = `
  SELECT FROM pg_stat_activity
  WHERE pid = $1 AND (state NOT LIKE 'idle%' OR state_change > now() - interval '1 second')`;

async function isAtWork(connectionString: string, pid: number): Promise<boolean> {
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: ASK_MS, query_timeout: ASK_MS });
  client.on("error", () => {});
  try {
    await client.connect();
    return (await client.query(AT_WORK, [pid])).rowCount === 1;
  } catch (error) {
    // A server with no room for the question may well be at work.
    return error instanceof pg.DatabaseError;
  } finally {
    void client.end();
  }
}

/** Breaks a new connection off, which fails its query as an outage, if it ever waits for an answer that is not coming. */
export async function dropWhenHalfOpen(client: pg.ClientBase, url: string): Promise<void> {
  const socket = client instanceof pg.Client && client.connection.stream;
  if (!(socket instanceof Socket)) return;
  let pid = 0;
  let answeredUpTo = socket.bytesWritten;
  client.on("drain", () => {
    answeredUpTo = socket.bytesWritten;
  });
  socket.setTimeout(SILENCE_MS).on("timeout", async () => {
    if (socket.bytesWritten === answeredUpTo) return;
    const heard = socket.bytesRead;
    const atWork = await isAtWork(url, pid);
    if (socket.bytesRead !== heard) return;
    if (atWork) socket.setTimeout(SILENCE_MS);
    else socket.destroy(new Error("The connection to Postgres has gone silent."));
  });
  const { rows } = await client.query<{ pid: number }>("SELECT pg_backend_pid() AS pid");
  pid = rows[0]?.pid ?? 0;
}
