import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { cli, envOf } from "./support/cli.ts";
import { connect } from "./support/mcp.ts";
import { gated } from "./support/model.ts";
import { BLOCK, PANEL } from "./support/panel.ts";
import { NO_WAIT, newTable } from "./support/play.ts";
import { startProvider } from "./support/provider.ts";
import { eventually, startServer, withCluster } from "./support/server.ts";

const folder = mkdtempSync(join(tmpdir(), "turnkeeper-test-"));
const file = (name, content) => {
  writeFileSync(join(folder, name), JSON.stringify(content));
  return join(folder, name);
};
const advancement = {
  kind: "stair-step",
  plannerMember: "chair",
  verifierMember: "critic",
  advancement: "continuous",
  pauseOn: ["block"],
};
const DURABLE = {
  ...PANEL,
  enableDurableRuns: true,
  strategies: { ...PANEL.strategies, stairs: { ...PANEL.strategies.panel, advancement } },
};
let [provider, env, server, table] = [];
beforeAll(async () => {
  provider = await startProvider();
  env = { ...provider.env(), TURNKEEPER_TEAMS_CONFIG: file("teams.json", DURABLE) };
  server = await startServer(env);
  table = await newTable(server);
});
afterAll(async () => {
  await Promise.all([server.stop(), provider.stop()]);
  rmSync(folder, { recursive: true });
});

const panel = (advancement = undefined, limits = undefined) => ({
  kind: "strategy",
  strategy: "panel",
  objective: "Who did it?",
  limits,
  execution: { durability: "journal", advancement },
});
const stageOf = ({ prompt }) => prompt.match(/^[A-Z]+/)[0];
const called = () => provider.requests.map(stageOf);

/** Each stage takes its replies in turn, and then its usual one. */
function script(replies = {}) {
  const usual = { ASK: "Perhaps.", REVIEW: { json: BLOCK }, WEIGH: "The cook.", AGAIN: "The maid." };
  provider.requests.length = 0;
  provider.respond((request) => {
    const reply = replies[stageOf(request)]?.shift() ?? usual[stageOf(request)];
    return typeof reply === "function" ? reply() : reply;
  });
}

const start = async (request, headers = {}, at = table) => (await at.post("/runs", request, headers)).body;
const act = async ({ run_id }, action, body = undefined, at = table) =>
  (await at.post(`/runs/${run_id}/${action}`, body)).body;
const ended = async ({ run_id }, at = table) => (await at.get(`/runs/${run_id}/end`)).body;
const eventsOf = async ({ run_id }, at = table) =>
  (await at.get(`/runs/${run_id}/journal`)).text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const statuses = (events, family) =>
  events.filter(({ type }) => type === `legion/${family}-state`).map(({ data }) => data.record.status);

/** Puts another task in the place of the last. */
function replaceWeigh({ journal }, change = {}) {
  const { taskId, primitive, ...node } = journal.currentPlan.graph.nodes.weigh;
  const added = "@legion/delta/rethink/again";
  return {
    schemaVersion: 1,
    deltaId: "rethink",
    basePlanVersion: 1,
    reason: "Ask it another way.",
    evidence: [],
    operations: [
      {
        kind: "add-node",
        localId: "again",
        node: { ...node, primitive: { ...primitive, prompt: "AGAIN" }, ...change },
      },
      { kind: "supersede-pending", taskId, replacement: added },
    ],
  };
}

test("a durable run asks and answers just as an ordinary one does", async () => {
  script();
  const ordinary = await start({ ...panel(), execution: undefined });
  const asked = provider.requests.map(({ body }) => body);
  script();
  const durable = await start(panel());
  expect(provider.requests.map(({ body }) => body)).toEqual(asked);
  expect(durable.outcome).toEqual({ ...ordinary.outcome, runId: durable.run_id });
  expect([ordinary.durable, durable.durable, durable.journal.run.status]).toEqual([false, true, "completed"]);
  expect(durable.input_tokens).toBe(ordinary.input_tokens);
  expect((await act(ordinary, "resume")).detail).toMatch(/ordinary run/);
});

