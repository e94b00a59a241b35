import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { formatOf } from "../lib/client/webhook-endpoints.ts";
import { fullGame } from "./support/full-game.ts";
import { follow, newTable } from "./support/play.ts";
import { startReceiver } from "./support/receiver.ts";
import { CLI, eventually, OPERATOR, startCluster, startServer } from "./support/server.ts";

const ALLOWED = { TURNKEEPER_ALLOWED_HOSTS: "127.0.0.1" };

let server;
beforeAll(async () => {
  server = await startServer(ALLOWED);
});
afterAll(() => server.stop());

async function receive(answer = undefined) {
  const receiver = await startReceiver(answer);
  onTestFinished(receiver.stop);
  return receiver;
}

/** A webhook on `table`, with a receiver of its own. */
async function hookUp(table, answer = undefined) {
  const receiver = await receive(answer);
  const { status, body } = await table.post("/webhooks", { url: `${receiver.url}/PATH-TOKEN?q=1` });
  expect(status, body.detail).toBe(201);
  const path = `${table.path}/webhooks/${body.webhook_id}`;
  const hook = Object.assign(receiver, {
    id: body.webhook_id,
    secret: body.secret,
    state: async () => (await table.get("/webhooks")).body.webhooks.find(({ webhook_id }) => webhook_id === hook.id),
    reaches: (state) => eventually(async () => expect(await hook.state()).toMatchObject(state), 40_000),
    sent: (...seqs) => eventually(() => expect(hook.seqs()).toEqual(seqs)),
    log: async () => (await table.api.get(`${path}/deliveries`)).body.deliveries,
    change: (change) => table.api.call("PATCH", path, change),
    rotate: async (how = {}) => (await table.api.post(`${path}/secret`, how)).body,
    redeliver: (event_seq) => table.api.post(`${path}/redeliveries`, { event_seq }),
    remove: () => table.api.delete(path),
  });
  // Its receiver's port may go to the next test's.
  onTestFinished(() => table.api.url === server.url && hook.remove());
  return hook;
}

async function play(table, ...turnIds) {
  for (const turnId of turnIds) await table.commit(turnId);
}

/** These answers, and then success. */
const inTurn =
  (...answers) =>
  () =>
    answers.shift() ?? 204;

function verifies(secret, { body, headers }) {
  try {
    return Boolean(new Webhook(secret).verify(body, headers));
  } catch {
    return false;
  }
}

test("every kind of event arrives as the stream shows it, and the library verifies it", async () => {
  const table = await newTable(server);
  await play(table, "before");
  const hook = await hookUp(await table.as("gm"));
  await table.commit("one", { recap_append: "Ünïcode 🎲" });
  for (const path of ["/checkpoints", "/pause", "/resume"]) await table.post(path);
  await hook.sent(2, 3, 4, 5);

  const stream = await follow(await table.as("spectator"), { "last-event-id": "1" });
  await eventually(() => expect(stream.events).toHaveLength(4));
  stream.close();
  expect(hook.requests.map(({ body, headers }) => new Webhook(hook.secret).verify(body, headers))).toEqual(
    stream.events.map(({ id, ...event }) => ({
      type: event.type,
      timestamp: expect.stringMatching(/^\d{4}-.*\+00:00$/),
      data: { ...event, campaign: table.id, event_seq: id },
    })),
  );
  const [first] = hook.requests;
  expect(first).toMatchObject({ path: "/PATH-TOKEN?q=1", headers: { "content-type": "application/json" } });
  expect(verifies(hook.secret, { ...first, body: first.body.replace("one", "two") })).toBe(false);
  await hook.reaches({ origin: hook.url, format: "standard", enabled: true, cursor: 5, behind: 0 });
});

test("a failure is retried with the same id and body before anything later, and each attempt is logged", async () => {
  const table = await newTable(server);
  const hook = await hookUp(table, inTurn(204, 500));
  await play(table, "a", "b", "c");
  await hook.sent(1, 2, 2, 3);
  const ids = hook.requests.map(({ headers }) => headers["webhook-id"]);
  expect(ids[1]).toBe(ids[2]);
  expect(new Set(ids).size).toBe(3);
  expect(ids.join()).not.toContain(".");
  expect(hook.requests[1].body).toBe(hook.requests[2].body);
  await hook.reaches({ cursor: 3, failures: 0, last_error: null, retry_at: null });
  expect((await hook.log()).reverse()).toMatchObject(
    [204, 500, 204, 204].map((status, index) => ({
      attempt: index + 1,
      message_id: ids[index],
      type: "turn_committed",
      status,
      error: status === 500 ? "The endpoint answered 500." : null,
    })),
  );
});

