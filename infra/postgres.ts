/** A private PostgreSQL. */
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import pg from "pg";
import { accountFor, Home } from "./account.ts";
import { type Address, chooseAddress } from "./address.ts";
import { livesInContainer, POSTGRES_IMAGE, startContainer } from "./containers.ts";
import { keepRunning, stopRecorded } from "./daemon.ts";
import { keptPassword, readIfThere, writePrivate } from "./files.ts";
import { obtain } from "./obtain.ts";
import type { Need, Program } from "./programs.ts";
import { run } from "./run.ts";
import type { Say, Store } from "./store.ts";

const NAME = "turnkeeper";
const SOCKET_PORT = 5432;
const SOCKET = `.s.PGSQL.${SOCKET_PORT}`;
/** A fast shutdown, which does not wait for clients to leave. */
const STOP = "SIGINT";
const INITDB = ["--encoding=UTF8", "--locale=C"];

const SETTINGS = {
  fsync: "on",
  synchronous_commit: "on",
  max_connections: 200,
  shared_buffers: "256MB",
  // Each checkpoint makes the next write to every page log all of it, so have few of them.
  max_wal_size: "2GB",
  checkpoint_timeout: "15min",
  // Compiling takes longer than any of our statements.
  jit: "off",
};

const asArguments = (settings: Record<string, string | number>) =>
  Object.entries(settings).flatMap(([name, value]) => ["-c", `${name}=${value}`]);

/** Data that exists can be opened only by the major version that made it. */
export function postgresNeed(major?: string): Need {
  const brews = ["/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew"];
  return {
    title: major ? `PostgreSQL ${major} (the version that made this data folder)` : "PostgreSQL 15 or later",
    variable: "DATABASE_URL",
    programs: ["postgres"],
    companions: ["initdb"],
    accepts: (found) => (major ? found === Number(major) : found >= 15),
    places: [
      "/usr/lib/postgresql/*/bin",
      "/usr/pgsql-*/bin",
      "/usr/local/pgsql/bin",
      ...brews.map((brew) => `${brew}/opt/postgresql*/bin`),
      "/Applications/Postgres.app/Contents/Versions/*/bin",
    ],
    copyName: `postgresql${major ?? ""}`,
    apt: {
      prefix: "postgresql-",
      pattern: new RegExp(`^postgresql-${major ?? "(1[5-9]|[2-9]\\d)"}$`),
      install: major ? `postgresql-${major}` : "postgresql",
    },
    conda: major ? `postgresql=${major}` : "postgresql>=15",
    brew: `postgresql@${major ?? 17}`,
    dnf: `postgresql${major ?? ""}-server`,
  };
}

export async function startPostgres(folder: string, say: Say, overrides: Record<string, string> = {}): Promise<Store> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  await stopRecorded(folder, STOP);
  const password = keptPassword(folder);
  const path = join(folder, "home");
  const major = readIfThere(join(path, "data/PG_VERSION"));
  const account = await accountFor(path);
  const program = livesInContainer(folder)
    ? "container"
    : await obtain(postgresNeed(major), { account, containerWillDo: !major, say });
  if (program === "container") return inContainer(folder, password, say, overrides);

  const home = await Home.make(path, account);
  if (!existsSync(join(path, "data"))) await initialise(home, program, password);
  const address = await chooseAddress(folder, join(path, SOCKET));
  const listening =
    "path" in address
      ? { listen_addresses: "", port: SOCKET_PORT, unix_socket_directories: `"${home.inside.replaceAll('"', '""')}"` }
      : { listen_addresses: address.host, port: address.port, unix_socket_directories: "" };
  const stop = await keepRunning(
    {
      title: "PostgreSQL",
      folder,
      home,
      program,
      args: ["-D", join(home.inside, "data"), ...asArguments({ ...SETTINGS, ...overrides, ...listening })],
      address,
      stopSignal: STOP,
      // PostgreSQL would take a zombie, or a stranger with the old pid, for its former self.
      staleFiles: [join(path, "data/postmaster.pid"), join(path, `${SOCKET}.lock`)],
      check: () => ensureDatabase(address, password),
      // The children of a killed server take a moment to notice, and PostgreSQL rightly waits for the last of them.
      mend: (log) => log.includes("pre-existing shared memory block"),
    },
    say,
  );
  say(`PostgreSQL ${program.version} is running in ${folder}`);
  return { url: urlOf(address, password, NAME), stop };
}

/** Makes the cluster under another name first, so that an interrupted first start leaves nothing half made. */
async function initialise(home: Home, program: Program, password: string): Promise<void> {
  for (const left of readdirSync(home.path).filter((name) => name.startsWith("draft-")))
    rmSync(join(home.path, left), { recursive: true, force: true, maxRetries: 5 });
  const draft = `draft-${process.pid}`;
  const passwordFile = join(home.path, `${draft}.password`);
  writePrivate(passwordFile, password);
  try {
    await home.handOver(passwordFile);
    const inside = join(home.inside, draft);
    const args = [...INITDB, "-D", inside, "-U", NAME, "--auth=scram-sha-256", `--pwfile=${inside}.password`];
    const initdb = join(dirname(program.file), "initdb");
    await home.enter(program.libraries, "pipe", (options) => run(initdb, args, options));
    renameSync(join(home.path, draft), join(home.path, "data"));
  } finally {
    rmSync(passwordFile, { force: true });
  }
}

function inContainer(folder: string, password: string, say: Say, overrides: Record<string, string>): Promise<Store> {
  return startContainer(
    folder,
    {
      image: POSTGRES_IMAGE,
      port: 5432,
      dataPath: "/var/lib/postgresql/data",
      env: { POSTGRES_USER: NAME, POSTGRES_PASSWORD: password, POSTGRES_INITDB_ARGS: INITDB.join(" ") },
      command: ["postgres", ...asArguments({ ...SETTINGS, ...overrides })],
      url: (address) => urlOf(address, password, NAME),
      check: (address) => ensureDatabase(address, password),
    },
    say,
  );
}

function urlOf(address: Address, password: string, database: string): string {
  const start = `postgres://${NAME}:${password}@`;
  // The port and sslmode are spelled out so that PGPORT and PGSSLMODE, meant for some other server, do not apply.
  const end = `/${database}?sslmode=disable`;
  return "path" in address
    ? `${start}localhost:${SOCKET_PORT}${end}&host=${encodeURIComponent(dirname(address.path))}`
    : `${start}${address.host}:${address.port}${end}`;
}

async function ensureDatabase(address: Address, password: string): Promise<void> {
  const connectionString = urlOf(address, password, "postgres");
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: 5000 });
  // A lost connection also fails the query that is waiting on it.
  client.on("error", () => {});
  try {
    await client.connect();
    const { rowCount } = await client.query("SELECT FROM pg_database WHERE datname = $1", [NAME]);
    if (!rowCount) await client.query(`CREATE DATABASE ${NAME}`);
  } finally {
    await client.end();
  }
}
