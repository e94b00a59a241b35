import { expect, onTestFinished, test } from "vitest";
import { newTable } from "./support/play.ts";
import { eventually, startServer } from "./support/server.ts";

test("the server outlives its connections being ended at any moment, even as they open", async () => {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const table = await newTable(server);
  const END =
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
  const until = Date.now() + 3000;
  const keepAt = async (act) => {
    while (Date.now() < until) await act();
  };
  const statuses = new Set();
  const ask = async () =>
    statuses.add((await table.get("/manifest").catch(() => ({ status: server.output().slice(-1500) }))).status);
  await Promise.all([keepAt(() => server.sql.query(END)), keepAt(ask), keepAt(ask), keepAt(ask)]);
  statuses.delete(200);
  expect([...statuses]).toEqual([503]);
  await eventually(async () => expect((await table.play("after")).status).toBe(200));
});
