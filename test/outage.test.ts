import { once } from "node:events";
import { connect, createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { newTable } from "./support/play.ts";
import { eventually, startCluster } from "./support/server.ts";

/** Stands before a store that other tests share, so that it can be down for one server alone. */
async function relayTo(storeUrl) {
  const url = new URL(storeUrl);
  // The private stores listen on Unix sockets, which their URLs name in the query.
  const folder = url.searchParams.get("host");
  const path = folder ? `${folder}/.s.PGSQL.${url.port}` : url.searchParams.get("path");
  const store = path ? { path } : { host: url.hostname, port: Number(url.port) };
  for (const name of ["host", "path"]) url.searchParams.delete(name);
  const sockets = new Set();
  const relay = createServer((near) => {
    const far = connect(store);
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  const up = (port) => once(relay.listen(port, "127.0.0.1"), "listening");
  await up(0);
  const { port } = relay.address();
  url.host = `127.0.0.1:${port}`;
  function down() {
    relay.close();
    for (const socket of sockets) socket.destroy();
  }
  onTestFinished(down);
  return { url: url.href, down, up: () => up(port) };
}

test.each([
  ["Postgres", "DATABASE_URL", "databaseUrl"],
  ["Redis", "REDIS_URL", "redisUrl"],
])("while %s is down a turn gets a prompt 503, and afterwards it commits once", async (_store, variable, field) => {
  const cluster = await startCluster();
  onTestFinished(() => cluster.stop());
  const relay = await relayTo(cluster[field]);
  const server = await cluster.start("serve", { [variable]: relay.url });
  const table = await newTable(server);
  await table.commit("before");

  relay.down();
  // Until it has noticed that Redis is gone, it can still commit a turn.
  await eventually(async () => expect((await server.get("/readyz")).status).toBe(503));
  for (const send of [() => table.play("during"), () => table.play("during"), () => server.get("/readyz")]) {
    const started = performance.now();
    const { status, body, headers } = await send();
    expect([status, body.code, headers.get("retry-after")]).toEqual([503, "store_unavailable", "1"]);
    expect(performance.now() - started).toBeLessThan(4000);
  }

  await relay.up();
  await eventually(async () => expect((await server.get("/readyz")).status).toBe(200));
  await eventually(async () => expect((await table.play("during")).body.status).toMatch(/COMMITTED|IDEMPOTENT_REPLAY/));
  await table.commit("after");
  expect(await table.turnIds()).toEqual(["before", "during", "after"]);
  expect(await table.verify()).toMatchObject({ status: "PASS" });
});
