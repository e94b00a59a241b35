import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { accountFor } from "./account.ts";
import { obtain } from "./obtain.ts";
import { postgresNeed } from "./postgres.ts";
import { endProcess } from "./processes.ts";
import { REDIS_NEED } from "./redis.ts";
import { succeeds } from "./run.ts";
import { runningStores, type StoreUrls, startStores } from "./stores.ts";

const say = () => {};
const STORES = ["postgres", "redis"];

// mkdtemp's folder has mode 0700, so as root these tests also cover a folder that the stores' account cannot enter.
const makeFolder = () => mkdtempSync(join(tmpdir(), "tk-"));
const remove = (folder: string) => rmSync(folder, { recursive: true, force: true });

async function sql(url: string, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query({ text, rowMode: "array" }).finally(() => client.end())).rows.flat();
}

async function redis(url: string, command: string, ...args: string[]) {
  const client = new Redis(url, { retryStrategy: () => null });
  let refusal: Error | undefined;
  client.on("error", (error) => {
    refusal ??= error;
  });
  try {
    return await client.call(command, ...args);
  } catch (error) {
    throw refusal ?? error;
  } finally {
    client.disconnect();
  }
}

async function write({ databaseUrl, redisUrl }: StoreUrls, note: string) {
  await sql(databaseUrl, "CREATE TABLE IF NOT EXISTS notes (note text)");
  await sql(databaseUrl, `INSERT INTO notes VALUES ('${note}')`);
  await redis(redisUrl, "SET", "note", note);
}

async function expectKept({ databaseUrl, redisUrl }: StoreUrls, note: string) {
  expect(await sql(databaseUrl, "SELECT note FROM notes")).toContain(note);
  expect(await redis(redisUrl, "GET", "note")).toBe(note);
}

async function start(dataDir: string) {
  const stores = await startStores({ dataDir, say });
  onTestFinished(stores.stop);
  return stores;
}

const pidOf = (dataDir: string, store: string) =>
  Number.parseInt(readFileSync(join(dataDir, store, "process"), "utf8"), 10);

/** Starts the stores from the built launcher in another process, writes a note, and kills that process with -9. */
async function writeAndDie(dataDir: string, note: string) {
  const script = `
    const { startStores } = await import(process.argv[1]);
    await startStores({ dataDir: process.argv[2], say() {} });
    console.log("ready");
    process.stdin.resume();`;
  const launcher = new URL("../dist/infra/stores.js", import.meta.url).href;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script, launcher, dataDir], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  try {
    await Promise.race([once(child.stdout, "data"), exited]);
    const stores = await runningStores(dataDir);
    if (!stores) throw new Error("The other process did not start its stores.");
    await write(stores, note);
  } finally {
    child.kill("SIGKILL");
    await exited;
  }
}

// Where containers are the only way to get the stores, there are no processes to look at or kill.
const account = await accountFor("");
const needs = [postgresNeed(), REDIS_NEED];
const hasPrograms = await succeeds(
  Promise.all(needs.map((need) => obtain(need, { account, containerWillDo: false, say }))),
);

