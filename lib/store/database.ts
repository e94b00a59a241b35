import { drizzle, type NodePgQueryResultHKT } from "drizzle-orm/node-postgres";
import type { PgDatabase } from "drizzle-orm/pg-core";
import pg from "pg";
import { hashText } from "../campaign/hash.ts";
import { rootCause } from "../flow/cause.ts";
import { dropWhenHalfOpen } from "./half-open.ts";

/** Drizzle, on the pool or inside a transaction. */
export type Queries = PgDatabase<NodePgQueryResultHKT>;

export interface Statement {
  name: string;
  text: string;
}

export interface Database {
  queries: Queries;
  /** Runs one of the prepared statements on a turn's way. They have a pool to themselves, which no long read can fill. */
  run<R extends pg.QueryResultRow>(statement: Statement, values: unknown[]): Promise<R[]>;
  ping(): Promise<unknown>;
  close(): Promise<void>;
}

// A prepared plan made while a table was small must still be right when it is large, so only index lookups are
// left to choose from.
const INDEXES_ONLY = ["seqscan", "bitmapscan", "hashjoin", "mergejoin"].map((plan) => `SET enable_${plan} = off`);
const TURN_SETTINGS = [...INDEXES_ONLY, "SET plan_cache_mode = force_generic_plan", "SET statement_timeout = '10s'"];

// Counters are bigints that stay far below 2^53.
pg.types.setTypeParser(pg.types.builtins.INT8, Number);

function openPool(url: string, settings: string[], options: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: 3000,
    keepAlive: true,
    async onConnect(client) {
      await dropWhenHalfOpen(client, url);
      await client.query(["SET jit = off", ...settings].join("; "));
    },
    ...options,
  });
  // A lost connection fails the query that is using it, or is dropped from the pool. Unheard, it ends the process.
  const lent = new WeakSet<pg.PoolClient>();
  pool.on("acquire", (client) => lent.add(client));
  pool.on("release", (_, client) => lent.delete(client));
  pool.on("connect", (client) =>
    client.on("error", (error) => {
      if (!lent.has(client)) return;
      // Drizzle never gives back a connection whose BEGIN failed, and the pool would run dry.
      const { release } = client;
      client.release = () => {};
      release(error);
    }),
  );
  pool.on("error", () => {});
  return pool;
}

export function openDatabase(url: string): Database {
  const general = openPool(url, [], { max: 8 });
  const turns = openPool(url, TURN_SETTINGS, { max: 6, query_timeout: 12_000, idleTimeoutMillis: 300_000 });
  return {
    queries: drizzle(general),
    run: async ({ name, text }, values) => (await turns.query({ name, text, values })).rows,
    ping: () => turns.query("SELECT 1"),
    close: async () => void (await Promise.all([general.end(), turns.end()])),
  };
}

/** One connection, for work that comes before a server or needs none. */
export async function withConnection<T>(url: string, work: (db: Queries) => Promise<T>): Promise<T> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  // A lost connection also fails the query that is waiting on it.
  client.on("error", () => {});
  await client.connect();
  try {
    await dropWhenHalfOpen(client, url);
    return await work(drizzle(client));
  } finally {
    await client.end();
  }
}

/** Everything read inside sees the database at one instant, while play goes on. */
export const inSnapshot = <T>(db: Queries, read: (snapshot: Queries) => Promise<T>): Promise<T> =>
  db.transaction(read, { isolationLevel: "repeatable read", accessMode: "read only" });

export function sqlState(error: unknown): string | undefined {
  const cause = rootCause(error);
  return cause instanceof pg.DatabaseError ? cause.code : undefined;
}

/** True when a store could not be reached or could not cope, so the same request may work later. */
export function isOutage(error: unknown): boolean {
  const state = sqlState(error);
  if (state) return /^(08|53|57|58)/.test(state);
  const cause = rootCause(error);
  if (cause instanceof AggregateError) return cause.errors.some(isOutage);
  if (!(cause instanceof Error)) return false;
  if ("syscall" in cause) return ["connect", "read", "write", "getaddrinfo"].includes(String(cause.syscall));
  return /connection|timeout|timed out|isn't writeable/i.test(cause.message);
}

/** An id as an index key: with no control character, and short enough for a B-tree. */
export function keyOf(id: string): string {
  const key = JSON.stringify(id);
  return key.length <= 600 ? key : hashText(id);
}

/** For the log. An id that was too long to be its own key is given as that key. */
export const idOfKey = (key: string): string => (key.startsWith('"') ? JSON.parse(key) : key);
