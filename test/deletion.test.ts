import { expect, onTestFinished, test } from "vitest";
import { importTable, NO_WAIT, newTable } from "./support/play.ts";
import { startProvider } from "./support/provider.ts";
import { startReceiver } from "./support/receiver.ts";
import { eventually, startCluster } from "./support/server.ts";

/** The audit log stays, and test/audit.test.ts shows that it holds no words of the campaign. */
async function rowCounts({ sql }) {
  const { rows } = await sql.query(
    "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'audit'",
  );
  const counts = {};
  for (const { tablename } of rows) counts[tablename] = (await sql.query(`SELECT 1 FROM "${tablename}"`)).rowCount;
  return counts;
}

const filled = (counts) => Object.keys(counts).filter((name) => counts[name] > 0);

test("no table keeps a trace of a deleted campaign, even one in play, and others are untouched", async () => {
  const [provider, receiver] = [await startProvider(), await startReceiver()];
  const cluster = await startCluster({ ...provider.env(), TURNKEEPER_ALLOWED_HOSTS: `127.0.0.1:${receiver.port}` });
  onTestFinished(() => Promise.all([cluster.stop(), provider.stop(), receiver.stop()]));
  provider.respond(() => "Perhaps.");
  const server = await cluster.start("serve");
  // The operator's sign-in link is a session already.
  const empty = await rowCounts(cluster);
  const other = await newTable(server);
  await other.commit("1");
  const table = await importTable(server, await other.exportZip());
  const player = await table.as("player");
  await table.post("/webhooks", { url: receiver.url });
  await table.post("/invites", { role: "player" });
  await server.call("PUT", `${table.path}/books/map.md`, "North is up.");
  await table.commit("2", { recap_append: "The weir broke.", seal: [{ sealed_id: "s", scope: "", payload: 1 }] });
  await table.post("/checkpoints");
  await table.get("/search?q=weir");
  await table.post("/runs", { profile: "adviser", description: "A question", prompt: "Well?" });
  await server.post("/v1/session", { token: player.api.token }, { "turnkeeper-session": "none" });
  expect((await rowCounts(cluster)).session).toBe(empty.session + 1);
  await table.exportZip();
  const rare = ["blob_chunk", "invite", "job", "passage", "seat", "team_run", "webhook_delivery"];
  await eventually(async () => expect(filled(await rowCounts(cluster))).toEqual(expect.arrayContaining(rare)));

  const playing = Array.from({ length: 40 }, (_, n) => table.play(`late-${n}`, {}, {}, NO_WAIT));
  expect((await server.delete(table.path)).body).toEqual({ id: table.id, deleted: true });
  await Promise.all(playing);
  expect((await table.play("after")).status).toBe(404);
  expect((await player.get("")).status).toBe(401);
  expect((await server.delete(table.path)).status).toBe(404);

  await other.commit("2");
  expect((await other.verify()).status).toBe("PASS");
  await server.delete(other.path);
  expect(await rowCounts(cluster)).toEqual(empty);
});

test("its waiting jobs leave Redis", async () => {
  const cluster = await startCluster();
  onTestFinished(() => cluster.stop());
  const api = await cluster.start("api");
  const table = await newTable(api);
  await table.play("1", {}, {}, NO_WAIT);
  const keys = () => cluster.redis.keys(`*${table.id}*`);
  await eventually(async () => expect(await keys()).toHaveLength(1));
  await api.delete(table.path);
  expect(await keys()).toEqual([]);
});