test("the log keeps the last 200 attempts", async () => {
  const table = await newTable(server);
  const hook = await hookUp(table);
  await Promise.all(Array.from({ length: 205 }, (_, n) => table.commit(`${n}`)));
  await hook.reaches({ cursor: 205 });
  const all = Array.from({ length: 205 }, (_, n) => n + 1);
  expect(hook.seqs()).toEqual(all);
  expect((await hook.log()).map(({ event_seq }) => event_seq)).toEqual(all.slice(5).reverse());
});

test("an old secret signs for a day after a rotation, unless it is dropped", async () => {
  const table = await newTable(server);
  const hook = await hookUp(table);
  const secrets = [hook.secret];
  async function signers(turnId) {
    const count = hook.requests.length;
    await play(table, turnId);
    await eventually(() => expect(hook.requests).toHaveLength(count + 1));
    return secrets.map((secret) => verifies(secret, hook.requests[count]));
  }
  const rotated = await hook.rotate();
  secrets.push(rotated.secret);
  expect((Date.parse(rotated.old_secret_until) - Date.now()) / 3_600_000).toBeCloseTo(24, 0);
  expect(await signers("a")).toEqual([true, true]);
  await server.sql.query("UPDATE webhook SET old_secret_until = now() WHERE id = $1", [hook.id]);
  expect(await signers("b")).toEqual([false, true]);
  secrets.push((await hook.rotate({ drop_old: true })).secret);
  expect(await signers("c")).toEqual([false, false, true]);
});

test("a redelivery repeats the id, and one that fails holds nothing up", async () => {
  const table = await newTable(server);
  const hook = await hookUp(table, inTurn(204, 204, 204, 400));
  await play(table, "a", "b");
  await hook.reaches({ cursor: 2 });
  const { message_id } = (await hook.redeliver(1)).body;
  await hook.sent(1, 2, 1);
  for (const index of [0, 2])
    expect(hook.requests[index]).toMatchObject({ body: hook.requests[0].body, headers: { "webhook-id": message_id } });
  await hook.redeliver(2);
  await hook.sent(1, 2, 1, 2);
  await play(table, "c");
  await hook.reaches({ cursor: 3 });
  await hook.redeliver(3);
  await hook.sent(1, 2, 1, 2, 3, 3);
  expect((await hook.log()).slice(-4, -1)).toMatchObject([
    { redelivery: true, status: 400 },
    { redelivery: true, status: 204 },
    { redelivery: false },
  ]);
  expect((await hook.redeliver(4)).status).toBe(422);
});

test("a 410 disables a webhook, and enabling it loses nothing", async () => {
  const table = await newTable(server);
  const [hook, witness] = [await hookUp(table, inTurn(410)), await hookUp(table)];
  await play(table, "a");
  await hook.reaches({ enabled: false, last_error: expect.stringContaining("410"), retry_at: null });
  await play(table, "b");
  await witness.reaches({ cursor: 2 });
  expect(hook.seqs()).toEqual([1]);
  expect((await hook.redeliver(1)).body.detail).toMatch(/Enable it/);
  expect((await hook.change({ enabled: true })).body).toMatchObject({ enabled: true, failures: 0 });
  await hook.sent(1, 1, 2);
});

test("the wait grows with each failure, and the thirteenth disables", async () => {
  const table = await newTable(server);
  const hook = await hookUp(table, () => 500);
  const having = (failures) =>
    server.sql.query("UPDATE outlet SET failures = $2, retry_at = NULL WHERE id = $1", [hook.id, failures]);
  await having(11);
  await play(table, "a");
  await hook.reaches({ failures: 12, enabled: true });
  expect(Date.parse((await hook.state()).retry_at) - Date.now()).toBeGreaterThan(18 * 3_600_000);
  await having(12);
  await hook.reaches({ failures: 13, enabled: false });
});

