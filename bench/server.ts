import { spawn } from "node:child_process";
import { once } from "node:events";
import { type FileHandle, mkdtemp, open, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { runningStores } from "../infra/stores.ts";
import { newSecret } from "../lib/store/tokens.ts";

export const CLI = join(import.meta.dirname, "../apps/cli/main.js");

/** Or the developer's own database would be filled, and the oracle's thousands of turns would go to their model. */
const UNSET = { DATABASE_URL: "", REDIS_URL: "", TURNKEEPER_MODEL: "", TURNKEEPER_TEAMS_CONFIG: "" };

export interface Listener {
  url: string;
  pid: number;
}

export interface Server extends Listener {
  token: string;
  folder: string;
}

async function withListener(
  args: string[],
  env: NodeJS.ProcessEnv,
  use: (listener: Listener) => Promise<void>,
  log?: FileHandle,
): Promise<void> {
  const child = spawn(process.execPath, [...process.execArgv, ...args], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", log?.fd ?? "inherit"],
  });
  const exited = once(child, "exit");
  try {
    for await (const line of child.stdout ? createInterface(child.stdout) : []) {
      const url = line.match(/listening on (\S+)/)?.[1];
      if (url && child.pid) return await use({ url, pid: child.pid });
    }
    throw new Error(`${args[0]} did not start`);
  } finally {
    child.kill();
    await exited;
  }
}

/** Lends the product as `npm start` runs it: one process, on stores of its own, logging to a file. Requests are counted, but never refused. */
export async function withServer(use: (server: Server) => Promise<void>, env: NodeJS.ProcessEnv = {}): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "turnkeeper-bench-"));
  const token = newSecret();
  const logFile = join(folder, "log");
  const log = await open(logFile, "w");
  try {
    await withListener(
      [CLI, "serve", "--port", "0", "--data-dir", folder],
      { ...UNSET, ...env, TURNKEEPER_OPERATOR_TOKEN: token, TURNKEEPER_MAX_REQUESTS: "1000000000" },
      (listener) => use({ ...listener, token, folder }),
      log,
    );
  } finally {
    await log.close();
    const troubles = (await readFile(logFile, "utf8")).match(/^(?!\{"level":30).+$/gm) ?? [];
    for (const line of troubles.slice(0, 20)) console.error(line);
    await rm(folder, { recursive: true, force: true });
  }
}

export const databaseOf = async ({ folder }: Server): Promise<string | undefined> =>
  (await runningStores(folder))?.databaseUrl;

/** Lends the peer, on the server's own Postgres. */
export async function withPeer(server: Server, use: (peer: Listener) => Promise<void>): Promise<void> {
  const DATABASE_URL = await databaseOf(server);
  await withListener([join(import.meta.dirname, "../../bench/peer/dist/peer.js")], { DATABASE_URL }, use);
}
