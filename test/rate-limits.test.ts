import { afterAll, beforeAll, expect, test } from "vitest";
import { networkOf } from "../lib/flow/addresses.ts";
import { follow, newGroup, newTable } from "./support/play.ts";
import { eventually, OPERATOR, startCluster } from "./support/server.ts";

let cluster;
let apis;
beforeAll(async () => {
  cluster = await startCluster({
    TURNKEEPER_MAX_REQUESTS: "20",
    TURNKEEPER_MAX_FAILED_SIGN_INS: "6",
    TURNKEEPER_PROXIES: "1",
  });
  apis = await Promise.all([cluster.start("serve"), cluster.start("api")]);
});
afterAll(() => cluster.stop());

const times = (count, act) => Promise.all(Array.from({ length: count }, (_, n) => act(apis[n % 2], n)));
function tally(answers) {
  const seen = {};
  for (const { status } of answers) seen[status] = (seen[status] ?? 0) + 1;
  return seen;
}
const from = (address) => ({ "x-forwarded-for": address, "turnkeeper-session": "none" });

async function endWindows() {
  for (const key of await cluster.redis.keys("*:tally:*")) {
    expect(await cluster.redis.pttl(key)).not.toBe(-1);
    await cluster.redis.del(key);
  }
}

test("a token has one allowance across processes, which costs nobody else theirs, and the operator has none", async () => {
  const table = await newTable(apis[0]);
  const [greedy, modest] = [await table.as("gm"), await table.as("player")];
  const answers = await times(50, (api) => greedy.via(api).get(""));
  expect(tally(answers)).toEqual({ 200: 20, 429: 30 });
  const refused = await greedy.play("1");
  expect(refused.body).toMatchObject({ code: "rate_limited", detail: expect.stringContaining("20 requests in 30 s") });
  expect(refused.body.detail).toContain(`in ${refused.headers.get("retry-after")} s.`);
  expect((await table.turn("1")).code).toBe("not_found");
  expect((await modest.get("")).status).toBe(200);
  expect(tally(await times(50, (api) => table.via(api).get("")))).toEqual({ 200: 50 });
  await endWindows();
  await greedy.commit("1");
});

test("so has an owner, and each of a bot's users, while users who never joined share one", async () => {
  const { owner } = await newGroup(apis[0]);
  expect(tally(await times(25, (api) => api.as(owner.token).get("/v1/me")))).toEqual({ 200: 20, 429: 5 });
  const table = await newTable(apis[0]);
  const { token } = (await apis[0].post("/v1/integrations", { name: "Bot", campaigns: [table.id] })).body;
  await apis[0].as(token).post(`${table.path}/join`, {}, { "turnkeeper-user": "joined" });
  const read = (api, user) => api.as(token).get(table.path, { "turnkeeper-user": user });
  expect(tally(await times(25, (api, n) => read(api, `made-up-${n}`)))).toEqual({ 200: 19, 429: 6 });
  expect((await read(apis[1], "joined")).status).toBe(200);
});

test("signing browsers in is counted too, since each leaves a session behind", async () => {
  const { token } = (await newGroup(apis[0])).owner;
  const signIns = await times(25, (api) => api.as("").post("/v1/session", { token }, from("203.0.113.5")));
  expect(tally(signIns)).toEqual({ 201: 20, 429: 5 });
});

test("a token may keep 100 event streams open on a process, which costs nobody else theirs", async () => {
  const table = await newTable(await cluster.start("api", { TURNKEEPER_MAX_REQUESTS: "100000" }));
  const [greedy, modest] = [await table.as("spectator"), await table.as("spectator")];
  const streams = [];
  while (streams.length < 101) streams.push(await follow(greedy));
  streams.push(await follow(modest));
  expect(streams.map(({ status }) => status)).toEqual([...Array(100).fill(200), 429, 200]);
  streams[0].close();
  await eventually(async () => expect(streams[streams.push(await follow(greedy)) - 1].status).toBe(200));
  for (const stream of streams) stream.close();
});

test("wrong secrets of every kind count together against their address, across processes", async () => {
  const [one, other] = apis.map((api) => api.as(""));
  const here = from("203.0.113.7");
  const guesses = [
    () => one.as("tk_guess").get("/v1/me", here),
    () => other.post("/v1/session", { token: "tk_guess" }, here),
    () => one.post("/v1/session", { link: "guess" }, here),
    () => other.post("/v1/session", { invite: "guess" }, here),
    () => one.post("/v1/invites/accept", { code: "guess" }, here),
    () => other.post("/v1/integrations/guess/webhook", {}, here),
  ];
  const statuses = [];
  for (const guess of [...guesses, ...guesses]) statuses.push((await guess()).status);
  expect(statuses).toEqual([401, 401, 410, 410, 410, 401, 429, 429, 429, 429, 429, 429]);

  // What the client wrote comes before what the proxy added.
  expect((await one.as("tk_guess").get("/v1/me", from("198.51.100.1, 203.0.113.7"))).status).toBe(429);
  expect((await one.as("tk_guess").get("/v1/me", from("203.0.113.8"))).status).toBe(401);
  expect((await one.get("/v1/me", here)).status).toBe(401);
  const player = await (await newTable(apis[0])).as("player");
  expect((await player.get("", here)).status).toBe(200);
});

test("a guesser cannot tell a short operator's token from a wrong one, nor lock out an operator who was there first", async () => {
  const [desk, cellar] = [from("203.0.113.20"), from("203.0.113.21")];
  expect((await apis[0].get("/v1/me", desk)).status).toBe(200);
  for (const address of [desk, cellar]) await times(6, (api) => api.as("wrong").get("/v1/me", address));
  const seen = async (token) => {
    const answers = [
      await apis[0].as(token).get("/v1/me", cellar),
      await apis[0].post("/v1/session", { token }, cellar),
    ];
    return answers.map(({ text }) => text.replace(/\d+ s/, ""));
  };
  expect(await seen(OPERATOR)).toEqual(await seen("wrong"));
  expect((await apis[0].get("/v1/me", desk)).status).toBe(200);
});

test("with no proxy declared, X-Forwarded-For is not believed", async () => {
  const bare = (await cluster.start("api", { TURNKEEPER_PROXIES: "0" })).as("wrong");
  expect(tally(await times(8, (_, n) => bare.get("/v1/me", from(`198.51.100.${n}`))))).toEqual({ 401: 6, 429: 2 });
});

test.each([
  ["::ffff:203.0.113.7", "203.0.113.7"],
  ["203.0.113.7:51000", "203.0.113.7"],
  ["[2001:db8:1:2::9]:443", "2001:db8:1:2:ffff::1"],
])("%s is the same client as %s", (one, other) => {
  expect(networkOf(one)).toBe(networkOf(other));
  expect(networkOf(one)).not.toBe(networkOf("2001:db8:1:3::9"));
  expect(networkOf(one)).not.toBe(networkOf("nonsense"));
});