test.each([
  ["seconds", () => "3600"],
  ["a date", () => new Date(Date.now() + 3_600_000).toUTCString()],
])("Retry-After is heeded as %s, until the GM asks for the event", async (_, after) => {
  const table = await newTable(server);
  const [hook, witness] = [await hookUp(table, inTurn([429, { "retry-after": after() }])), await hookUp(table)];
  await play(table, "a");
  await hook.reaches({ failures: 1 });
  expect((Date.parse((await hook.state()).retry_at) - Date.now()) / 3_600_000).toBeCloseTo(1, 1);
  await play(table, "b");
  await witness.reaches({ cursor: 2 });
  expect(hook.seqs()).toEqual([1]);
  await hook.redeliver(1);
  await hook.sent(1, 1, 2);
});

test("a redirect is a failure, and is not followed", async () => {
  const [table, beyond] = [await newTable(server), await receive()];
  const hook = await hookUp(table, () => [307, { location: beyond.url }]);
  await play(table, "a");
  await hook.reaches({ cursor: 0, last_error: expect.stringMatching(/307.*not followed/) });
  expect(beyond.connections).toBe(0);
});

test("an endpoint that hangs holds up no turn and no other webhook, and is given up on", async () => {
  const table = await newTable(server);
  const [dead, endless] = [await hookUp(table, () => "hang"), await hookUp(table, () => "endless")];
  await play(table, "a");
  await dead.sent(1);
  await play(table, "b", "c");
  await endless.reaches({ cursor: 3 });
  expect(dead.requests).toMatchObject([{ open: true }]);
  await dead.reaches({ behind: 3, last_error: expect.stringMatching(/15 seconds/) });
  expect((await dead.log()).at(-1)).toMatchObject({ status: null });
});

test("a delivery under way does not write over a skip or a rewind", async () => {
  const table = await newTable(server);
  const hook = await hookUp(table, inTurn("hang"));
  await play(table, "a", "b", "c");
  await hook.sent(1);
  expect((await hook.change({ after: 2 })).body.cursor).toBe(2);
  hook.requests[0].response.end();
  await hook.reaches({ cursor: 3 });
  await hook.change({ after: 0 });
  await hook.sent(1, 3, 1, 2, 3);
  expect((await hook.change({ after: 4 })).status).toBe(422);
});

