import { expect, onTestFinished, test } from "vitest";
import { startProxy } from "../bench/chaos/proxy.ts";
import { newTable } from "./support/play.ts";
import { eventually, startCluster } from "./support/server.ts";

test.each([
  ["Postgres", "DATABASE_URL", "databaseUrl"],
  ["Redis", "REDIS_URL", "redisUrl"],
])("while %s is down a turn gets a prompt 503, and afterwards it commits once", async (_store, variable, field) => {
  const cluster = await startCluster();
  onTestFinished(() => cluster.stop());
  const proxy = await startProxy(cluster[field]);
  onTestFinished(proxy.stop);
  const server = await cluster.start("serve", { [variable]: proxy.url });
  const table = await newTable(server);
  await table.commit("before");

  const reconnect = proxy.cutOff();
  // Until it has noticed that Redis is gone, it can still commit a turn.
  await eventually(async () => expect((await server.get("/readyz")).status).toBe(503));
  for (const send of [() => table.play("during"), () => table.play("during"), () => server.get("/readyz")]) {
    const started = performance.now();
    const { status, body, headers } = await send();
    expect([status, body.code, headers.get("retry-after")]).toEqual([503, "store_unavailable", "1"]);
    expect(performance.now() - started).toBeLessThan(4000);
  }

  reconnect();
  await eventually(async () => expect((await server.get("/readyz")).status).toBe(200));
  await eventually(async () => expect((await table.play("during")).body.status).toMatch(/COMMITTED|IDEMPOTENT_REPLAY/));
  await table.commit("after");
  expect(await table.turnIds()).toEqual(["before", "during", "after"]);
  expect(await table.verify()).toMatchObject({ status: "PASS" });
});
