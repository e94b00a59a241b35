import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { newSecret } from "../lib/store/tokens.ts";

export interface Server {
  url: string;
  token: string;
}

/** Lends the product as `npm start` runs it: one process with default settings, on stores of its own. */
export async function withServer(use: (server: Server) => Promise<void>): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "turnkeeper-bench-"));
  const token = newSecret();
  const main = join(import.meta.dirname, "../apps/cli/main.js");
  const child = spawn(process.execPath, [...process.execArgv, main, "serve", "--port", "0", "--data-dir", folder], {
    env: { ...process.env, TURNKEEPER_OPERATOR_TOKEN: token },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  try {
    for await (const line of createInterface(child.stdout)) {
      const url = line.match(/listening on (\S+)/)?.[1];
      if (url) return await use({ url, token });
    }
    throw new Error("the server did not start");
  } finally {
    child.kill();
    await exited;
    await rm(folder, { recursive: true, force: true });
  }
}