describe.runIf(hasPrograms).each([
  { on: "a socket", name: "a b,'é%" },
  { on: "loopback, when the path is too long for a socket", name: "long ".repeat(24).trim() },
])("stores on $on", ({ name }) => {
  let parent: string;
  let dataDir: string;
  beforeAll(() => {
    parent = makeFolder();
    dataDir = join(parent, name);
  });
  afterAll(() => remove(parent));

  test("are private and durable, and keep their data when stopped and started", async () => {
    const stores = await start(dataDir);
    const { databaseUrl, redisUrl } = stores;
    const wrongPassword = (url: string) => url.replace(/:\w+@/, ":wrong@");
    await expect(sql(wrongPassword(databaseUrl), "SELECT 1")).rejects.toThrow(/password authentication failed/);
    await expect(redis(redisUrl.replace(/:\w+@/, ""), "GET", "note")).rejects.toThrow(/NOAUTH/);

    const shown = async (setting: string) => (await sql(databaseUrl, `SHOW ${setting}`))[0];
    const configured = async (setting: string) => JSON.stringify(await redis(redisUrl, "CONFIG", "GET", setting));
    expect(await shown("fsync")).toBe("on");
    expect(await shown("synchronous_commit")).toBe("on");
    expect(await shown("server_encoding")).toBe("UTF8");
    expect(await shown("listen_addresses")).toBe(databaseUrl.includes("host=") ? "" : "127.0.0.1");
    expect(await configured("maxmemory-policy")).toContain('"noeviction"');
    if (redisUrl.includes("path=")) expect(await configured("port")).toContain('"0"');
    else expect(await configured("bind")).toContain('"127.0.0.1"');

    for (const store of STORES) {
      expect(statSync(join(dataDir, store, "password")).mode & 0o777).toBe(0o600);
      const pid = String(pidOf(dataDir, store));
      // Ctrl-C goes to a process group, and each store leads its own.
      if (existsSync("/bin/ps"))
        expect(execFileSync("/bin/ps", ["-o", "pgid=", "-p", pid]).toString().trim()).toBe(pid);
    }
    expect(statSync(join(dataDir, "running-stores")).mode & 0o777).toBe(0o600);
    expect(statSync(parent).mode & 0o777).toBe(0o700);

    await write(stores, "stopped");
    await stores.stop();
    expect(await runningStores(dataDir)).toBeUndefined();
    await expect(sql(databaseUrl, "SELECT 1")).rejects.toThrow(/ENOENT|ECONNREFUSED/);
    await expect(redis(redisUrl, "PING")).rejects.toThrow(/ENOENT|ECONNREFUSED/);
    await expectKept(await start(dataDir), "stopped");
  });

  test("come back after their server was killed and left them running", async () => {
    await writeAndDie(dataDir, "orphaned");
    expect(await runningStores(dataDir)).toBeUndefined();
    await expectKept(await start(dataDir), "orphaned");
  });
});

describe.runIf(hasPrograms)("a data folder", () => {
  let dataDir: string;
  beforeAll(() => {
    dataDir = makeFolder();
  });
  afterAll(() => remove(dataDir));

  test("goes to one of two servers that start at once, and the other does it no harm", async () => {
    const outcomes = await Promise.allSettled([start(dataDir), start(dataDir)]);
    const refusals = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? [outcome.reason.message] : []));
    expect(refusals).toEqual([expect.stringContaining(`(process ${process.pid}) is already using ${dataDir}`)]);
    const { databaseUrl = "", redisUrl = "" } = (await runningStores(dataDir)) ?? {};
    expect(databaseUrl).toMatch(/^postgres:/);
    expect(await sql(databaseUrl, "SELECT 1")).toEqual([1]);
    expect(await redis(redisUrl, "PING")).toBe("PONG");
  });

  test("comes back after everything was killed, and spares a stranger that now has an old pid", async () => {
    await writeAndDie(dataDir, "killed");
    const stranger = spawn("sleep", ["120"], account);
    onTestFinished(() => void stranger.kill());
    for (const store of STORES) await endProcess(pidOf(dataDir, store), "SIGKILL");
    for (const name of ["postgres/process", "redis/process", "postgres/home/data/postmaster.pid"]) {
      const file = join(dataDir, name);
      writeFileSync(file, readFileSync(file, "utf8").replace(/^\d+/, String(stranger.pid)));
    }
    await expectKept(await start(dataDir), "killed");
    expect([stranger.exitCode, stranger.signalCode]).toEqual([null, null]);
  });

  test("has its stores started again when they crash under a live server", async () => {
    const stores = await start(dataDir);
    await write(stores, "crashed");
    for (const store of STORES) await endProcess(pidOf(dataDir, store), "SIGKILL");
    await vi.waitFor(() => expectKept(stores, "crashed"), { timeout: 45_000, interval: 100 });
  });

  test("holds only the store whose URL was not given, and outlives damage to Redis's files", async () => {
    const options = { dataDir: join(dataDir, "half"), databaseUrl: "postgres://given", say };
    const first = await startStores(options);
    await first.stop();
    expect(first.databaseUrl).toBe("postgres://given");
    expect(existsSync(join(options.dataDir, "postgres"))).toBe(false);

    const home = join(options.dataDir, "redis/home");
    const saved = ["appendonlydir/appendonly.aof.1.incr.aof", "appendonly.aof"].map((name) => join(home, name));
    writeFileSync(saved.find(existsSync) ?? "", "not a command\r\n");
    const said: string[] = [];
    const second = await startStores({ ...options, say: (line) => said.push(line) });
    onTestFinished(second.stop);
    expect(await redis(second.redisUrl, "PING")).toBe("PONG");
    expect(said[0]).toContain("starts empty");
  });
});
