import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { readSettings } from "../lib/server/settings.ts";
import { check, gated, ruling, scriptModel } from "./support/model.ts";
import { follow, NO_WAIT, newTable } from "./support/play.ts";
import { startProvider } from "./support/provider.ts";
import { startReceiver } from "./support/receiver.ts";
import { eventually, startCluster, withCluster } from "./support/server.ts";
import { withDatabase } from "./support/stores.ts";

let provider;
let receiver;
beforeAll(async () => {
  [provider, receiver] = [await startProvider(), await startReceiver()];
});
afterAll(() => Promise.all([provider.stop(), receiver.stop()]));

async function open(env = {}) {
  const cluster = await startCluster({
    ...provider.env(),
    TURNKEEPER_ALLOWED_HOSTS: `127.0.0.1:${receiver.port}`,
    ...env,
  });
  onTestFinished(() => cluster.stop());
  return cluster;
}

const declare = (table, turn_id, headers = {}) => table.post("/turns", { turn_id, declaration: "I climb." }, headers);
const reaches = (table, id, status) => eventually(async () => expect((await table.turn(id)).status).toBe(status));

test.each([
  ["TURNKEEPER_MAX_REQUESTS", "0"],
  ["TURNKEEPER_PROXIES", "true"],
  ["TURNKEEPER_RETENTION_DAYS", "a month"],
  ["TURNKEEPER_DRAIN_SECONDS", "20s"],
  ["TURNKEEPER_SECRET_KEY", "CANARY"],
  ["DATABASE_URL", "mysql://me:CANARY@db"],
])("a bad %s is named, and its value is not repeated", (name, value) => {
  expect(() => readSettings({ [name]: value })).toThrow(new RegExp(`^${name}: (?!.*CANARY)`));
});

test("every bad variable is named, with what it may be", () => {
  const bad = {
    TURNKEEPER_PROMPT_CHARS: ["100", "from 4000 to 64000"],
    TURNKEEPER_MAX_PACKAGE_BYTES: ["1 GB", "a whole number, 1 or more"],
    TURNKEEPER_PUBLIC_URL: ["https://table.example/tables?x=1", "must end after the host"],
    TURNKEEPER_EVIDENCE: ["mistyped.json", "no file at mistyped.json"],
    TURNKEEPER_TEAMS_CONFIG: ["mistyped.yaml", "no file at mistyped.yaml"],
  };
  const read = () =>
    readSettings(Object.fromEntries(Object.entries(bad).map(([name, [value]]) => [name, value])), { atStart: true });
  for (const [name, [, why]] of Object.entries(bad)) expect(read).toThrow(new RegExp(`${name}: [^;]*${why}`));
});

test("an export still works once the teams config has been moved away", async () => {
  const cluster = await open();
  const file = join(cluster.folder, "teams.json");
  writeFileSync(file, '{"configVersion": 2}');
  const table = await newTable(await cluster.start("serve", { TURNKEEPER_TEAMS_CONFIG: file }));
  rmSync(file);
  expect((await table.post("/exports", {}, { prefer: "wait=15" })).body).toHaveProperty("download_url");
});

test("a database that cannot be used stops the start, with its variable's name", () =>
  withCluster({}, async (cluster) => {
    const DATABASE_URL = withDatabase(cluster.databaseUrl, "mistyped");
    await expect(cluster.start("api", { DATABASE_URL })).rejects.toThrow(/"mistyped" does not exist.*DATABASE_URL/);
  }));

test("a server writes its last lines before it stops", () =>
  withCluster({}, async (cluster) => {
    const api = await cluster.start("api");
    const closed = once(api.child, "close");
    await api.get("/v1/me", { "x-request-id": "the-last" });
    expect(await api.stop("SIGINT")).toBe(0);
    await closed;
    expect(cluster.output()).toContain("the-last");
  }));

