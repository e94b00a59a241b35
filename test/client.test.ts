import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ApiError, Client, endpoints } from "turnkeeper/client";
import { afterAll, beforeAll, expect, test } from "vitest";
import { newTable, spend } from "./support/play.ts";
import { startServer } from "./support/server.ts";
import { CAMP } from "./support/world.ts";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const clientWith = (carry = undefined) => new Client({ url: server.url, token: server.token, fetch: carry });
const toll = (turn_id, coins = 5) => ({ turn_id, declaration: "I pay.", delta: { ledger_append: [spend(coins)] } });

test("imported by the package's name, it plays a turn, waits for a job and throws a refusal", async () => {
  const client = clientWith();
  const { id } = await client.call(endpoints.createCampaign, { body: { title: "The weir", genesis: CAMP } });
  expect(await client.call(endpoints.playTurn, { id, body: toll("1"), wait: 0 })).toMatchObject({
    status: "COMMITTED",
  });
  expect(await client.call(endpoints.verifyCampaign, { id, body: {}, wait: 0 })).toMatchObject({ status: "PASS" });
  expect(await client.start(endpoints.verifyCampaign, { id, body: {}, wait: 0 })).toMatchObject({
    location: expect.stringMatching(/^\/v1\/jobs\//),
  });
  const error = await client.call(endpoints.playTurn, { id, body: toll("2", 500) }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ApiError);
  expect(error.problem.code).toBe("overdraft");
});

test.each([
  ["a dropped connection", () => Promise.reject(new TypeError("fetch failed"))],
  ["a proxy's 502", async () => new Response("<h1>Bad Gateway</h1>", { status: 502 })],
])("after %s it sends a turn again, but not a roll that has no turn_id", async (_, lose) => {
  const table = await newTable(server, CAMP);
  const losingOnce = () => {
    let sent = 0;
    return clientWith(async (request) => {
      const response = await fetch(request);
      return sent++ === 0 ? response.text().then(lose) : response;
    });
  };
  const { id } = table;
  expect((await losingOnce().call(endpoints.playTurn, { id, body: toll("1") })).status).toBe("IDEMPOTENT_REPLAY");
  await expect(losingOnce().call(endpoints.roll, { id, body: { dice: "1d6" } })).rejects.toThrow();
  expect((await table.log()).slice(1).map(({ declaration }) => declaration)).toEqual(["I pay.", "/roll 1d6"]);
});

test("an event stream resumes after a cut, and from a kept event_id, with no gap or repeat", async () => {
  const table = await newTable(server);
  const cut = new AbortController();
  let connections = 0;
  const client = clientWith(async (request) => {
    const response = await fetch(request);
    if (connections++ > 0) return response;
    return new Response(response.body.pipeThrough(new TransformStream(), { signal: cut.signal }), response);
  });
  await table.commit("1");
  const events = client.events({ id: table.id, after: "0" });
  const first = (await events.next()).value;
  cut.abort(new TypeError("terminated"));
  await table.commit("2");
  expect([first.turn_id, (await events.next()).value.turn_id, connections]).toEqual(["1", "2", 2]);
  await events.return();

  const later = client.events({ id: table.id, after: first.event_id });
  expect((await later.next()).value.turn_id).toBe("2");
  await later.return();
});

test("it imports only what a browser can run", () => {
  const files = new Set([join(import.meta.dirname, "../dist/lib/client/index.js")]);
  const packages = new Set();
  for (const file of files) {
    for (const [, name] of readFileSync(file, "utf8").matchAll(
      /(?:^(?:import|export|\}).* from |^import |\bimport\()"(.+?)"/gm,
    )) {
      if (name.startsWith(".")) files.add(join(file, "..", name));
      else packages.add(name.match(/^(@[^/]+\/)?[^/]+/)[0]);
    }
  }
  expect([...packages].sort()).toEqual(["@noble/hashes", "canonicalize", "eventsource-parser", "zod"]);
});

test.each(["", ".", ".."])("a path's parameter of %j is refused, and reaches no other route", async (name) => {
  const sent = [];
  const client = clientWith(async ({ url }) => Response.json({ sent: sent.push(url) }));
  const refused = { problem: { code: "invalid_request", detail: expect.stringContaining(JSON.stringify(name)) } };
  for (const attempt of [
    () => client.call(endpoints.revokeToken, { id: "c", token_id: name }),
    () => client.submit(endpoints.retryTurn, { id: "c", turn_id: name }),
    () => client.start(endpoints.verifyCampaign, { id: name, body: {} }),
    () => client.download(endpoints.getBook, { id: "c", book: name }, async () => {}),
    () => client.events({ id: name }).next(),
  ])
    await expect(attempt()).rejects.toMatchObject(refused);
  expect(sent).toEqual([]);
});
