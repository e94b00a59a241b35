import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hashJson } from "../lib/campaign/hash.ts";
import { canonical } from "../lib/campaign/json.ts";
import { earn, follow, NO_WAIT, newTable, spend } from "./support/play.ts";
import { eventually, startServer } from "./support/server.ts";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

describe("a turn", () => {
  test("moves the manifest, the log and every projection to one head", async () => {
    const table = await newTable(server, { ledger_append: [earn(10)] });
    const before = await table.head();
    const result = await table.commit(
      "1",
      {
        ledger_append: [spend(4)],
        recap_append: "Paid the toll.",
        status_patch: { location: "Bridge", phase: "Lost" },
      },
      {
        narration: "The gate lifts.",
        phase_after: "Travel",
        campaign_time_after: { axis: "campaign", elapsed_minutes: 5 },
      },
    );
    expect(result).toMatchObject({ prior_state_head: before, mutated: true, narration: "The gate lifts." });
    const stamp = { state_head: result.state_head, transaction_hash: result.transaction_hash };
    for (const name of ["status", "ledger", "projects", "timeline", "recap"]) {
      expect((await table.get(`/commands/${name}`)).body).toMatchObject({
        command: `/${name}`,
        ...stamp,
        content: stamp,
      });
    }
    expect(await table.command("status")).toMatchObject({ phase: "Travel", location: "Bridge" });
    expect(canonical((await table.command("ledger")).entries[1])).toBe(
      '{"account":"coin","amount":-4.0,"campaign_time":{"axis":"campaign","elapsed_minutes":0},"entry_id":"ledger:1:0","memo":"Spent","provenance":"EXACT","unit":"coin"}',
    );
    expect((await table.get("/manifest")).body).toMatchObject({
      current_state_head: result.state_head,
      current_projection_head: result.state_head,
      current_transaction_hash: result.transaction_hash,
      current_resume_hash: hashJson(await table.command("recap")),
    });
    const { seq, transaction_id, transaction_hash, declaration_sha256, committed_at, ...entry } = (
      await table.log()
    )[1];
    expect(hashJson(entry)).toBe(result.transaction_hash);
    expect(await table.verify()).toMatchObject({ status: "PASS", errors: [] });
  });

  test("follows a Genesis that holds the whole starting state", async () => {
    const table = await newTable(server, { status_patch: { location: "Weir" }, recap_append: "It begins." });
    expect((await table.log())[0]).toMatchObject({
      seq: 0,
      turn_id: "GENESIS",
      prior_state_head: "GENESIS_ZERO",
      previous_transaction_hash: "0".repeat(64),
      phase_before: "Control",
      domain_delta: { status_patch: { location: "Weir", phase: "Narrative", notes: [] }, recap_append: "It begins." },
    });
  });

  test("sent again is replayed, and says when its delta was not used", async () => {
    const table = await newTable(server, { ledger_append: [earn(10)] });
    const { validation, ...first } = await table.commit("pay", { ledger_append: [spend(1)] });
    const replay = { ...first, status: "IDEMPOTENT_REPLAY", mutated: false };
    expect((await table.play("pay", { ledger_append: [spend(1)] })).body).toEqual(replay);
    expect((await table.play("pay", { ledger_append: [spend(2)] })).body).toEqual({ ...replay, delta_ignored: true });
    expect(await table.play("pay", {}, { declaration: "I run." })).toMatchObject({
      status: 409,
      body: { code: "turn_id_conflict" },
    });
    const { seat } = await table.as("player");
    expect((await table.play("pay", {}, { seat })).body.detail).toMatch(/another seat/);
    expect(await table.turnIds()).toEqual(["pay"]);
  });

  test.each([
    "a/b c?d#e",
    "100%",
    "%2F",
    "meta",
    "wait",
    "12",
    "a:b",
    "nul\0",
    "two\nlines",
    "🎲".repeat(200),
    "__proto__",
  ])("can have the odd id %#", async (id) => {
    const table = await newTable(server);
    const sent = await table.play(id, { recap_append: `${id}\0` }, { declaration: `\ufeff ${id}\r\n` }, NO_WAIT);
    expect(sent).toMatchObject({ status: 202, body: { turn_id: id } });
    await eventually(async () =>
      expect((await server.get(sent.headers.get("location"))).body).toMatchObject({ status: "COMMITTED", turn_id: id }),
    );
    expect((await table.log())[1].declaration).toBe(`\ufeff ${id}\r\n`);
    expect((await table.command("recap")).entries[0].text).toBe(`${id}\0`);
  });

  test("updates a project field by field", async () => {
    const project = {
      progress_id: "raft",
      model_type: "STAGED_PROJECT",
      title: "Raft",
      owner_id: "ila",
      legacy_progress: 1,
    };
    const table = await newTable(server, { project_updates: [{ ...project, blockers: ["no rope"] }] });
    await table.commit("1", { project_updates: [{ progress_id: "raft", blockers: [], legacy_progress: null }] });
    expect((await table.command("projects")).projects).toMatchObject([{ ...project, blockers: [], status: "ACTIVE" }]);
    await table.commit("2", { project_updates: [{ progress_id: "raft", status: "COMPLETE" }] });
    expect((await table.command("projects")).projects).toEqual([]);
  });
});

