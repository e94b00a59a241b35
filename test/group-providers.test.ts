import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { scriptModel } from "./support/model.ts";
import { NO_WAIT, newGroup, newTable } from "./support/play.ts";
import { startProvider } from "./support/provider.ts";
import { startReceiver } from "./support/receiver.ts";
import { eventually, startCluster, startServer, withCluster } from "./support/server.ts";

let house;
let own;
let server;
const allowing = () => ({ TURNKEEPER_ALLOWED_HOSTS: new URL(own.url).host });
beforeAll(async () => {
  [house, own] = [await startProvider(), await startProvider()];
  server = await startServer({ ...house.env(), ...allowing() });
});
beforeEach(() => {
  for (const provider of [house, own]) {
    provider.requests.length = 0;
    scriptModel(provider);
  }
});
afterAll(() => Promise.all([server.stop(), house.stop(), own.stop()]));

const bring = (group, more = {}) =>
  group.owner.call("PUT", `${group.path}/provider`, {
    provider: "compatible",
    model: "theirs",
    url: own.url,
    key: own.key,
    ...more,
  });
const declare = (table, turn_id, headers = {}) => table.post("/turns", { turn_id, declaration: "I listen." }, headers);

test("the daily quota counts what the server's key paid for, and deleting a campaign gives none of it back", async () => {
  const group = await newGroup(server, { daily_tokens: 1_000_000 });
  const table = await newTable(group.owner);
  await declare(table, "1");
  const { tokens } = await table.turn("1");
  expect(tokens).toBeGreaterThan(100);
  await eventually(async () => expect((await group.usage()).daily_tokens).toBe(tokens));
  await group.owner.delete(table.path);
  await server.call("PATCH", group.path, { quotas: { daily_tokens: tokens } });

  const next = await newTable(group.owner);
  const capped = { code: "token_cap", detail: expect.stringContaining("The group has used") };
  const { body, headers } = await declare(next, "1");
  expect(body).toMatchObject(capped);
  const retryAt = Date.parse(headers.get("date")) / 1000 + Number(headers.get("retry-after"));
  expect(Math.abs(retryAt - Math.round(retryAt / 86_400) * 86_400)).toBeLessThan(60);
  expect((await server.get("/v1/stuck-turns")).body.turns).toEqual([]);
  expect((await next.post("/runs", { profile: "adviser", description: "Ask", prompt: "Well?" })).body).toMatchObject(
    capped,
  );
  expect(house.requests).toHaveLength(2);
  await next.commit("by the GM");
  expect((await declare(await newTable(server), "1")).body.status).toBe("COMMITTED");

  await server.sql.query(`UPDATE "group" SET spent_on = spent_on - 1 WHERE id = $1`, [group.id]);
  await eventually(async () => expect((await declare(next, "1")).body.status).toBe("COMMITTED"));
});

test("a turn that is withdrawn while the model answers is still charged", async () => {
  const group = await newGroup(server);
  const table = await newTable(group.owner);
  house.respond(() => ({ hang: true }));
  await declare(table, "1", NO_WAIT);
  await eventually(() => expect(house.requests).toHaveLength(1));
  await table.withdraw("1");
  const [{ system, prompt }] = house.requests;
  await eventually(async () =>
    expect((await group.usage()).daily_tokens).toBeCloseTo((system + prompt).length / 4, -1),
  );
});

test("a campaign that is deleted while the model answers leaves no call open and no run behind", async () => {
  const table = await newTable((await newGroup(server)).owner);
  house.respond(() => ({ hang: true }));
  await declare(table, "1", NO_WAIT);
  await eventually(() => expect(house.open()).toBe(1));
  await table.api.delete(table.path);
  await eventually(() => expect(house.open()).toBe(0));
  expect((await server.sql.query("SELECT FROM team_run WHERE campaign_id = $1", [table.id])).rowCount).toBe(0);
});

test.each(["compatible", "anthropic"])(
  "a group's own %s key serves only that group, past its quota, and is never shown or stored in the clear",
  async (provider) => {
    const group = await newGroup(server, { daily_tokens: 0 });
    const table = await newTable(group.owner);
    const set = await bring(group, { provider, url: `${own.url}/`, key: ` ${own.key}\r\n` });
    expect(set.body.provider).toEqual({ provider, model: "theirs", origin: new URL(own.url).origin });
    expect((await group.owner.post(`${group.path}/provider/check`)).body.status).toBe("ANSWERS");
    expect((await declare(table, "1")).body.status).toBe("COMMITTED");
    expect([own.requests.map(({ model }) => model), house.requests]).toEqual([["theirs", "theirs", "theirs"], []]);
    expect((await group.usage()).daily_tokens).toBe(0);

    await declare(await newTable((await newGroup(server)).owner), "1");
    expect([own.requests.length, house.requests.length]).toEqual([3, 2]);

    const { rows } = await server.sql.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
    let everything = set.text + (await server.get("/v1/groups")).text + server.output();
    for (const { tablename } of rows)
      everything += JSON.stringify((await server.sql.query(`SELECT t::text FROM "${tablename}" t`)).rows);
    expect(everything).toContain("theirs");
    expect(everything).not.toContain(own.key);

    await group.owner.delete(`${group.path}/provider`);
    expect((await declare(table, "2")).body.code).toBe("token_cap");
  },
);

