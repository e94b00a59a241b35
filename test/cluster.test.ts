import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { decide } from "../lib/campaign/decide.ts";
import { claimCampaign } from "../lib/store/claim.ts";
import { commitChains } from "../lib/store/commit.ts";
import { openDatabase } from "../lib/store/database.ts";
import { parseTurn, waitingTurns } from "../lib/store/inbox.ts";
import { earn, follow, NO_WAIT, newTable } from "./support/play.ts";
import { eventually, startCluster } from "./support/server.ts";

const FULL_TURN = {
  status_patch: { location: "Mill" },
  ledger_append: [earn(1)],
  timeline_append: [{ summary: "Reached the mill." }],
  recap_append: "At the mill.",
};
const range = (count) => Array.from({ length: count }, (_, n) => n);

let cluster;
let apis;
let workers = [];

const startWorkers = async (count = 2) => {
  workers = await Promise.all(range(count).map(() => cluster.start("worker")));
};
const stopWorkers = () => Promise.all(workers.splice(0).map((worker) => worker.stop()));
const either = (table, n) => table.via(apis[n % 2]);
const reaches = (table, turnId, status) =>
  eventually(async () => expect((await table.turn(turnId)).status).toBe(status));

beforeAll(async () => {
  cluster = await startCluster({ TURNKEEPER_MAX_WAITING_TURNS: "200" });
  // Four at once on an empty database, so they race to migrate it.
  [apis] = await Promise.all([Promise.all([cluster.start("api"), cluster.start("api")]), startWorkers()]);
});
afterAll(() => cluster.stop());

describe("with two APIs and two workers", () => {
  test("50 racing copies of one turn give one transaction", async () => {
    const table = await newTable(apis[0]);
    const answers = await Promise.all(range(50).map((n) => either(table, n).play("once", FULL_TURN)));
    expect(answers.map(({ body }) => body.status).sort()).toEqual([
      "COMMITTED",
      ...range(49).map(() => "IDEMPOTENT_REPLAY"),
    ]);
    expect(new Set(answers.map(({ body }) => body.transaction_hash)).size).toBe(1);
    expect((await table.command("ledger")).entries).toHaveLength(1);
  });

  test("of 50 turns racing on one expected_head, one commits", async () => {
    const table = await newTable(apis[0]);
    const expected_head = await table.head();
    const answers = await Promise.all(
      range(50).map((n) => either(table, n).play(`${n}`, FULL_TURN, { expected_head })),
    );
    expect(answers.map(({ body }) => body.code ?? body.status).sort()).toEqual([
      "COMMITTED",
      ...range(49).map(() => "stale_head"),
    ]);
    expect(await table.turnIds()).toHaveLength(1);
  });

  test("turns commit in the order accepted, in many campaigns at once", async () => {
    const ids = range(60).map((n) => `${n}`);
    await Promise.all(
      range(6).map(async () => {
        const table = await newTable(apis[0]);
        const stream = await follow(table.via(apis[1]));
        for (const id of ids) expect((await either(table, id).play(id, FULL_TURN, {}, NO_WAIT)).status).toBe(202);
        await eventually(() => expect(stream.events.map(({ turn_id }) => turn_id)).toEqual(ids));
        stream.close();
        expect(await table.turnIds()).toEqual(ids);
        expect((await table.verify()).status).toBe("PASS");
      }),
    );
  });

  test("a withdrawal that races the commit either wins or is refused", async () => {
    const table = await newTable(apis[0]);
    const outcomes = await Promise.all(
      range(80).map(async (n) => {
        await table.play(`${n}`, FULL_TURN, {}, NO_WAIT);
        return [`${n}`, (await table.via(apis[1]).withdraw(`${n}`)).status];
      }),
    );
    await table.commit("last");
    const refused = outcomes.filter(([, status]) => status !== 200);
    expect(refused.every(([, status]) => status === 409)).toBe(true);
    expect((await table.turnIds()).sort()).toEqual([...refused.map(([id]) => id), "last"].sort());
  });

  test("a refused turn_id, resent at once with a good delta, commits", async () => {
    const table = await newTable(apis[0]);
    for (const n of range(20)) {
      const refused = await either(table, n).play(
        `${n}`,
        { project_updates: [{ progress_id: "unknown" }] },
        {},
        n % 2 ? NO_WAIT : {},
      );
      expect(refused.status).toBe(n % 2 ? 202 : 422);
      await either(table, n + 1).commit(`${n}`, FULL_TURN);
    }
  });

  test("a turn that the database refuses does not fail its batch mates", async () => {
    const tables = await Promise.all(
      range(4).map(() => newTable(apis[0], { recap_append: [{ recap_id: "taken", text: "" }] })),
    );
    const clash = { recap_append: [{ recap_id: "taken", text: "" }] };
    const answers = await Promise.all(range(60).map((n) => tables[n % 4].play(`${n}`, n % 7 ? FULL_TURN : clash)));
    expect(answers.map(({ status }) => status)).toEqual(range(60).map((n) => (n % 7 ? 200 : 422)));
    for (const table of tables) expect((await table.verify()).status).toBe("PASS");
  });

  test("an export made through one API is fetched from the other", async () => {
    const table = await newTable(apis[0]);
    const { download_url, artifact_bytes } = (await table.post("/exports")).body;
    expect((await apis[1].get(download_url)).bytes).toHaveLength(artifact_bytes);
  });

  test("a revoked token stops working on the other process, and its stream ends", async () => {
    const table = await newTable(apis[0]);
    const player = await table.as("player");
    const elsewhere = player.via(apis[1]);
    const stream = await follow(elsewhere);
    await apis[0].delete(`${table.path}/tokens/${player.tokenId}`);
    await new Promise((resolve) => setTimeout(resolve, 1000));
    expect((await elsewhere.get("/commands/status")).status).toBe(401);
    await stream.ended;
  });
});

