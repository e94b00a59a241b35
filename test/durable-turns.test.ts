import { afterAll, beforeAll, expect, test } from "vitest";
import { gated, pay, roleOf, ruling, scriptModel } from "./support/model.ts";
import { NO_WAIT, newTable } from "./support/play.ts";
import { startProvider } from "./support/provider.ts";
import { eventually, startCluster } from "./support/server.ts";
import { CAMP } from "./support/world.ts";

let [provider, cluster, api] = [];
beforeAll(async () => {
  provider = await startProvider();
  cluster = await startCluster({ ...provider.env(), TURNKEEPER_DURABLE_RUNS: "true" });
  api = await cluster.start("api");
});
afterAll(() => Promise.all([cluster.stop(), provider.stop()]));

async function seat() {
  const table = await newTable(api, CAMP);
  await api.call("PATCH", `${table.path}/settings`, { strategy: "careful" });
  return { table, ila: await table.as("player", { character: "ila" }) };
}
const declare = (ila, mark, headers = {}) =>
  ila.post("/turns", { turn_id: "1", declaration: `I pay 2 coin to ${mark}.` }, headers);
const coin = async (table) => Number((await table.get("/commands/ledger")).body.balances[0].balance);
const count = async (query, ...values) => Number((await cluster.sql.query(query, values)).rows[0].count);
const EVENTS = "SELECT count(*) FROM run_event JOIN team_run ON id = run_id WHERE campaign_id = ";

/** For the doomed worker, a campaign's runs can be written no further once they have `events` events. */
const CUT_OFF = `
  CREATE TABLE cut (campaign_id text, events int);
  CREATE FUNCTION cut_off() RETURNS trigger LANGUAGE plpgsql AS $$
  DECLARE at cut; run text := coalesce(to_jsonb(NEW) ->> 'run_id', to_jsonb(NEW) ->> 'id');
  BEGIN
    SELECT cut.* INTO at FROM cut JOIN team_run r ON r.campaign_id::text = cut.campaign_id WHERE r.id = run;
    IF current_setting('application_name') = 'doomed' AND (${EVENTS.replace("campaign_id", "campaign_id::text")} at.campaign_id) >= at.events THEN
      PERFORM nextval('reached_' || at.events);
      RAISE 'cut off' USING ERRCODE = '08006';
    END IF;
    RETURN NEW;
  END $$;
  CREATE TRIGGER cut BEFORE INSERT ON run_event FOR EACH ROW EXECUTE FUNCTION cut_off();
  CREATE TRIGGER cut BEFORE UPDATE OF ended_at ON team_run FOR EACH ROW EXECUTE FUNCTION cut_off();`;

test("a worker dies after each journal event in turn: another repeats no call, and the turn commits once", async () => {
  scriptModel(provider, { referee: [ruling({ effects: [pay(2, { chosen: "I pay 2 coin" })] })] });
  const callsFor = (mark) => provider.requests.filter(({ prompt }) => prompt.includes(`to ${mark}.`)).map(roleOf);
  const doomed = await cluster.start("worker", { PGAPPNAME: "doomed" });
  const whole = await seat();
  const purse = await coin(whole.table);
  expect((await declare(whole.ila, "nobody")).body.status).toBe("COMMITTED");
  const total = await count(`${EVENTS} $1`, whole.table.id);
  expect(total).toBeGreaterThan(20);
  expect(callsFor("nobody")).toEqual(["referee", "referee", "referee", "referee", "narrator", "reviewer"]);

  await cluster.sql.query(CUT_OFF);
  const tables = [];
  for (let events = 0; events <= total; events++) {
    tables.push(await seat());
    await cluster.sql.query(
      `CREATE SEQUENCE reached_${events}; INSERT INTO cut VALUES ('${tables[events].table.id}', ${events})`,
    );
    await declare(tables[events].ila, `guard${events}`, NO_WAIT);
  }
  await eventually(
    async () =>
      expect(await count("SELECT count(last_value) FROM pg_sequences WHERE sequencename LIKE 'reached_%'")).toBe(
        total + 1,
      ),
    60_000,
  );
  await doomed.stop("SIGKILL");
  expect(await Promise.all(tables.map(({ table }) => table.turnIds()))).toEqual(tables.map(() => []));

  const heir = await cluster.start("worker");
  for (const [events, { table, ila }] of tables.entries()) {
    expect((await declare(ila, `guard${events}`)).body).toHaveProperty("state_head");
    expect([events, await table.turnIds(), callsFor(`guard${events}`)]).toEqual([events, ["1"], callsFor("nobody")]);
    expect(await coin(table)).toBe(purse - 2);
  }
  await heir.stop();
}, 180_000);

test("a GM's note reaches a turn's waiting task, and a withdrawn turn's run is cancelled", async () => {
  await cluster.start("worker");
  const [panel, prose] = [gated(ruling({})), gated("Nothing stirs.")];
  const asked = scriptModel(provider, { referee: [panel], narrator: [prose] });
  const { table, ila } = await seat();
  await declare(ila, "the ferryman", NO_WAIT);
  await eventually(() => expect(asked.referee).toHaveLength(3));
  const latest = async () => (await table.get(`/runs/${(await table.get("/runs")).body.runs[0].run_id}`)).body;
  const { run_id, journal } = await latest();
  await table.post(`/runs/${run_id}/notes`, {
    task_id: journal.tasks.find(({ status }) => status === "pending").taskId,
    text: "CANARY: he is a spy.",
  });
  panel.open();
  await eventually(() => expect(asked.narrator).toHaveLength(1));
  expect([asked.referee[3], asked.narrator[0]].map(({ prompt }) => prompt.includes("CANARY"))).toEqual([true, false]);
  await table.withdraw("1");
  await eventually(async () => expect((await latest()).status).toBe("cancelled"));
  expect(await table.turnIds()).toEqual([]);
});