test("a process ends though whatever read its log has gone", async () => {
  const script = `
    const { makeLog } = await import(${JSON.stringify(new URL("../dist/lib/flow/log.js", import.meta.url))});
    const log = makeLog("info");
    process.stdin.resume().on("end", () => process.exit(log.info("Nobody reads this.")));`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script], {
    timeout: 20_000,
    killSignal: "SIGKILL",
  });
  child.stderr.destroy();
  child.stdin.end();
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("the log ties a request to its turn, and holds no story, secret, token or caller", async () => {
  const cluster = await open();
  const server = await cluster.start("serve");
  scriptModel(provider, { narrator: ["STORY is told."] });
  const table = await newTable(server, { seal: [{ sealed_id: "s", scope: "", payload: "CANARY of the deep" }] });
  const player = await table.as("player", { name: "STORY" });
  const played = await player.post("/turns", { turn_id: "t/1", declaration: "STORY" }, { "x-request-id": "proxy-7" });
  const refused = await table.play("t/2", { recap_append: "STORY" }, { expected_head: "STORY" });
  await table.get("/search?q=STORY");
  await table.get("/why/STORY");
  await server.get("/STORY", { "x-request-id": "no STORY here" });
  await player.post("/pause");
  expect(played.headers.get("x-request-id")).toBe("proxy-7");
  await server.stop();

  const output = cluster.output();
  const lines = output.split("\n").flatMap((line) => (line.startsWith("{") ? [JSON.parse(line)] : []));
  const about = (turn_id) => lines.filter((line) => line.turn_id === turn_id && line.campaign === table.id);
  expect(about("t/1")).toMatchObject([
    { msg: "turn", status: "COMMITTED" },
    { msg: "request", request_id: "proxy-7", route: "POST /v1/campaigns/{id}/turns", status: 200 },
  ]);
  expect(about("t/2")).toMatchObject([
    { msg: "turn", status: "REJECTED", code: "stale_head" },
    { request_id: refused.headers.get("x-request-id"), status: 409, code: "stale_head" },
  ]);
  expect(output).not.toMatch(new RegExp(`STORY|CANARY|${player.api.token}|${player.tokenId}|${server.token}`));
});

test("one scrape has the queue, and every process's commits, refusals, tokens and deliveries", async () => {
  const cluster = await open();
  const api = await cluster.start("api");
  async function read() {
    const { text, headers } = await api.get("/metrics");
    expect(headers.get("content-type")).toMatch(/^text\/plain; version=0.0.4/);
    expect(text).not.toContain(table.id);
    return (name, label = "") =>
      [...text.matchAll(new RegExp(`^turnkeeper_${name}(\\{.*\\})? (\\S+)$`, "gm"))]
        .filter(([, labels = ""]) => labels.includes(label))
        .reduce((sum, [, , value]) => sum + Number(value), 0);
  }
  scriptModel(provider);
  const table = await newTable(api);
  await table.post("/webhooks", { url: receiver.url });
  await table.play("1", {}, {}, NO_WAIT);
  await declare(table, "2", NO_WAIT);
  await cluster.sql.query("UPDATE inbox SET accepted_at = now() - interval '90 s'");
  const before = await read();
  expect([before("queue_depth"), before("worker_up")]).toEqual([2, 0]);
  expect(before("queue_age_seconds")).toBeGreaterThanOrEqual(90);

  await cluster.start("worker");
  await table.play("3", {}, { expected_head: "stale" });
  const { tokens } = await table.turn("2");
  await eventually(async () => {
    const sum = await read();
    expect({
      waiting: sum("queue_depth"),
      committed: sum("turns_total", "COMMITTED"),
      rejected: sum("turns_total", "REJECTED"),
      timed: sum("commit_seconds_count") >= 2 && sum("commit_seconds_sum") > 0,
      refusals: sum("refusals_total", "stale_head"),
      tokens: sum("model_tokens_total", 'payer="server"'),
      delivered: sum("deliveries_total", "delivered"),
    }).toEqual({ waiting: 0, committed: 2, rejected: 1, timed: true, refusals: 1, tokens, delivered: 2 });
  });
});

test("a worker answers health checks on a port of its own", async () => {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  await (await open()).start("worker", {}, `${port}`);
  for (const path of ["healthz", "readyz"]) expect((await fetch(`http://127.0.0.1:${port}/${path}`)).status).toBe(200);
});