test("a worker that stops keeps the count of failures, and one that is killed loses no event", async () => {
  const cluster = await startCluster(ALLOWED);
  onTestFinished(cluster.stop);
  const [api, first] = await Promise.all([cluster.start("api"), cluster.start("worker")]);
  const table = await newTable(api);
  const hook = await hookUp(table, inTurn(204, 500, "hang", "hang"));
  await hook.change({ enabled: false });
  await play(table, "a", "b", "c");
  await hook.change({ enabled: true });
  await hook.sent(1, 2, 2);
  await first.stop();
  expect(await hook.state()).toMatchObject({ cursor: 1, failures: 1 });
  const second = await cluster.start("worker");
  await hook.sent(1, 2, 2, 2);
  await second.stop("SIGKILL");
  await cluster.start("worker");
  await hook.sent(1, 2, 2, 2, 2, 3);
  expect(new Set(hook.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(3);
});

test("a worker refuses an address that its own settings do not allow", async () => {
  const cluster = await startCluster();
  onTestFinished(cluster.stop);
  const [api] = await Promise.all([cluster.start("api", ALLOWED), cluster.start("worker")]);
  const table = await newTable(api);
  const hook = await hookUp(table);
  await play(table, "a");
  await hook.reaches({ last_error: expect.stringMatching(/not a public address.*TURNKEEPER_ALLOWED_HOSTS/) });
  expect(hook.connections).toBe(0);
});

test("a URL that can never work is refused at once, and so is an eleventh webhook", async () => {
  const [table, { port, url }] = [await newTable(server), await receive()];
  const add = (body) => table.post("/webhooks", body);
  for (const bad of [
    `http://localhost:${port}`,
    `http://[::ffff:127.0.0.1]:${port}`,
    `http://a:b@127.0.0.1:${port}`,
    "x",
  ])
    expect((await add({ url: bad })).status, bad).toBe(422);
  const answers = await Promise.all(Array.from({ length: 14 }, () => add({ url, format: "discord" })));
  expect(answers.map(({ status, body }) => body.format ?? status).sort()).toEqual([
    ...Array(4).fill(422),
    ...Array(10).fill("discord"),
  ]);
});

test("a Discord webhook's URL is known by its shape", () => {
  const format = (start) => formatOf(new URL(`${start}/webhooks/12/a-B_c?thread_id=3`));
  for (const start of ["discord.com/api", "discordapp.com/api/v10", "ptb.discord.com/api", "canary.discord.com/api/v9"])
    expect(format(`https://${start}`)).toBe("discord");
  for (const start of ["https://discord.com.test/api", "https://mydiscord.com/api", "https://discord.com"])
    expect(format(start)).toBe("standard");
});

test("another campaign's GM cannot reach a webhook, and removing it ends its delivery", async () => {
  const [table, stranger] = [await newTable(server), await (await newTable(server)).as("gm")];
  const hook = await hookUp(table, () => "hang");
  await play(table, "a");
  await hook.sent(1);
  for (const [method, rest, body] of [
    ["PATCH", "", { enabled: false }],
    ["POST", "/secret"],
    ["GET", "/deliveries"],
    ["POST", "/redeliveries", { event_seq: 1 }],
    ["DELETE", ""],
  ])
    for (const id of [hook.id, "none"])
      expect((await stranger.api.call(method, `${stranger.path}/webhooks/${id}${rest}`, body)).status).toBe(404);
  expect((await stranger.get("/webhooks")).body.webhooks).toEqual([]);
  expect((await hook.remove()).status).toBe(200);
  expect(await hook.state()).toBeUndefined();
  await eventually(() => expect(hook.requests[0].open).toBe(false), 10_000);
});

test("secrets, the URL's path and the endpoint's answers are not stored in the clear, shown or logged", async () => {
  const table = await newTable(server);
  const hook = await hookUp(table, (request) =>
    hook.requests.length > 1 && request.response.destroy() ? "hang" : 500,
  );
  const { secret } = await hook.rotate();
  await play(table, "a");
  await hook.reaches({ last_error: expect.stringMatching(/could not be reached/) });
  const stored = await Promise.all(
    ["webhook", "webhook_delivery", "outlet"].map(
      async (name) => (await server.sql.query(`SELECT * FROM ${name}`)).rows,
    ),
  );
  const everything = JSON.stringify([stored, await hook.state(), await hook.log()]) + server.output();
  expect(everything).toContain(hook.url);
  for (const hidden of [hook.secret.slice(6), secret.slice(6), "PATH-TOKEN", "RESPONSE-BODY"])
    expect(everything).not.toContain(hidden);
});

test("nothing sealed or whispered is delivered", async () => {
  const { table } = await fullGame(server);
  const hook = await hookUp(table);
  await hook.change({ after: 0 });
  await hook.reaches({ behind: 0 });
  const heard = JSON.stringify(hook.requests.map(({ headers, body }) => [headers, body]));
  for (const { turn_id } of (await table.log()).slice(1)) expect(heard).toContain(turn_id);
  expect(heard).toContain("The ford is passable");
  expect(heard).not.toMatch(/CANARY|WHISPERED/i);
});

test("the command line does all of it", async () => {
  const [table, receiver] = [await newTable(server), await receive()];
  const env = { ...process.env, TURNKEEPER_URL: server.url, TURNKEEPER_TOKEN: OPERATOR };
  const cli = async (...words) =>
    JSON.parse(
      (await promisify(execFile)(process.execPath, [CLI, "webhook", ...words, "--campaign", table.id], { env })).stdout,
    );
  await play(table, "a");
  const { webhook_id: id } = await cli("add", receiver.url);
  const { secret, old_secret_until } = await cli("rotate", id, "--drop-old");
  expect(old_secret_until).toBeNull();
  expect(await cli("disable", id)).toMatchObject({ enabled: false });
  await cli("enable", id, "--after", "0");
  await eventually(async () => expect((await cli("list")).webhooks).toMatchObject([{ enabled: true, cursor: 1 }]));
  expect(verifies(secret, receiver.requests[0])).toBe(true);
  await cli("redeliver", id, "--event", "1");
  await eventually(async () => expect((await cli("deliveries", id)).deliveries).toHaveLength(2));
  await cli("remove", id);
  expect((await table.get("/webhooks")).body.webhooks).toEqual([]);
});
