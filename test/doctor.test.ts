import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Redis } from "ioredis";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { startPostgres } from "../infra/postgres.ts";
import { startStores } from "../infra/stores.ts";
import { cli, envOf } from "./support/cli.ts";
import { startProvider } from "./support/provider.ts";
import { CLI, eventually, startCluster } from "./support/server.ts";

const LIMITED = "READ/ADJUDICATE PASS, WRITE LIMITATION";
const folder = mkdtempSync(join(tmpdir(), "turnkeeper-test-"));
afterAll(() => rmSync(folder, { recursive: true }));

async function newCluster(env = {}) {
  const cluster = await startCluster(env);
  onTestFinished(() => cluster.stop());
  return cluster;
}

async function doctor(api) {
  const report = await cli(envOf(api), "doctor");
  return { ...report, codes: report.findings.map(({ code }) => code) };
}

const campaignsIn = async ({ sql }) => (await sql.query("SELECT 1 FROM campaign")).rowCount;

test("a sound server is a FULL PASS, and its provider is called once", async () => {
  const provider = await startProvider();
  onTestFinished(() => provider.stop());
  const cluster = await newCluster(provider.env());
  const server = await cluster.start("serve");
  provider.respond(() => "OK");
  const report = await doctor(server);
  expect(report).toMatchObject({ exit: 0, classification: "FULL PASS", findings: [], provider: { status: "ANSWERS" } });
  expect(new Set(Object.values(report.checks))).toEqual(new Set(["PASS"]));
  expect(provider.requests).toHaveLength(1);
  expect(await campaignsIn(cluster)).toBe(0);

  provider.respond(() => ({ status: 401 }));
  expect(await doctor(server)).toMatchObject({ classification: "FULL PASS", codes: ["provider_credential"] });
  provider.respond(() => ({ hang: true }));
  expect(await doctor(server)).toMatchObject({ provider: { status: "FAILS" }, codes: ["provider_outage"] });
  expect(await doctor(server.as("tk_wrong"))).toMatchObject({ exit: 1, codes: ["server_failed"] });
});

test("with no worker nothing commits, and the campaign is removed even after Ctrl-C", async () => {
  const cluster = await newCluster();
  const api = await cluster.start("api");
  expect(await doctor(api)).toMatchObject({
    exit: 1,
    classification: LIMITED,
    codes: ["no_worker", "commit_failed"],
    checks: { create: "PASS", commit: "FAIL", export: "SKIPPED", remove: "PASS" },
    provider: { status: "NOT_SET_UP" },
  });
  expect(await campaignsIn(cluster)).toBe(0);

  const child = spawn(process.execPath, [CLI, "doctor"], { env: { ...process.env, ...envOf(api) } });
  const output = text(child.stdout);
  await eventually(async () => expect(await campaignsIn(cluster)).toBe(1));
  child.kill("SIGINT");
  expect(JSON.parse(await output).checks.remove).toBe("PASS");
  expect(await campaignsIn(cluster)).toBe(0);
});

test("a read-only database is a write limitation", async () => {
  const cluster = await newCluster();
  const server = await cluster.start("serve");
  const name = new URL(cluster.databaseUrl).pathname.slice(1);
  await cluster.sql.query(`ALTER DATABASE ${name} SET default_transaction_read_only = on`);
  await cluster.sql.query(
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = $1 AND pid <> pg_backend_pid()",
    [name],
  );
  expect(await doctor(server)).toMatchObject({
    classification: LIMITED,
    codes: ["database_read_only", "create_failed"],
  });
});

test("unsafe settings are named, and so are stores that have stopped", async () => {
  // Stores of its own, since these settings are the whole server's.
  const unsafe = { fsync: "off", synchronous_commit: "off", full_page_writes: "off" };
  const postgres = await startPostgres(join(folder, "postgres"), () => {}, unsafe);
  const stores = await startStores({ dataDir: join(folder, "stores"), databaseUrl: postgres.url, say: () => {} });
  let stopped;
  const stop = () => (stopped ??= Promise.all([stores.stop(), postgres.stop()]));
  onTestFinished(stop);
  const redis = new Redis(stores.redisUrl);
  await redis.config("SET", "maxmemory-policy", "allkeys-lru").finally(() => redis.disconnect());
  const cluster = await newCluster({ DATABASE_URL: stores.databaseUrl, REDIS_URL: stores.redisUrl });
  const server = await cluster.start("serve");
  expect((await doctor(server)).codes).toEqual([
    "fsync_off",
    "synchronous_commit_off",
    "full_page_writes_off",
    "redis_eviction",
  ]);
  await stop();
  expect(await doctor(server)).toMatchObject({
    classification: "SKILL-ONLY PASS",
    codes: ["postgres_down", "redis_down"],
  });
});

test("a server that is frozen or gone leaves the Skill, and the answer comes in seconds", async () => {
  const api = await (await newCluster()).start("api");
  const skillOnly = { exit: 1, classification: "SKILL-ONLY PASS", codes: ["server_failed"] };
  api.child.kill("SIGSTOP");
  const began = Date.now();
  expect(await doctor(api)).toMatchObject(skillOnly);
  expect(Date.now() - began).toBeLessThan(15_000);
  await api.stop("SIGKILL");
  expect(await doctor(api)).toMatchObject(skillOnly);
});

test("an installation whose Skill is missing or cut short is a FAIL", async () => {
  const [root, copy] = [join(import.meta.dirname, ".."), join(folder, "copy")];
  for (const name of ["dist/apps", "dist/lib", "package.json"])
    cpSync(join(root, name), join(copy, name), { recursive: true });
  symlinkSync(join(root, "node_modules"), join(copy, "node_modules"));
  async function run() {
    const child = spawn(process.execPath, ["dist/apps/cli/main.js", "doctor"], { cwd: copy, env: {} });
    const [output, [exit]] = await Promise.all([text(child.stdout), once(child, "exit")]);
    return { exit, ...JSON.parse(output) };
  }
  expect(await run()).toMatchObject({ exit: 1, classification: "FAIL", checks: { skill: "FAIL" } });
  mkdirSync(join(copy, "skills/turnkeeper"), { recursive: true });
  writeFileSync(join(copy, "skills/turnkeeper/SKILL.md"), "---\nname: turnkeeper\n---\n# Turnkeeper");
  expect((await run()).classification).toBe("FAIL");
  cpSync(join(root, "skills"), join(copy, "skills"), { recursive: true });
  expect((await run()).classification).toBe("SKILL-ONLY PASS");
});