describe("a refusal names its cause and changes nothing", () => {
  const deep = (levels) => (levels === 0 ? 1 : { a: deep(levels - 1) });
  test.each([
    [{ delta: { weather: "rain" } }, 422, "invalid_request", /weather/],
    [{ delta: [] }, 422, "invalid_request", /delta/],
    [{ delta: { status_patch: { mood: 1 } } }, 422, "invalid_request", /status_patch.*mood/],
    [{ delta: { ledger_append: [{ ...earn(1), amount: "3" }] } }, 422, "invalid_request", /ledger_append\[0\].amount/],
    [{ delta: { ledger_append: [{ ...earn(1), unit: null }] } }, 422, "invalid_request", /unit/],
    [
      { delta: { project_updates: [{ progress_id: "new" }] } },
      422,
      "invalid_request",
      /model_type, title and owner_id/,
    ],
    [{ delta: { recap_append: [{ recap_id: "taken", text: "Again." }] } }, 422, "invalid_request", /"taken"/],
    [
      { delta: { timeline_append: [{ summary: "Clashes with an id given earlier." }] } },
      422,
      "invalid_request",
      /"event:t:0"/,
    ],
    [
      { delta: { status_patch: { notes: [{ "Player-Emotion": "glad" }] } } },
      422,
      "player_sovereignty",
      /Player-Emotion/,
    ],
    [{ delta: { status_patch: { notes: deep(63) } } }, 422, "invalid_request", /levels deep/],
    [{ delta: { recap_append: "x".repeat(1024 * 1024) } }, 413, "too_large", /delta/],
    [{ declaration: "é".repeat(32 * 1024 + 1) }, 413, "too_large", /declaration/],
    [{ declaration: "x".repeat(8 * 1024 * 1024) }, 413, "too_large", /request/],
    [{ declaration: " \n" }, 422, "invalid_request", /declaration/],
    [{ declaration: "half \ud83c" }, 422, "invalid_request", /lone surrogate/],
    [{ turn_id: "GENESIS" }, 422, "invalid_request", /turn_id/],
    [{ turn_id: "x".repeat(201) }, 422, "invalid_request", /turn_id/],
    [{ seat: "nobody" }, 422, "invalid_request", /no seat/],
    [{ expected_head: "state:old" }, 409, "stale_head", /expected_head/],
  ])("case %#", async (request, status, code, detail) => {
    const table = await newTable(server, {
      recap_append: [{ recap_id: "taken", text: "First." }],
      timeline_append: [{ event_id: "event:t:0", summary: "First." }],
    });
    const head = await table.head();
    const refused = await table.play("t", {}, request);
    expect(refused.body).toMatchObject({ status, code, detail: expect.stringMatching(detail) });
    expect([refused.status, refused.headers.get("content-type")]).toEqual([status, "application/problem+json"]);
    expect(await table.head()).toBe(head);
    await table.commit("t", { status_patch: { notes: deep(62) } });
  });

  test("a body with a byte-order mark is read, and one that is not UTF-8 is refused", async () => {
    const table = await newTable(server);
    const text = '{"turn_id": "1", "declaration": "Café", "delta": {}}';
    expect((await table.post("/turns", Buffer.from(text, "latin1"))).body.detail).toMatch(/UTF-8/);
    expect((await table.post("/turns", Buffer.from(`\ufeff${text}`))).body.status).toBe("COMMITTED");
  });
});

