import { expect, onTestFinished, test } from "vitest";
import { scriptModel } from "./support/model.ts";
import { follow, newTable } from "./support/play.ts";
import { startProvider } from "./support/provider.ts";
import { startReceiver } from "./support/receiver.ts";
import { eventually, startServer } from "./support/server.ts";

const TIMES = {
  event: "at",
  audit: "at",
  inbox: "accepted_at",
  team_run: "ended_at",
  job: "finished_at",
};

test("old working records go, while the campaign, an undelivered event and a withdrawal stay", async () => {
  const [provider, receiver] = [await startProvider(), await startReceiver()];
  const server = await startServer({
    ...provider.env(),
    TURNKEEPER_DURABLE_RUNS: "true",
    TURNKEEPER_AUDIT_DAYS: "35",
    TURNKEEPER_ALLOWED_HOSTS: `127.0.0.1:${receiver.port}`,
  });
  onTestFinished(() => Promise.all([server.stop(), provider.stop(), receiver.stop()]));
  const count = async (table) => (await server.sql.query(`SELECT FROM ${table}`)).rowCount;
  const kept = async ({ id }) =>
    (await server.sql.query("SELECT seq::int FROM event WHERE campaign_id = $1 ORDER BY 1", [id])).rows.map(
      ({ seq }) => seq,
    );
  scriptModel(provider);
  const [table, hooked] = [await newTable(server), await newTable(server)];
  const hook = async (at) =>
    `${at.path}/webhooks/${(await at.post("/webhooks", { url: receiver.url })).body.webhook_id}`;
  const disabled = await hook(table);
  await server.call("PATCH", disabled, { enabled: false });
  await table.post("/turns", { turn_id: "ruled", declaration: "I listen." });
  await table.post("/checkpoints");
  await table.play("refused", {}, { expected_head: "stale" });
  await server.call("PATCH", `${table.path}/settings`, { adjudicator: "gm" });
  const wait = (turn_id) => table.post("/turns", { turn_id, declaration: "I wait." });
  for (const id of ["withdrawn", "rejected", "held"]) await wait(id);
  await table.withdraw("withdrawn");
  await table.post("/turns/rejected/reject");
  const { download_url } = (await table.post("/exports")).body;

  const failing = await hook(hooked);
  await hooked.commit("1");
  await eventually(async () => expect((await hooked.get("/webhooks")).body.webhooks[0].cursor).toBe(1));
  receiver.answer = () => 500;
  await hooked.commit("2");
  expect(await count("run_event")).toBeGreaterThan(0);
  for (const [name, column] of Object.entries(TIMES))
    await server.sql.query(`UPDATE ${name} SET ${column} = ${column} - interval '40 days'`);
  await table.commit("recent");
  await table.play("lately refused", {}, { expected_head: "stale" });

  // A worker tidies as it starts.
  await server.start("worker");
  await eventually(async () => expect(await count("audit")).toBe(0));
  for (const name of ["team_run", "run_event", "run_artifact", "child_receipt", "job"])
    expect(await count(name)).toBe(0);
  expect((await server.get(download_url)).status).toBe(404);
  expect([await kept(table), await kept(hooked)]).toEqual([[3], [2]]);
  expect([(await table.turn("refused")).code, (await table.turn("lately refused")).status]).toEqual([
    "not_found",
    "REJECTED",
  ]);
  expect([(await wait("withdrawn")).body.code, (await wait("rejected")).body.code]).toEqual([
    "turn_cancelled",
    "turn_rejected",
  ]);
  expect([(await table.turn("held")).status, await table.turnIds()]).toEqual(["HELD", ["ruled", "recent"]]);
  expect([(await table.get("/checkpoints")).body.checkpoints.length, (await table.verify()).status]).toEqual([
    1,
    "PASS",
  ]);

  // Nobody is given a silent gap.
  const expired = { code: "events_expired", detail: expect.stringContaining("go on from event 2") };
  expect((await table.get("/events", { "last-event-id": "1" })).body).toMatchObject(expired);
  expect((await server.call("PATCH", disabled, { enabled: true })).body).toMatchObject(expired);
  expect((await server.post(`${failing}/redeliveries`, { event_seq: 1 })).body.code).toBe("events_expired");
  const stream = await follow(table, { "last-event-id": "2" });
  await eventually(() => expect(stream.events).toMatchObject([{ id: 3, turn_id: "recent" }]));
  stream.close();
});

test("a campaign keeps its latest 16 exports for each audience, so a player cannot push out the GM's", async () => {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const table = await newTable(server);
  const spectator = await table.as("spectator");
  const made = [(await table.post("/exports")).body];
  for (let n = 0; n < 17; n++) made.push((await spectator.post("/exports")).body);
  const statuses = await Promise.all(made.map(async ({ download_url }) => (await server.get(download_url)).status));
  expect(statuses).toEqual([200, 404, ...Array(16).fill(200)]);
  expect((await server.sql.query("SELECT FROM blob_chunk WHERE name = 'artifact'")).rowCount).toBe(17);
});