describe("a failure injected at a commit step leaves nothing", () => {
  const TABLES = ["campaign_head", "story_row", "state_row", "transaction_log", "event"];
  const contents = (id) =>
    Promise.all(
      TABLES.map(async (name) => {
        const row = "to_jsonb(t) - 'fence' - 'settled_seq'";
        return (await cluster.sql.query(`SELECT ${row} AS row FROM ${name} t WHERE campaign_id = $1 ORDER BY 1`, [id]))
          .rows;
      }),
    );
  afterEach(() => cluster.sql.query("DROP FUNCTION fail CASCADE"));

  test.each([
    ["moving the head", "TRIGGER fail AFTER UPDATE ON campaign_head", "AND new.seq > old.seq"],
    ["settling the inbox row", "TRIGGER fail AFTER UPDATE ON inbox", "AND new.status = 'COMMITTED'"],
    ["appending story rows", "TRIGGER fail AFTER INSERT ON story_row", ""],
    ["changing the status", "TRIGGER fail AFTER UPDATE ON state_row", ""],
    ["inserting the transaction", "TRIGGER fail AFTER INSERT ON transaction_log", ""],
    ["writing the event", "TRIGGER fail AFTER INSERT ON event", ""],
    ["COMMIT itself", "CONSTRAINT TRIGGER fail AFTER INSERT ON event INITIALLY DEFERRED", ""],
  ])("%s", async (_, trigger, condition) => {
    const [table, neighbour] = [await newTable(apis[0]), await newTable(apis[0])];
    const before = await contents(table.id);
    await cluster.sql.query(`
      CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'injected'; END $$;
      CREATE ${trigger} FOR EACH ROW WHEN (new.campaign_id = '${table.id}' ${condition}) EXECUTE FUNCTION fail()`);
    const [failed] = await Promise.all([table.play("1", FULL_TURN), neighbour.commit("1", FULL_TURN)]);
    expect(failed.body.code).toBe("internal_error");
    expect((await table.turn("1")).status).toBe("FAILED");
    expect(await contents(table.id)).toEqual(before);
    await cluster.sql.query(
      "CREATE OR REPLACE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$",
    );
    await table.commit("1", FULL_TURN);
    expect((await table.verify()).status).toBe("PASS");
  });
});