test("lists come in pages, with nothing missed or repeated", async () => {
  const table = await newTable(server);
  for (let n = 0; n < 7; n++) await table.commit(`${n}`, { recap_append: `${n}` });
  const pages = [];
  for (let cursor = ""; cursor !== null; ) {
    const { body } = await table.get(`/commands/recap?limit=3${cursor && `&cursor=${cursor}`}`);
    pages.push(body.content.entries.map(({ text }) => text).join(""));
    cursor = body.cursor;
  }
  expect(pages).toEqual(["456", "123", "0"]);
  const first = (await table.get("/transactions?limit=4")).body;
  const second = (await table.get(`/transactions?limit=4&after=${first.next}`)).body;
  expect([...first.transactions, ...second.transactions].map(({ seq }) => seq)).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  expect(second.next).toBeNull();
  expect((await table.get("/transactions?limit=1001")).body.detail).toMatch(/limit/);
});

test("a checkpoint is named by the manifest, and does not move the head", async () => {
  const table = await newTable(server);
  const { state_head } = await table.commit("1");
  await table.post("/checkpoints");
  const saved = await table.post("/checkpoints");
  expect(saved).toMatchObject({ status: 201, body: { state_head, gameplay_head_advanced: false } });
  expect(saved.body.checkpoint_id).toMatch(new RegExp(`^checkpoint:${state_head.slice(6, 22)}:[0-9a-f]{12}$`));
  expect((await table.get("/manifest")).body).toMatchObject({
    current_state_head: state_head,
    last_checkpoint_id: saved.body.checkpoint_id,
  });
});

test("an event stream resumes with no gap or repeat", async () => {
  const table = await newTable(server);
  await table.commit("before");
  const live = await follow(table);
  await table.commit("seen");
  await table.post("/checkpoints");
  await eventually(() =>
    expect(live.events).toMatchObject([
      { id: 2, turn_id: "seen" },
      { id: 3, type: "checkpoint_saved" },
    ]),
  );
  live.close();
  const ids = Array.from({ length: 120 }, (_, n) => n);
  await Promise.all(ids.slice(0, 60).map((n) => table.commit(`${n}`)));
  const [resumed] = await Promise.all([
    follow(table, { "last-event-id": "3" }),
    ...ids.slice(60).map((n) => table.commit(`${n}`)),
  ]);
  await eventually(() => expect(resumed.events.map(({ id }) => id)).toEqual(ids.map((n) => n + 4)));
  expect(resumed.events.map(({ turn_id }) => turn_id)).toEqual((await table.turnIds()).slice(2));
  resumed.close();
  expect((await table.get("/events", { "last-event-id": "999" })).status).toBe(422);
});

test("the log refuses an update, and verify names a row that was changed behind its back", async () => {
  const table = await newTable(server, { ledger_append: [{ ...earn(10), entry_id: "purse" }] });
  await expect(server.sql.query("UPDATE transaction_log SET hash = ''")).rejects.toThrow(/only grows/);
  await server.sql.query("UPDATE story_row SET data = replace(data, '10.0', '99.0') WHERE campaign_id = $1", [
    table.id,
  ]);
  expect(await table.verify()).toMatchObject({ status: "FAIL", errors: [expect.stringContaining('"purse"')] });
});
