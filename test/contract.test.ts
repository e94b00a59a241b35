/** The clauses of docs/contracts.md that no test of a feature asserts. */
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import yauzl from "yauzl";
import { AdjudicationReceipt, ExecutionReceipt } from "../lib/evidence/shapes.ts";
import * as teams from "../lib/teams/index.ts";
import { scratchFolder, unpack } from "./support/package.ts";
import { BLOCK, PANEL } from "./support/panel.ts";
import { earn, importTable, NO_WAIT, newTable, sendZip, spend } from "./support/play.ts";
import { startProvider } from "./support/provider.ts";
import { eventually, startCluster, startServer } from "./support/server.ts";
import { refusal } from "./support/teams-documents.ts";
import { at, CAMP, secret } from "./support/world.ts";

const PROJECTIONS = ["status", "ledger", "projects", "timeline", "recap"];
const FILES = ["CAMPAIGN_MANIFEST.json", "campaign.sqlite", "AI_DM_RUNTIME_PRIMER.md", "STORY_SO_FAR.md"];

const words = (text) => text.split(" ");
const stampOf = ({ state_head, transaction_hash }) => ({ state_head, transaction_hash });
const projectionsOf = (table) => Promise.all(PROJECTIONS.map(table.command));

describe("the campaign contract", () => {
  let server;
  beforeAll(async () => {
    server = await startServer();
  });
  afterAll(() => server.stop());

  test("a campaign takes all that it owns to a server that never saw it", async () => {
    const table = await newTable(server, CAMP);
    await server.call("PUT", `${table.path}/primer`, "Tolls are steep.");
    await server.call("PUT", `${table.path}/books/atlas.md`, "The river runs east.");
    await table.commit("1", { ledger_append: [spend(5)], recap_append: "Paid.", seal: [secret("well", "It is dry.")] });
    const { checkpoint_id } = (await table.post("/checkpoints")).body;
    const opened = await unpack(await table.exportZip());
    opened.write("STORY_SO_FAR.md", "They came by the weir.");
    await opened.repair();

    const other = await startServer();
    onTestFinished(() => other.stop());
    const moved = await importTable(other, await opened.zip());
    expect(await projectionsOf(moved)).toEqual(await projectionsOf(table));
    expect(await moved.command("sheet")).toEqual(await table.command("sheet"));
    expect((await moved.get("/secrets")).body.sealed).toContainEqual(expect.objectContaining({ id: "well" }));
    expect((await moved.get("/primer")).text).toBe("Tolls are steep.");
    expect((await moved.get("/books/atlas.md")).text).toBe("The river runs east.");
    expect((await moved.get("/story")).body.text).toContain("They came by the weir.");
    expect((await moved.get("/manifest")).body).toMatchObject({
      last_checkpoint_id: checkpoint_id,
      current_resume_hash: opened.manifest().current_resume_hash,
    });
  });

  test("an export has the four files and the three folders", async () => {
    const { zipFile } = await unpack(await (await newTable(server)).exportZip());
    const names = [];
    for await (const entry of (await yauzl.openPromise(zipFile)).eachEntry()) names.push(entry.fileName);
    expect(names).toEqual(expect.arrayContaining([...FILES, "books/", "checkpoints/", "migrations/"]));
  });

  test.each(FILES)("a package is refused without %s", async (name) => {
    const opened = await unpack(await (await newTable(server)).exportZip());
    rmSync(join(opened.folder, name));
    expect(await opened.validate()).toMatchObject({ status: "FAIL", errors: [expect.stringContaining(name)] });
  });

  test("a later state under a grander name, or in checkpoints/, is not taken for the current one", async () => {
    const table = await newTable(server);
    const current = await table.commit("1", { recap_append: "Now." });
    const opened = await unpack(await table.exportZip());
    await table.commit("2", { recap_append: "Later." });
    const laterZip = await table.exportZip();
    const later = await unpack(laterZip);
    for (const name of ["CURRENT", "MASTER", "FINAL", "COMPLETE", "checkpoints/newest"]) {
      opened.write(`${name}.sqlite`, later.read("campaign.sqlite"));
      opened.write(`${name}_CAMPAIGN_MANIFEST.json`, later.read("CAMPAIGN_MANIFEST.json"));
    }
    opened.write("checkpoints/newest.zip", laterZip);

    expect(await opened.validate()).toMatchObject({ status: "PASS", ...stampOf(current) });
    const imported = await importTable(server, await opened.zip());
    expect(await imported.command("recap")).toMatchObject({ ...stampOf(current), entries: [{ text: "Now." }] });
  });

  test("an export's manifest, head, last transaction and six projections agree", async () => {
    const table = await newTable(server);
    const stamp = stampOf(await table.commit("1", { recap_append: "Only the recap changes." }));
    const opened = await unpack(await table.exportZip());
    const stamps = (column, from) => opened.select(`SELECT ${column} AS state_head, transaction_hash FROM ${from}`);
    expect(opened.manifest()).toMatchObject({
      current_state_head: stamp.state_head,
      current_projection_head: stamp.state_head,
      current_transaction_hash: stamp.transaction_hash,
    });
    expect(stamps("state_head_id", "state_head")).toEqual([stamp]);
    expect(stamps("resulting_state_head", "transaction_log ORDER BY seq DESC LIMIT 1")).toEqual([stamp]);
    expect(stamps("state_head_id", "current_projection")).toEqual(Array(6).fill(stamp));
  });

  describe("a package is refused if one part is left on the prior head or hash", () => {
    const inManifest = (name) => (opened, value) => opened.editManifest({ [name]: value });
    const inHead = (column) => (opened, value) => opened.run(`UPDATE state_head SET ${column} = ?`, value);
    const inLedger = (column) => (opened, value) =>
      opened.run(`UPDATE current_projection SET ${column} = ? WHERE projection_kind = 'ledger'`, value);

    test.each([
      ["the manifest", "state_head", inManifest("current_state_head"), /manifest lags/],
      ["the manifest", "transaction_hash", inManifest("current_transaction_hash"), /current_transaction_hash/],
      ["the head", "state_head", inHead("state_head_id"), /state_head is not the last/],
      ["the head", "transaction_hash", inHead("transaction_hash"), /state_head is not the last/],
      ["a projection", "state_head", inLedger("state_head_id"), /ledger projection is not at the last/],
      ["a projection", "transaction_hash", inLedger("transaction_hash"), /ledger projection is not at the last/],
    ])("%s, on its %s", async (_, field, setBack, fault) => {
      const table = await newTable(server);
      const prior = await table.commit("1");
      await table.commit("2");
      const opened = await unpack(await table.exportZip());
      setBack(opened, prior[field]);
      expect((await sendZip(server, await opened.zip())).body).toMatchObject({
        code: "package_invalid",
        detail: expect.stringMatching(fault),
      });
    });
  });

  test("a new campaign has one transaction, Genesis, and stands at its head", async () => {
    const table = await newTable(server, CAMP);
    const log = await table.log();
    expect(log).toMatchObject([{ seq: 0, turn_id: "GENESIS", committed: true, domain_delta: CAMP }]);
    expect(await table.command("status")).toMatchObject({
      state_head: log[0].resulting_state_head,
      transaction_hash: log[0].transaction_hash,
    });
  });

  test("a transaction records each of the contract's fields", async () => {
    const table = await newTable(server, { status_patch: { phase: "Camp", campaign_time: at(5) } });
    const declaration = "  I say “wait”,\r\nand sit. ";
    const delta = { recap_append: "They waited.", source_references: ["book:atlas.md"] };
    const result = await table.commit("wait", delta, { declaration, phase_after: "Watch", campaign_time_after: at(9) });
    const [genesis, entry] = await table.log();
    expect(entry).toMatchObject({
      transaction_id: `txn:${result.transaction_hash.slice(0, 32)}`,
      turn_id: "wait",
      declaration,
      prior_state_head: genesis.resulting_state_head,
      resulting_state_head: result.state_head,
      previous_transaction_hash: genesis.transaction_hash,
      transaction_hash: result.transaction_hash,
      phase_before: "Camp",
      phase_after: "Watch",
      campaign_time_before: at(5),
      campaign_time_after: at(9),
      domain_delta: delta,
      validation_receipt: { checks: expect.arrayContaining(["delta_shape"]) },
      source_references: ["book:atlas.md"],
      committed: true,
    });
  });

  test("a resend spends nothing, moves neither time nor head, and gives the first transaction", async () => {
    const table = await newTable(server, { ledger_append: [earn(10)] });
    const pay = (minutes) => table.play("pay", { ledger_append: [spend(4)] }, { campaign_time_after: at(minutes) });
    const first = (await pay(10)).body;
    await table.commit("walk", {}, { campaign_time_after: at(20) });
    const before = [await projectionsOf(table), await table.log()];
    for (const minutes of [10, 30]) {
      expect((await pay(minutes)).body).toMatchObject({
        status: "IDEMPOTENT_REPLAY",
        transaction_id: first.transaction_id,
        ...stampOf(first),
      });
    }
    expect([await projectionsOf(table), await table.log()]).toEqual(before);
    expect((await table.get("/commands/ledger")).body.balances).toMatchObject([{ balance: "6" }]);
  });

  test("values keep each of the eight provenance classes, and take no ninth", async () => {
    const table = await newTable(server, CAMP);
    const set = (provenance, more = {}) => ({ op: "set", record: "bram", attribute: provenance, provenance, ...more });
    const open = [
      ...words("EXACT DERIVED GENERATED_CANON NORMALIZED").map((name) => set(name, { value: 1 })),
      set("BOUNDED", { bounds: { min: 1, max: 2 } }),
      set("FUTURE_UNKNOWN"),
      set("NOT_TRACKED"),
    ];
    const sealed = set("SEALED", { value: 1 });
    await table.commit("1", { world: open, hidden: { world: [sealed] } });
    const moved = await importTable(server, await table.exportZip());
    for (const { provenance } of [...open, sealed]) {
      const { body } = await moved.get(`/why/${encodeURIComponent(`bram/attribute/${provenance}`)}`);
      expect(body).toMatchObject({ body: { provenance } });
    }
    expect((await table.play("2", { world: [set("GUESSED", { value: 1 })] })).body).toMatchObject({
      code: "invalid_request",
      detail: expect.stringContaining("provenance"),
    });
  });

  test("First Establishment cannot bring a secret into the open", async () => {
    const table = await newTable(server, { ...CAMP, seal: [secret("duke", 1, { terms: ["vampire"] })] });
    const rumour = (text) => ({ establish: [{ op: "fact", id: "rumour", text, reason: "Somebody asked." }] });
    expect((await table.play("1", rumour("The duke is a vampire."))).body.code).toBe("sealed_leak");
    await table.commit("1", rumour("The duke is away."));
  });

  test("no delta records any of the ten choices that are the player's", async () => {
    const table = await newTable(server);
    const choices = "action dialogue tactics power_use belief conclusion emotion priority allocation acceptance";
    for (const choice of words(choices)) {
      const { body } = await table.play(choice, { status_patch: { notes: { [`player_${choice}`]: "Decided." } } });
      expect(body).toMatchObject({ code: "player_sovereignty", detail: expect.stringContaining(choice) });
    }
    await table.commit("name", { status_patch: { notes: { player_name: "Sam" } } });
    expect(await table.turnIds()).toEqual(["name"]);
  });

  test("a checkpoint adds no transaction, and moves neither head nor hash", async () => {
    const table = await newTable(server);
    const stamp = stampOf(await table.commit("1"));
    const log = await table.log();
    expect(await table.post("/checkpoints")).toMatchObject({ status: 201, body: stamp });
    expect(await table.log()).toEqual(log);
    expect(await table.command("status")).toMatchObject(stamp);
  });
});