describe("when workers come and go", () => {
  beforeAll(stopWorkers);
  afterEach(stopWorkers);

  test("a withdrawn turn never commits, even when it is sent again", async () => {
    const table = await newTable(apis[0]);
    const waiting = table.play("regret", FULL_TURN);
    await reaches(table, "regret", "QUEUED");
    expect((await table.via(apis[1]).withdraw("regret")).body.status).toBe("CANCELLED");
    expect((await waiting).body.code).toBe("turn_cancelled");
    await startWorkers();
    expect((await table.play("regret", FULL_TURN)).body.code).toBe("turn_cancelled");
    await table.commit("next");
    await table.commit("regret", {}, { declaration: "I think again." });
    expect(await table.turnIds()).toEqual(["next", "regret"]);
    expect((await table.command("ledger")).entries).toEqual([]);
  });

  test("a full line is refused until there is room, and accepted work survives the loss of all Redis data", async () => {
    const table = await newTable(apis[0]);
    for (const n of range(200)) await either(table, n).play(`${n}`, FULL_TURN, {}, NO_WAIT);
    const refused = await table.play("over", {}, {}, NO_WAIT);
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "1"]);
    expect((await table.play("7", FULL_TURN, {}, NO_WAIT)).status).toBe(202);
    await table.withdraw("199");
    expect((await table.play("over", {}, {}, NO_WAIT)).status).toBe(202);
    const job = (await table.post("/exports", {}, NO_WAIT)).headers.get("location");
    await cluster.redis.flushdb();
    expect((await apis[0].get("/readyz")).status).toBe(503);

    await startWorkers();
    await reaches(table, "over", "COMMITTED");
    expect(await table.turnIds()).toEqual([...range(199).map(String), "over"]);
    await eventually(async () => expect((await apis[1].get(job)).body).toHaveProperty("download_url"));
    expect((await apis[0].get("/readyz")).status).toBe(200);
  });

  test("a commit is refused if its fence, head or inbox row has moved on", async () => {
    const db = openDatabase(cluster.databaseUrl);
    const table = await newTable(apis[0]);
    const campaignId = table.id;
    async function prepare() {
      const { fence, state, keys } = await claimCampaign(db.queries, campaignId);
      const [{ turns }] = await waitingTurns(db, [{ campaignId, after: 0 }]);
      const decision = await decide({ state, keys }, parseTurn(turns[0].request), "2027-01-01T00:00:00+00:00");
      return {
        campaignId,
        fence,
        from: state.tip,
        settlements: [{ ...turns[0], status: "COMMITTED", decision }],
      };
    }
    const commit = async (chain) => (await commitChains(db, [chain]))[0];
    for (const id of ["withdrawn", "kept"]) await table.play(id, FULL_TURN, {}, NO_WAIT);

    const ofWithdrawn = await prepare();
    await table.withdraw("withdrawn");
    expect(await commit(ofWithdrawn)).toBe("overtaken");
    const [old, current] = [await prepare(), await prepare()];
    expect(await commit(old)).toBe("overtaken");
    expect(await commit({ ...current, from: { ...current.from, head: "state:other" } })).toBe("overtaken");
    expect(await commit({ ...current, from: { ...current.from, hash: "other" } })).toBe("overtaken");
    expect(await table.turnIds()).toEqual([]);
    expect(await commit(current)).toBe("done");
    expect(await table.turnIds()).toEqual(["kept"]);
    await db.close();
  });

  test.each(["SIGSTOP", "SIGKILL"])("another worker takes over from one that got %s under load", async (signal) => {
    await startWorkers(1);
    const [first] = workers;
    const table = await newTable(apis[0]);
    await table.commit("warm", FULL_TURN);
    workers.push(await cluster.start("worker"));
    const played = range(8).map(async (client) => {
      for (const n of range(20)) {
        await either(table, client).commit(`${client}-${n}`, FULL_TURN);
        if (client === 0 && n === 5) first.child.kill(signal);
        if (client === 0 && n === 12) first.child.kill("SIGCONT");
      }
    });
    await Promise.all(played);
    first.child.kill("SIGCONT");
    expect(new Set(await table.turnIds()).size).toBe(161);
    expect((await table.command("ledger")).entries).toHaveLength(161);
    expect((await table.verify()).status).toBe("PASS");
  });
});