test("a group's wrong key never falls back on the server's, and the server's is never sent to a group's address", async () => {
  const group = await newGroup(server);
  const table = await newTable(group.owner);
  for (const key of ["not-the-key-at-all", undefined]) {
    await bring(group, { key });
    const checked = await group.owner.post(`${group.path}/provider/check`);
    const refused = await declare(table, "1");
    expect([checked.body.status, refused.body.code]).toEqual(["FAILS", "ruling_failed"]);
    // The stand-in repeats the key that it was given.
    expect(checked.text + refused.text).not.toMatch(new RegExp(`not-the-key|${house.key}`));
  }
  expect(house.requests).toEqual([]);
});

test("a group's address passes the webhooks' guard, when it is set and again at each call", async () => {
  const receiver = await startReceiver();
  onTestFinished(() => receiver.stop());
  const group = await newGroup(server);
  const { port } = receiver;
  for (const url of [receiver.url, `http://localhost:${port}`, `http://0x7f.1:${port}`, `http://[::1]:${port}`])
    expect((await bring(group, { url })).body.detail).toMatch(/is not a public address/);
  for (const url of [
    "file:///v1",
    "v1",
    `${own.url}?key=1`,
    `${own.url}/chat/completions`,
    own.url.replace("//", "//me:word@"),
  ])
    expect((await bring(group, { url })).body.code).toBe("invalid_request");
  expect((await bring(group, { url: undefined })).body.detail).toMatch(/url: is required/);
  expect(receiver.connections).toBe(0);

  await bring(group);
  const stricter = await server.start("api", { TURNKEEPER_ALLOWED_HOSTS: "" });
  onTestFinished(() => stricter.stop());
  const checked = await stricter.as(group.owner.token).post(`${group.path}/provider/check`);
  expect([checked.body.findings[0].detail, own.requests]).toEqual([expect.stringMatching(/not a public address/), []]);
});

test("a server that has lost its secret key says so at the start, to the doctor and to the owner", () =>
  withCluster(allowing(), async (cluster) => {
    const findings = async (api) => (await api.get("/v1/diagnosis")).body.findings.map(({ code }) => code);
    const keyed = await cluster.start("api", { TURNKEEPER_SECRET_KEY: "k".repeat(40) });
    const group = await newGroup(keyed);
    await bring(group);
    expect(await findings(keyed)).not.toContain("secret_key_wrong");

    const unkeyed = await cluster.start("api");
    expect(await findings(unkeyed)).toContain("secret_key_wrong");
    await eventually(() => expect(cluster.output()).toMatch(/"level":50.*Set TURNKEEPER_SECRET_KEY as it was/));
    expect((await unkeyed.as(group.owner.token).post(`${group.path}/provider/check`)).text).toContain(
      "TURNKEEPER_SECRET_KEY",
    );
  }));

test("on a server with no model, a group's key turns its campaigns from the oracle to the team, whatever the config routes", async () => {
  const cluster = await startCluster({ ...allowing(), TURNKEEPER_DURABLE_RUNS: "true" });
  onTestFinished(() => cluster.stop());
  const config = join(cluster.folder, "teams.json");
  const sage = { description: "Wise.", routes: [{ id: "a", provider: "ollama", model: "ours" }] };
  writeFileSync(config, JSON.stringify({ configVersion: 2, profiles: { sage } }));
  const [api] = await Promise.all(
    ["api", "worker"].map((role) => cluster.start(role, { TURNKEEPER_TEAMS_CONFIG: config })),
  );
  const group = await newGroup(api);
  const table = await newTable(group.owner);
  const ruling = async (at) => (await at.get("/settings")).body.ruling;
  expect(await ruling(table)).toBe("oracle");
  await bring(group);
  expect([await ruling(table), await ruling(await newTable(api))]).toEqual(["team", "oracle"]);
  expect((await declare(table, "1")).body.narration).toBe("Nothing stirs.");
  const asked = { profile: "sage", description: "Ask", prompt: "Well?", run_in_background: false };
  expect((await table.post("/runs", asked)).body.status).toBe("completed");
  expect(own.requests.map(({ model }) => model)).toEqual(["theirs", "theirs", "theirs"]);
});
