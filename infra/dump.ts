/** Runs pg_dump and pg_restore. A backup is their custom archive and nothing else, so it opens without Turnkeeper. */
import type { SpawnOptions } from "node:child_process";
import { createReadStream, statSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { text } from "node:stream/consumers";
import pg from "pg";
import type { Program } from "./programs.ts";
import { messageOf, run } from "./run.ts";

/** An empty address: all of it comes from the environment, so that no password is on a command line. */
const CONNECT = ["--dbname=postgresql://", "--no-password"];
const MAGIC = "PGDMP";
const TLS = ["sslmode", "sslrootcert", "sslcert", "sslkey"];

/** Spells the URL out as our own driver reads it. libpq refuses some URLs that it takes, and obeys more variables. */
function connectionTo(url: string): Pick<SpawnOptions, "cwd" | "env"> {
  const { host, port, user, password, database } = new pg.Client(url);
  const query = new URLSearchParams(url.split("?")[1]);
  const env: NodeJS.ProcessEnv = {
    PGPORT: String(port),
    PGUSER: user,
    // Whatever its type says, the driver gives null for no password, and a child would be handed "null".
    PGPASSWORD: password ?? undefined,
    PGPASSFILE: process.env.PGPASSFILE,
    PGDATABASE: database,
  };
  for (const name of TLS) {
    const variable = `PG${name.toUpperCase()}`;
    env[variable] = query.get(name) ?? process.env[variable];
  }
  if (env.PGSSLMODE === "no-verify" || /^(true|1)$/.test(query.get("ssl") ?? "")) env.PGSSLMODE = "require";
  // libpq would take a socket's folder with a comma in its path for a list of hosts.
  return /^\/.*,/.test(host) && process.platform === "linux"
    ? { cwd: host, env: { ...env, PGHOST: "/proc/self/cwd" } }
    : { env: { ...env, PGHOST: host } };
}

/** With no time limit, since a database can be of any size. In English, since some of its errors are told apart. */
function runTool(tool: Program, args: string[], signal: AbortSignal, url?: string): Promise<string> {
  const { cwd, env } = url ? connectionTo(url) : {};
  const own = { HOME: process.env.HOME, LC_ALL: "C", LD_LIBRARY_PATH: tool.libraries, PGCONNECT_TIMEOUT: "10" };
  return run(tool.file, url ? [...CONNECT, ...args] : args, { cwd, env: { ...own, ...env }, signal, timeout: 0 });
}

/** Writes one snapshot of the database, and syncs it. Commits go on meanwhile. `file` is absolute, and new. */
export async function dump(pgDump: Program, url: string, file: string, signal: AbortSignal): Promise<void> {
  writeFileSync(file, "", { mode: 0o600, flag: "wx" });
  await runTool(pgDump, ["--format=custom", `--file=${file}`], signal, url);
}

/** A first look, which needs no program and so can come before a database is made. */
export async function requireArchive(file: string): Promise<void> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`there is no file at ${file}`);
  if ((await text(createReadStream(file, { end: MAGIC.length - 1 }))) !== MAGIC)
    throw new Error(`${file} is not a backup. If it is a campaign's package, use \`turnkeeper import\``);
}

/** Reads the archive to its end, and throws unless it is a whole dump of a Turnkeeper database. */
export async function checkDump(pgRestore: Program, file: string, signal: AbortSignal): Promise<void> {
  const read = (flag: string) =>
    runTool(pgRestore, [flag, file], signal).catch((error) => {
      signal.throwIfAborted();
      const said = messageOf(error).replace(/^.*?pg_restore: error: /s, "");
      throw new Error(
        said.startsWith("unsupported version")
          ? `${file} was made by a pg_dump newer than pg_restore ${pgRestore.version}: restore it into a PostgreSQL as new as that`
          : `${file} is cut short or damaged (${said})`,
      );
    });
  const contents = await read("--list");
  if (!["installation", "transaction_log"].every((table) => contents.includes(` TABLE DATA public ${table} `)))
    throw new Error(`${file} is a PostgreSQL dump, but not of a Turnkeeper database`);
  await read(`--file=${devNull}`);
}

/** In one transaction. Everything comes to belong to the URL's user, since the old server's roles may not exist here. */
export async function load(pgRestore: Program, url: string, file: string, signal: AbortSignal): Promise<void> {
  const flags = ["--single-transaction", "--no-owner", "--no-privileges", "--no-tablespaces", "--no-comments"];
  await runTool(pgRestore, [...flags, file], signal, url);
}
