/** Gives a server its PostgreSQL and Redis: those that it was told of, or private ones under its data folder. */
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { readIfThere, writePrivate } from "./files.ts";
import { takeLock } from "./lock.ts";
import { startPostgres } from "./postgres.ts";
import { livePid, nameProcess } from "./processes.ts";
import { startRedis } from "./redis.ts";
import type { Say, Store } from "./store.ts";

export interface StoreUrls {
  databaseUrl: string;
  redisUrl: string;
}

/** Three lines: the process that runs the stores, and their two URLs. */
const RUNNING = "running-stores";

const given = (url: string): Store => ({ url, stop: async () => {} });

const postgresIn = (folder: string) => join(folder, "postgres");

function claimFolder(folder: string): Promise<() => void> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return takeLock(
    join(folder, "lock"),
    1000,
    (pid) => `Another server (process ${pid}) is already using ${folder}. Stop it, or choose another --data-dir.`,
  );
}

export async function startStores(options: {
  dataDir: string;
  databaseUrl?: string;
  redisUrl?: string;
  say: Say;
}): Promise<StoreUrls & { stop(): Promise<void> }> {
  const { databaseUrl, redisUrl, say } = options;
  if (databaseUrl && redisUrl) return { databaseUrl, redisUrl, stop: async () => {} };

  const folder = resolve(options.dataDir);
  const release = await claimFolder(folder);
  const starts = await Promise.allSettled([
    databaseUrl ? given(databaseUrl) : startPostgres(postgresIn(folder), say),
    redisUrl ? given(redisUrl) : startRedis(join(folder, "redis"), say),
  ]);

  async function stopAll() {
    rmSync(join(folder, RUNNING), { force: true });
    const stops = await Promise.allSettled(starts.map((start) => start.status === "fulfilled" && start.value.stop()));
    release();
    for (const outcome of stops) if (outcome.status === "rejected") throw outcome.reason;
  }
  // Once only: by a second call, the folder may be another server's.
  let stopped: Promise<void> | undefined;
  const stop = () => {
    stopped ??= stopAll();
    return stopped;
  };

  try {
    const urls = { databaseUrl: urlOf(starts[0]), redisUrl: urlOf(starts[1]) };
    writePrivate(join(folder, RUNNING), [nameProcess(process.pid, folder), urls.databaseUrl, urls.redisUrl].join("\n"));
    return { ...urls, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

function urlOf(start: PromiseSettledResult<Store>): string {
  if (start.status === "rejected") throw start.reason;
  return start.value.url;
}

/** The stores of the server that is running on this data folder, if one is. */
export async function runningStores(dataDir: string): Promise<StoreUrls | undefined> {
  const [owner, databaseUrl, redisUrl] = readIfThere(join(dataDir, RUNNING))?.split("\n") ?? [];
  return databaseUrl && redisUrl && livePid(owner, dataDir) ? { databaseUrl, redisUrl } : undefined;
}

export const hasPrivateDatabase = (dataDir: string): boolean => existsSync(postgresIn(dataDir));

/** Runs a data folder's PostgreSQL, with no server, for as long as `work` takes. */
export async function withPrivateDatabase<T>(dataDir: string, say: Say, work: (url: string) => Promise<T>): Promise<T> {
  const folder = resolve(dataDir);
  const release = await claimFolder(folder);
  try {
    const { url, stop } = await startPostgres(postgresIn(folder), say);
    return await work(url).finally(stop);
  } finally {
    release();
  }
}
