/** A project outside the checkout that has installed the package. */
import { execFile } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import type { OwnReceipt } from "../../lib/evidence/compatibility.ts";

export const CHECKOUT = fileURLToPath(new URL(".", import.meta.resolve("turnkeeper/package.json")));

// The caller's own server, stores and models must play no part, and neither must the npm that started us.
const FOREIGN = /^(TURNKEEPER_|DISCORD_|PG|DATABASE_URL$|REDIS_URL$|NODE_PATH$|npm_config_local_prefix$)|_API_KEY$/;
export const ENV = Object.fromEntries(Object.entries(process.env).filter(([name]) => !FOREIGN.test(name)));

const SQLITE = "node_modules/better-sqlite3";
const ADDON = `${SQLITE}/build/Release/better_sqlite3.node`;

export const runIn = (cwd: string, command: string, ...args: string[]): Promise<string> =>
  new Promise((resolve, reject) =>
    execFile(command, args, { cwd, env: ENV, timeout: 600_000 }, (error, stdout) =>
      error ? reject(new Error(`${error.message}${stdout}`)) : resolve(stdout),
    ),
  );

export const versionIn = (folder: string): string =>
  z.object({ version: z.string() }).parse(JSON.parse(readFileSync(join(folder, "package.json"), "utf8"))).version;

/** Gives the tarball's path. `folder` must be empty. */
export async function pack(folder: string): Promise<string> {
  await runIn(CHECKOUT, "npm", "pack", "--ignore-scripts", "--pack-destination", folder);
  const [name] = readdirSync(folder);
  if (!name) throw new Error("npm pack made no tarball");
  return join(folder, name);
}

/** `source` is a tarball or a git URL. */
export async function install(project: string, source: string, compile: boolean): Promise<OwnReceipt["sqliteAddon"]> {
  mkdirSync(project);
  const manifest = { name: "consumer", private: true, type: "module", allowScripts: { "better-sqlite3": true } };
  // Compiling SQLite takes minutes where it has no ready binary, so the checkout's version and build are used.
  const reuse = !compile && existsSync(join(CHECKOUT, ADDON));
  const overrides = reuse ? { "better-sqlite3": versionIn(join(CHECKOUT, SQLITE)) } : {};
  writeFileSync(join(project, "package.json"), JSON.stringify({ ...manifest, overrides }));
  const flags = ["--no-audit", "--no-fund", "--prefer-offline", "--omit-lockfile-registry-resolved"];
  await runIn(project, "npm", "install", ...flags, ...(reuse ? ["--ignore-scripts"] : []), source);
  if (!reuse) return "installed";
  mkdirSync(dirname(join(project, ADDON)), { recursive: true });
  copyFileSync(join(CHECKOUT, ADDON), join(project, ADDON));
  return "reused";
}