test("it is degraded, fails, and passes its limits as an ordinary one does", async () => {
  const kinds = [];
  for (const [replies, limits] of [
    [{ ASK: [{ status: 500 }] }],
    [{ REVIEW: ["No JSON."] }],
    [{ WEIGH: [{ hang: true }] }, { deadlineMs: 1500 }],
    [{}, { maxOutputBytes: 20 }],
  ]) {
    script(replies);
    const { outcome } = await start(panel(undefined, limits));
    kinds.push(outcome.failure?.code ?? outcome.kind);
  }
  expect(kinds).toEqual(["degraded", expect.stringMatching(/^[A-Z_]+$/), "cancelled", expect.stringMatching(/OUTPUT/)]);
  await eventually(() => expect(provider.open()).toBe(0));
});

test("a run stops at each milestone, takes a note and a new plan, and writes all eight families", async () => {
  script();
  const run = await start(panel("checkpoint"));
  expect(run).toMatchObject({
    status: "suspended",
    outcome: null,
    journal: { readyFrontier: ["review"], nextDecision: "pause" },
  });
  const note = { task_id: "review", text: "Mind the gardener.", key: "one" };
  await act(run, "notes", note);
  expect((await act(run, "notes", note)).journal.mailCounts.queued).toBe(1);
  expect((await act(run, "notes", { ...note, text: "Other." })).detail).toMatch(/another note/);
  expect((await act(run, "notes", { task_id: "ask", text: "Late." })).detail).toMatch(/succeeded/);
  await act(run, "notes", { task_id: "weigh", text: "Never read." });
  expect(called()).toEqual(["ASK", "ASK", "ASK"]);

  expect((await act(run, "resume")).status).toBe("suspended");
  expect(provider.requests.at(-1).prompt).toContain("Mind the gardener.");
  expect((await act(run, "steer", { proposal: replaceWeigh(run, { profile: "adviser" }) })).detail).toMatch(
    /authority-widening/,
  );
  expect(await act(run, "steer", { proposal: replaceWeigh(run) })).toMatchObject({
    status: "suspended",
    journal: { run: { currentPlanVersion: 2 } },
  });
  expect((await act(run, "steer", { proposal: replaceWeigh(run) })).detail).toMatch(/stale-base/);
  expect((await act(run, "resume")).outcome).toMatchObject({ kind: "completed", final: { value: "The maid." } });
  expect(called().slice(3)).toEqual(["REVIEW", "AGAIN"]);

  const events = await eventsOf(run);
  expect(new Set(events.map(({ type }) => type)).size).toBe(8);
  expect(statuses(events, "mail")).toEqual([
    "queued",
    "queued",
    "reserved",
    "incorporated",
    "acknowledged",
    "discarded",
  ]);
  expect(statuses(events, "continuation")).toEqual([
    "available",
    "consumed",
    "available",
    "invalidated",
    "available",
    "consumed",
  ]);
  expect((await act(run, "resume")).status).toBe("completed");
  expect((await act(run, "steer", { proposal: replaceWeigh(run) })).detail).toMatch(/has ended/);
  expect(await eventsOf(run)).toEqual(events);
});

test("a stair-step Strategy stops only when its verifier blocks", async () => {
  script({ REVIEW: [{ json: { ...BLOCK, verdict: "pass" } }] });
  const stairs = () => start({ ...panel(), strategy: "stairs" });
  expect(await stairs()).toMatchObject({ status: "completed", journal: { milestones: [{ nextDecision: "advance" }] } });
  expect(await stairs()).toMatchObject({ status: "suspended", journal: { readyFrontier: ["weigh"] } });
});