describe("SIGTERM", () => {
  test("lets a ruling under way finish and be told, takes no more, and leaves the rest in line", async () => {
    const cluster = await open({ TURNKEEPER_DRAIN_SECONDS: "60" });
    const server = await cluster.start("serve");
    const slow = gated(ruling({}));
    const asked = scriptModel(provider, { referee: [slow] });
    const table = await newTable(server);
    const stream = await follow(table);
    const first = declare(table, "1");
    await reaches(table, "1", "ADJUDICATING");
    const next = table.play("2");
    await reaches(table, "2", "QUEUED");

    const exited = server.stop();
    await stream.ended;
    await expect(server.get("/readyz")).rejects.toThrow();
    await eventually(() => expect(cluster.output()).toContain("the worker is stopping"));
    slow.open();
    expect([(await first).body.status, (await next).status, await exited]).toEqual(["COMMITTED", 202, 0]);
    await reaches(table.via(await cluster.start("serve")), "2", "COMMITTED");
    expect(asked.referee).toHaveLength(1);
  });

  test("hands a worker's other campaigns on at once, and gives up a ruling that outlasts the grace", async () => {
    const cluster = await open();
    const [api, leaving] = await Promise.all([
      cluster.start("api"),
      cluster.start("worker", { TURNKEEPER_DRAIN_SECONDS: "8" }),
    ]);
    scriptModel(provider, { referee: [{ hang: true }, ruling({})] });
    const [slow, quick] = [await newTable(api), await newTable(api)];
    await declare(slow, "1", NO_WAIT);
    await quick.commit("1");
    await eventually(() => expect(provider.open()).toBe(1));
    await cluster.start("worker");
    const exited = leaving.stop();
    await eventually(() => expect(cluster.output()).toContain("the worker is stopping"));
    await quick.commit("2");
    expect(provider.open()).toBe(1);
    expect(await exited).toBe(0);
    await reaches(slow, "1", "COMMITTED");
  });
});

test("stuck turns are listed, and a retry plays each once, in its player's name and with its dice", async () => {
  const server = await (await open()).start("serve");
  const stuck = async (seconds) =>
    (await server.get(`/v1/stuck-turns?older_than=${seconds}`)).body.turns.map(
      (turn) => `${turn.turn_id} ${turn.status}`,
    );
  const [alone, watched, hung, human] = await Promise.all([1, 2, 3, 4].map(() => newTable(server)));
  const player = await alone.as("player");
  await watched.as("gm");
  await server.call("PATCH", `${human.path}/settings`, { adjudicator: "gm" });
  await declare(human, "for a person");
  provider.respond(() => ({ status: 401 }));
  await declare(player, "failed");
  await declare(watched, "held");
  const asked = scriptModel(provider, {
    referee: [ruling({ checks: [check()] }), ruling({})],
    narrator: [{ hang: true }, "Nothing stirs."],
  });
  await declare(hung, "hung", NO_WAIT);
  await hung.play("behind", {}, {}, NO_WAIT);
  await eventually(() => expect(asked.narrator).toHaveLength(1));
  expect(await stuck(3600)).toEqual(["failed FAILED", "held HELD"]);
  expect(await stuck(0)).toEqual(["failed FAILED", "held HELD", "hung ADJUDICATING", "behind QUEUED"]);
  expect((await server.get(`/v1/audit?campaign=${watched.id}`)).body.entries[0].action).toBe("secrets_read");

  const retry = async (table, id) => (await table.post(`/turns/${id}/retry`)).body;
  expect((await retry(hung, "hung")).rolls).toHaveLength(1);
  expect(asked.referee).toHaveLength(1);
  await reaches(hung, "behind", "COMMITTED");
  expect([(await retry(alone, "failed")).status, (await retry(watched, "held")).status]).toEqual([
    "COMMITTED",
    "COMMITTED",
  ]);
  expect(JSON.stringify((await alone.log()).at(-1))).toContain(`"seat":"${player.seat}"`);
  expect([await stuck(0), await hung.turnIds(), provider.open()]).toEqual([[], ["hung", "behind"], 0]);
  expect((await retry(hung, "hung")).code).toBe("already_settled");
  await human.withdraw("for a person");
  expect((await retry(human, "for a person")).code).toBe("already_settled");
});
