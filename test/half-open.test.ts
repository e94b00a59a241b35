import { sql } from "drizzle-orm";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startProxy } from "../bench/chaos/proxy.ts";
import { makeLog } from "../lib/flow/log.ts";
import { connectRedis, subscribe } from "../lib/queue/redis.ts";
import { isOutage, openDatabase } from "../lib/store/database.ts";
import { eventually } from "./support/server.ts";
import { freshStores } from "./support/stores.ts";

const log = makeLog("silent");
let stores;
beforeAll(async () => {
  stores = await freshStores();
});
afterAll(() => stores.drop());

async function proxied(url, onTestFinished) {
  const proxy = await startProxy(url);
  onTestFinished(proxy.stop);
  return proxy;
}

test.concurrent.for([
  ["a query", (queries, silence) => silence().then(() => queries.execute(sql`SELECT 1`))],
  ["a transaction", (queries, silence) => queries.transaction((tx) => silence().then(() => tx.execute(sql`SELECT 1`)))],
  ["the start of a transaction", (queries, silence) => silence().then(() => queries.transaction(async () => {}))],
])("%s on a half-open connection fails as an outage, and the pool recovers", async ([, act], { onTestFinished }) => {
  const proxy = await proxied(stores.databaseUrl, onTestFinished);
  const db = openDatabase(proxy.url);
  await db.queries.execute(sql`SELECT 1`);
  expect(await act(db.queries, async () => proxy.halfOpen()).catch(isOutage)).toBe(true);
  await db.queries.execute(sql`SELECT 1`);
  // This waits for ever if a connection was never given back.
  await db.close();
});

test.concurrent("a long statement is not taken for a half-open connection, and nor is a pause after it", async () => {
  const db = openDatabase(stores.databaseUrl);
  await db.queries.transaction(async (tx) => {
    await tx.execute(sql`SELECT pg_sleep(4.5)`);
    await new Promise((resolve) => setTimeout(resolve, 3000));
  });
  await db.close();
});

test.concurrent("a subscriber and a queue's connection leave a half-open Redis", async ({ onTestFinished }) => {
  const proxy = await proxied(stores.redisUrl, onTestFinished);
  const place = { url: proxy.url, prefix: "half-open" };
  const heard = [];
  const stopHearing = await subscribe(place, log, "half-open", (message) => heard.push(message));
  const patient = await connectRedis(place, log, { patient: true });
  proxy.halfOpen();
  await eventually(async () => {
    await patient.publish("half-open", "again");
    expect(heard).toContain("again");
  });
  stopHearing();
  patient.disconnect();
});