test("steering a run that is under way lets its running task finish first", async () => {
  const review = gated({ json: BLOCK });
  script({ REVIEW: [review] });
  const { run_id } = await start(panel(), NO_WAIT);
  await eventually(() => expect(called()).toContain("REVIEW"));
  const run = (await table.get(`/runs/${run_id}`)).body;
  const proposal = replaceWeigh(run);
  const steered = act(run, "steer", { proposal });
  await eventually(async () =>
    expect((await server.sql.query("SELECT 1 FROM team_run WHERE wanted_until > now()")).rowCount).toBe(1),
  );
  review.open();
  expect((await steered).journal.run.currentPlanVersion).toBe(2);
  expect((await ended(run)).outcome.final.value).toBe("The maid.");
  expect(called().slice(3)).toEqual(["REVIEW", "AGAIN"]);
});

test("cancelling takes a live lease, aborts the call and keeps what was made", async () => {
  script({ REVIEW: [{ hang: true }] });
  const run = await start(panel(), NO_WAIT);
  await eventually(() => expect(called()).toContain("REVIEW"));
  const { outcome } = (await server.delete(`${table.path}/runs/${run.run_id}`)).body;
  expect(outcome).toMatchObject({ kind: "cancelled", artifacts: [{ name: "opinions" }] });
  await eventually(() => expect(provider.open()).toBe(0));
  expect(called()).not.toContain("WEIGH");
});

test("a checkpoint of another version is dropped, and the journal refolded", async () => {
  script();
  const run = await start(panel("checkpoint"));
  const stale = JSON.stringify({ stateVersion: 5, state: { runs: {} } });
  await eventually(async () =>
    expect(
      (
        await server.sql.query("UPDATE team_run SET checkpoint = $2 WHERE id = $1 AND checkpoint IS NOT NULL", [
          run.run_id,
          stale,
        ])
      ).rowCount,
    ).toBe(1),
  );
  expect((await table.get(`/runs/${run.run_id}`)).body.journal).toEqual(run.journal);
  expect((await act(run, "resume")).journal.currentStep).toBe(2);
});

test("the command line starts, notes, steers, resumes, exports and replays", async () => {
  script();
  const verb = (name, ...args) => cli(envOf(server), "run", name, "--campaign", table.id, ...args);
  const { run } = await verb("start", "--strategy", "panel", "--checkpoints", "Who did it?");
  expect((await verb("note", "--task", "review", run.run_id, "Be brief.")).run.journal.counts.mail).toBe(1);
  await verb("steer", "--proposal-file", file("delta.json", replaceWeigh(run)), run.run_id);
  await verb("resume", run.run_id);
  const last = (await verb("resume", run.run_id)).run;
  expect(last.outcome.final.value).toBe("The maid.");
  const output = join(folder, "run.jsonl");
  await verb("export", "--output", output, run.run_id);
  expect(readFileSync(output, "utf8")).not.toContain(provider.key);
  expect(await cli({}, "replay", "--input", output, "--run", run.run_id, "--json")).toMatchObject({
    exit: 0,
    ...last.journal,
  });
});

test("MCP's legion tool inspects, steers, resumes and cancels", async () => {
  script();
  const gm = await connect((await table.as("gm")).api);
  const legion = (args) => gm.call("legion", args);
  const { run_id: runId } = await legion(panel("checkpoint"));
  const run = await legion({ kind: "run", action: "inspect", runId });
  expect(run.status).toBe("suspended");
  expect(await legion({ kind: "run", action: "resume", runId, proposal: replaceWeigh(run) })).toMatchObject({
    isError: true,
  });
  expect(
    (await legion({ kind: "run", action: "steer", runId, proposal: replaceWeigh(run) })).journal.run.currentPlanVersion,
  ).toBe(2);
  expect((await legion({ kind: "run", action: "resume", runId })).journal.currentStep).toBe(2);
  expect((await legion({ kind: "run", action: "cancel", runId })).status).toBe("cancelled");
  await gm.client.close();
});

