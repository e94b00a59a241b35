import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { runningStores } from "../infra/stores.ts";
import { newSecret } from "../lib/store/tokens.ts";

export const CLI = join(import.meta.dirname, "../apps/cli/main.js");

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
): Promise<void> {
  const child = spawn(process.execPath, [...process.execArgv, ...args], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  try {
    for await (const line of createInterface(child.stdout)) {
      const url = line.match(/listening on (\S+)/)?.[1];
      if (url && child.pid) return await use({ url, pid: child.pid });
    }
    throw new Error(`${args[0]} did not start`);
  } finally {
    child.kill();
    await exited;
  }
}

/** Lends the product as `npm start` runs it: one process with default settings, on stores of its own. */
export async function withServer(use: (server: Server) => Promise<void>, env: NodeJS.ProcessEnv = {}): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "turnkeeper-bench-"));
  const token = newSecret();
  await withListener(
    [CLI, "serve", "--port", "0", "--data-dir", folder],
    { ...env, TURNKEEPER_OPERATOR_TOKEN: token },
    (listener) => use({ ...listener, token, folder }),
  ).finally(() => rm(folder, { recursive: true, force: true }));
}

/** Lends the peer, on the server's own Postgres. */
export async function withPeer({ folder }: Server, use: (peer: Listener) => Promise<void>): Promise<void> {
  const DATABASE_URL = process.env.DATABASE_URL ?? (await runningStores(folder))?.databaseUrl;
  await withListener([join(import.meta.dirname, "../../bench/peer/dist/peer.js")], { DATABASE_URL }, use);
}