describe("the Legion contract", () => {
  const ORDINARY = { kind: "strategy", strategy: "panel", objective: "Who did it?" };
  const STOPPING = { ...ORDINARY, execution: { durability: "journal", advancement: "checkpoint" } };

  /** A cluster that allows durable runs, with a campaign on one `serve` process. */
  async function startHost() {
    const provider = await startProvider();
    onTestFinished(() => provider.stop());
    provider.respond(({ prompt }) => (prompt.startsWith("REVIEW") ? { json: BLOCK } : "The cook."));
    const config = join(scratchFolder(), "teams.json");
    writeFileSync(config, JSON.stringify({ ...PANEL, enableDurableRuns: true }));
    const cluster = await startCluster({ ...provider.env(), TURNKEEPER_TEAMS_CONFIG: config });
    onTestFinished(() => cluster.stop());
    const server = await cluster.start("serve");
    return { provider, cluster, server, table: await newTable(server) };
  }

  test("an ordinary run has no journal or mailbox, and its children no tools or memory of the last", async () => {
    const { provider, cluster, table } = await startHost();
    const run = (await table.post("/runs", ORDINARY)).body;
    expect(run).toMatchObject({ status: "completed", durable: false });
    const note = await table.post(`/runs/${run.run_id}/notes`, { task_id: "weigh", text: "Be brief." });
    expect(note.body.detail).toMatch(/ordinary run/);
    expect((await cluster.sql.query("SELECT 1 FROM run_event")).rowCount).toBe(0);

    await table.post("/runs", ORDINARY);
    const asked = provider.requests.map(({ body }) => body);
    expect(asked).toHaveLength(10);
    expect(asked.slice(5)).toEqual(asked.slice(0, 5));
    for (const body of asked) expect(body).not.toHaveProperty("tools");
  });

  test("resume, steer and cancel write nothing on a Host that cannot flush, where inspect still works", async () => {
    const { provider, cluster, server, table } = await startHost();
    const { run_id: runId } = (await table.post("/runs", STOPPING)).body;
    await server.stop();
    const unflushed = table.via(await cluster.start("serve", { PGOPTIONS: "-c synchronous_commit=off" }));
    const act = async (action, more) => (await unflushed.post("/runs", { kind: "run", action, runId, ...more })).body;
    const stored = async () => [
      (await cluster.sql.query("SELECT fence, ended_at FROM team_run")).rows,
      (await unflushed.get(`/runs/${runId}/journal`)).text,
      provider.requests.length,
    ];
    const proposal = {
      schemaVersion: 1,
      deltaId: "tighten",
      basePlanVersion: 1,
      reason: "Fewer will do.",
      evidence: [],
      operations: [{ kind: "narrow-limits", limits: { ...PANEL.strategies.panel.limits, maxAgents: 7 } }],
    };
    const before = await stored();
    for (const [action, more] of [["resume"], ["steer", { proposal }], ["cancel"]])
      expect((await act(action, more)).code, action).toBe("LEGION_DURABLE_FLUSH_UNAVAILABLE");
    expect(await stored()).toEqual(before);
    expect((await act("inspect")).status).toBe("suspended");
    expect((await act("retry")).code).toBe("REQUEST_INVALID");
  });

  test("a note whose reader was killed is delivered again", async () => {
    const { provider, cluster, server, table } = await startHost();
    const run = `/runs/${(await table.post("/runs", STOPPING)).body.run_id}`;
    await table.post(`${run}/notes`, { task_id: "review", text: "Mind the gardener." });
    const reviews = () => provider.requests.filter(({ prompt }) => prompt.startsWith("REVIEW"));
    provider.respond(() => ({ hang: true }));
    await table.post(`${run}/resume`, undefined, NO_WAIT);
    await eventually(() => expect(reviews()).toHaveLength(1));
    await server.stop("SIGKILL");

    provider.respond(() => ({ json: BLOCK }));
    const heir = table.via(await cluster.start("serve"));
    await eventually(async () => expect((await heir.get(run)).body.journal.readyFrontier).toEqual(["weigh"]));
    expect(reviews().map(({ prompt }) => prompt.includes("Mind the gardener."))).toEqual([true, true]);
  });

  test("journal events are of schemaVersion 1, and replay takes no other", async () => {
    const { table } = await startHost();
    const { run_id } = (await table.post("/runs", STOPPING)).body;
    const lines = (await table.get(`/runs/${run_id}/journal`)).text.trim().split("\n");
    expect(teams.replay(lines.join("\n")).runs).toHaveProperty(run_id);
    for (const [index, line] of lines.entries()) {
      const event = JSON.parse(line);
      expect(event.data.schemaVersion).toBe(1);
      const newer = lines.with(index, JSON.stringify({ ...event, data: { ...event.data, schemaVersion: 2 } }));
      expect(refusal(() => teams.replay(newer.join("\n"))).message).toMatch(
        new RegExp(`line ${index + 1}:.*schemaVersion`),
      );
    }
  });

  test.each([
    [
      "legion-execution-receipt-v1",
      ExecutionReceipt,
      "schemaVersion signerId payload signature",
      "campaignId executionCommit casePackSha256 packCommitmentId startedAt endedAt executionId caseId repeat pairId arm order exposure status artifact provenance usage timing infraReceipt",
    ],
    [
      "legion-adjudication-receipt-v2",
      AdjudicationReceipt,
      "schemaVersion batchId blinded signerId payload signature",
      "campaignId strategy startedAt endedAt catalogDigest executionCommit deploymentHardBudget casePackSha256 rubricSha256 thresholdsSha256 scoredRunsSha256",
    ],
  ])("a signed receipt needs its fields, and takes no other: %s", (version, shape, envelope, payload) => {
    expect(shape.shape.schemaVersion.value).toBe(version);
    for (const [part, fields] of [
      [shape, envelope],
      [shape.shape.payload, payload],
    ]) {
      const faults = part.safeParse({ extra: 1 }).error.issues.map(({ path, keys }) => (keys ?? path).join());
      expect(faults.sort()).toEqual([...words(fields), "extra"].sort());
    }
  });
});