test("another campaign's GM cannot reach a run", async () => {
  script();
  const run = await start(panel("checkpoint"));
  const other = await (await newTable(server)).as("gm");
  for (const action of ["inspect", "resume", "cancel"])
    expect((await other.post("/runs", { kind: "run", action, runId: run.run_id })).status).toBe(404);
  expect((await other.get(`/runs/${run.run_id}/journal`)).status).toBe(404);
});

describe("under faults", () => {
  test("a member that finished before kill -9 is not called again, though its task had not", () =>
    withCluster(env, async (cluster) => {
      const [api, doomed] = await Promise.all([cluster.start("api"), cluster.start("worker")]);
      const at = await newTable(api);
      script({ ASK: ["First.", "Second.", { hang: true }] });
      const run = await start(panel(), NO_WAIT, at);
      await eventually(async () => expect((await cluster.sql.query("SELECT 1 FROM child_receipt")).rowCount).toBe(2));
      await doomed.stop("SIGKILL");
      await cluster.start("worker");
      const { outcome, journal } = await ended(run, at);
      expect(outcome.artifacts[0].value.toSorted()).toEqual(["First.", "Perhaps.", "Second."]);
      expect(called()).toEqual(["ASK", "ASK", "ASK", "ASK", "REVIEW", "WEIGH"]);
      expect(journal.recoverySeqs).toHaveLength(1);
    }));

  test("a late result under the old fence is rejected", () =>
    withCluster(env, async (cluster) => {
      const [api, frozen] = await Promise.all([cluster.start("api"), cluster.start("worker")]);
      const at = await newTable(api);
      const [late, weigh] = [gated({ json: { ...BLOCK, summary: "Late." } }), gated("The cook.")];
      script({ REVIEW: [late], WEIGH: [weigh] });
      const run = await start(panel(), NO_WAIT, at);
      await eventually(() => expect(called()).toContain("REVIEW"));
      frozen.child.kill("SIGSTOP");
      await cluster.start("worker");
      await eventually(() => expect(called()).toContain("WEIGH"));
      const before = await eventsOf(run, at);
      late.open();
      await eventually(() => expect(provider.open()).toBe(1));
      frozen.child.kill("SIGCONT");
      // It waits for its runs as it stops, so by then it has done all that it will.
      await frozen.stop();
      expect(await eventsOf(run, at)).toEqual(before);
      weigh.open();
      expect((await ended(run, at)).outcome.artifacts[1].value).toEqual(BLOCK);
      expect((await cluster.sql.query("SELECT 1 FROM child_receipt WHERE receipt LIKE '%Late.%'")).rowCount).toBe(0);
    }));

  test("a stopped run outlives the server, but not a change of catalog", () =>
    withCluster(env, async (cluster) => {
      const first = await cluster.start("serve");
      const at = await newTable(first);
      script();
      const run = await start(panel("checkpoint"), {}, at);
      await first.stop();
      const second = await cluster.start("serve");
      expect((await act(run, "resume", undefined, at.via(second))).journal.currentStep).toBe(2);
      await second.stop();
      const changed = {
        ...DURABLE,
        profiles: { ...PANEL.profiles, sage: { ...PANEL.profiles.sage, persona: "Be rash." } },
      };
      const third = await cluster.start("serve", { TURNKEEPER_TEAMS_CONFIG: file("changed.json", changed) });
      expect((await act(run, "resume", undefined, at.via(third))).outcome.failure.message).toMatch(
        /catalog has changed/,
      );
      expect(called()).not.toContain("WEIGH");
    }));

  test("a Host whose commits are not flushed refuses before any write, and does not fall back", () =>
    withCluster({ ...env, PGOPTIONS: "-c synchronous_commit=off" }, async (cluster) => {
      const at = await newTable(await cluster.start("serve"));
      script();
      expect((await start(panel(), {}, at)).code).toBe("LEGION_DURABLE_FLUSH_UNAVAILABLE");
      expect((await cluster.sql.query("SELECT 1 FROM team_run")).rowCount).toBe(0);
      expect(called()).toEqual([]);
    }));
});
