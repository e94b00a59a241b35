import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { cli } from "../../../test/support/cli.ts";
import { catalogOf, limits, refusal } from "../../../test/support/teams-documents.ts";
import { digest } from "../digest.ts";
import { createRun } from "../durable/control.ts";
import { Draft } from "../durable/draft.ts";
import { finish, settle } from "../durable/endings.ts";
import { Journal } from "../durable/journal.ts";
import { authorityOf, closeContinuation, suspend } from "../durable/milestones.ts";
import { requireCapabilities } from "../durable/ports.ts";
import { recover } from "../durable/recovery.ts";
import { compilePlan } from "../plan.ts";
import { madeOf } from "../run/stage.ts";
import { finishGraph, Graph, stageOf } from "./graph.ts";
import { inspect } from "./inspect.ts";
import { judgeDelta } from "./plan-delta.ts";
import { checkpointOf, EMPTY, fold, restore, stateOf } from "./projection.ts";
import { tokenDigest } from "./records.ts";
import { replay } from "./replay.ts";

const RUN = "case-7";
const catalog = catalogOf();
const plan = compilePlan(catalog, { strategy: "trial", objective: "Who took it?" });
const [SOME, OTHER] = [digest("some"), digest("other")];
const owner = {
  hostInstanceId: "clerk",
  processBootId: "morning",
  pluginGeneration: "one",
  anchorSessionId: RUN,
  activationId: "sitting",
};

const hostOver = (events, saved) => ({
  journals: {
    read: async (_, after) => events.slice(after + 1).map((event) => JSON.stringify(event)),
    append: vi.fn(async (_, append) => {
      events.push(...append.events);
      return "done";
    }),
  },
  checkpoints: { load: async () => saved },
  leases: {},
});
const jsonl = (events) => events.map((event) => JSON.stringify(event)).join("\n");
const created = [];
await createRun(catalog, plan, hostOver(created), { runId: RUN });

/** An active run under fence 2, with `vote` and `tally` pending, after these steps. */
function run(...steps) {
  const draft = new Draft(RUN, replay(jsonl(created)), created.length);
  draft.changeRun({ status: "active", fence: 2 });
  for (const step of steps) step(draft);
  return draft;
}
const eventsOf = (draft) => structuredClone([...created, ...draft.events]);

const changeRun = (change) => (draft) => draft.changeRun(change);
const task = (taskId, change) => (draft) => draft.changeTask(taskId, change);
const attempt = (more) => (draft) =>
  draft.putAttempt({
    schemaVersion: 1,
    taskId: "vote",
    attemptId: "vote-1",
    generation: 1,
    fence: 2,
    planVersion: 1,
    routePlanDigest: SOME,
    environmentDigest: SOME,
    contextDigest: SOME,
    owner,
    effectClass: "read",
    profile: "sage",
    status: "started",
    childSessionIds: [],
    ...more,
  });
const start = (more) => (draft) => {
  attempt(more)(draft);
  draft.changeTask("vote", { status: "running", currentAttempt: "vote-1" });
};
function voted(draft) {
  const node = draft.graph.nodes.vote;
  settle(draft, draft.state.attempts["vote-1"], node, madeOf(stageOf(node), ["aye", "aye", "nay"], []));
}
const { result } = run(start(), voted).state.attempts["vote-1"];
const settled = (more) => attempt({ status: "settled", result: { ...result, ...more } });
const cancel = (draft) => finish(draft, { kind: "cancelled", reason: "Adjourned." });
const replan = (change) => (draft) => {
  const { digest, ...graph } = draft.graph;
  draft.putPlan(finishGraph({ ...graph, ...change }));
};
const secondPlan = [replan({ planVersion: 2 }), changeRun({ currentPlanVersion: 2 })];
const pause = (draft) => suspend(draft, { owner, fence: 2 }, catalog);
const consume = (draft) => closeContinuation(draft, { consumingFence: 2 });
const [available] = Object.values(run(pause).state.continuations);
const continuation = (more) => (draft) =>
  draft.add({ type: "legion/continuation-state", data: { record: { ...available, ...more } } });
const signed = ({ digest, ...token }) => ({ ...token, digest: tokenDigest(token) });

const message = {
  mailId: "note",
  runId: RUN,
  sender: { kind: "user", id: "judge" },
  recipientTaskId: "tally",
  kind: "steer",
  payload: [],
  idempotencyKey: "note",
  createdAt: 1,
};
const reservation = { reservationId: "hold", owner, fence: 2, reservedAt: 1, expiresAt: 9 };
const read = {
  reservation,
  contextGeneration: 1,
  contextManifestDigest: SOME,
  sharedPrefixDigest: SOME,
  receiptDigest: SOME,
  incorporatedAt: 2,
};
const ADDS = {
  reserved: { reservation },
  incorporated: read,
  acknowledged: { ...read, acknowledgedAt: 3 },
  discarded: { reason: "policy", discardedAt: 3 },
};
const letter = (status, more) => ({
  schemaVersion: 1,
  status,
  message,
  recipientGeneration: 1,
  reclaimCount: 0,
  updatedAt: 1,
  ...ADDS[status],
  ...more,
});
const mail = (status, more) => (draft) => draft.putMail(letter(status, more));
const reserved = [mail("queued"), mail("reserved")];
const incorporated = [...reserved, mail("incorporated")];

const milestone = (step, milestoneId) => (draft) => {
  const record = {
    schemaVersion: 1,
    milestoneId,
    step,
    title: "Voted",
    summary: "The jury voted.",
    spec: {
      index: step,
      outcomeDelta: "",
      deliverable: "ballots",
      acceptance: [],
      risksToRetire: [],
      taskIds: ["vote"],
      budget: { maxTasks: 1, maxAttempts: 1 },
      interaction: "auto",
    },
    artifacts: result.artifacts,
    verification: [{ criterion: "all voted", accepted: true, evidence: [] }],
    retiredRisks: [],
    openRisks: [],
    observedDelta: "",
    progress: [],
    progressDigest: SOME,
    nextDecision: "advance",
    decisionSummary: "",
    acceptedAt: 1,
    noProgressMilestones: 0,
    receiptDigest: SOME,
  };
  draft.add({ type: "legion/milestone", data: { record } });
};

/** It has events of all eight families. */
const whole = run(
  start(),
  voted,
  milestone(1, "voted"),
  milestone(2, "heard"),
  pause,
  consume,
  ...incorporated,
  mail("acknowledged"),
  (draft) => draft.decide("review", "In order.", {}),
  cancel,
);

describe("append rules", () => {
  test("a run begins created, before its other events", () => {
    for (const first of [created[1], run().events[0]])
      expect(refusal(() => replay(jsonl([first]))).message).toContain("a run begins created");
  });

  // Only the last step is at fault.
  test.each([
    ["the run was created already", changeRun({ status: "created" })],
    ["the fence falls", changeRun({ fence: 1 })],
    ["the fence falls", changeRun({ fence: undefined })],
    ["the plan's version falls", ...secondPlan, changeRun({ currentPlanVersion: 1 })],
    [
      "the plan's version falls",
      replan({ planVersion: 3 }),
      changeRun({ currentPlanVersion: 3 }),
      replan({ planVersion: 2 }),
    ],
    ["the run's strategyName changes", changeRun({ strategyName: "appeal" })],
    ["a committed plan changes", replan({ team: "mob" })],
    ["the run has ended", cancel, replan({ planVersion: 2 })],
    ["the run has ended", cancel, task("retrial", {})],
    ["generation or plan version falls", task("vote", { generation: 2 }), task("vote", { generation: 1 })],
    ["generation or plan version falls", ...secondPlan, task("vote", {}), task("vote", { planVersion: 1 })],
    ...["succeeded", "failed", "cancelled", "superseded", "blocked"].map((status) => [
      `the task is ${status}, and cannot change`,
      task("vote", { status }),
      task("vote", { status: "pending" }),
    ]),
    ["the attempt has no live task", attempt({ taskId: "nobody" })],
    ["the attempt has no live task", task("vote", { status: "failed" }), attempt()],
    ["not of its task's generation", attempt({ generation: 2 })],
    ["not under the run's fence", attempt({ fence: 1 })],
    ["not under the run's fence", start(), changeRun({ fence: 3 }), settled()],
    ["a final attempt changes", attempt({ status: "abandoned" }), attempt()],
    ["a final attempt changes", start(), settled(), settled()],
    ["the attempt's taskId changes", start(), attempt({ taskId: "tally" })],
    ["the attempt's planVersion changes", start(), ...secondPlan, attempt({ planVersion: 2 })],
    ["the attempt's owner changes", start(), attempt({ owner: { ...owner, processBootId: "noon" } })],
    ["the attempt's effectClass changes", start(), attempt({ effectClass: "idempotent-write" })],
    ["the attempt's idempotencyKey changes", start(), attempt({ idempotencyKey: "late" })],
    ["the result is not of the current plan", start(), ...secondPlan, settled()],
    ["the result's contextDigest is not its attempt's", start(), settled({ contextDigest: OTHER })],
    ["milestones count from 1", milestone(2, "a")],
    ["milestones count from 1", milestone(1, "a"), milestone(3, "b")],
    ["the milestone's id is taken", milestone(1, "a"), milestone(2, "a")],
    ["the mail has no recipient", mail("queued", { message: { ...message, recipientTaskId: "nobody" } })],
    ["not for its recipient's generation", mail("queued", { recipientGeneration: 2 })],
    ["mail begins queued", mail("reserved")],
    [
      "the mail moves without the run's fence",
      mail("queued"),
      (draft) => draft.add({ type: "legion/mail-state", data: { record: letter("reserved") } }, { fence: 1 }),
    ],
    ["from queued to incorporated", mail("queued"), mail("incorporated")],
    ["from incorporated to discarded", ...incorporated, mail("discarded")],
    ["from discarded to reserved", mail("queued"), mail("discarded"), mail("reserved")],
    ["the message changes", mail("queued"), mail("reserved", { message: { ...message, kind: "cancel" } })],
    ["the reclaimCount is wrong", ...reserved, mail("queued")],
    ["the reservation changes", ...reserved, mail("incorporated", { reservation: { ...reservation, expiresAt: 99 } })],
    [
      "the mail's contextManifestDigest changes",
      ...incorporated,
      mail("acknowledged", { contextManifestDigest: OTHER }),
    ],
    ["a continuation begins available", continuation({ status: "consumed", consumedAt: 1, consumingFence: 2 })],
    [
      "the continuation's token changes",
      continuation(),
      continuation({ token: signed({ ...available.token, fence: 3 }) }),
    ],
    ["the continuation is consumed already", continuation(), consume, continuation()],
  ])("refuses case %#: %s", (fault, ...steps) => {
    const draft = run(...steps.slice(0, -1));
    expect(refusal(() => steps.at(-1)(draft))).toMatchObject({
      code: "JOURNAL_INVALID",
      message: expect.stringContaining(fault),
    });
  });
});

describe("replay", () => {
  test("gives the writer's state, from any first seq and past blank lines", () => {
    expect(replay(jsonl(eventsOf(whole)).replaceAll("\n", "\n \n"))).toEqual(whole.projection);
    const draft = run(start());
    const later = eventsOf(draft).map((event) => ({ ...event, seq: event.seq + 50 }));
    expect(replay(jsonl(later))).toEqual(draft.projection);
  });

  test.each(["completed", "degraded", "failed", "cancelled"])("refuses a journal that reopens a %s run", (status) => {
    const draft = run(changeRun({ status }));
    const events = eventsOf(draft);
    events.push({ ...draft.events[0], seq: events.length });
    expect(refusal(() => replay(jsonl(events))).message).toContain(
      `line ${events.length}: the run has ended as ${status}`,
    );
  });

  test("refuses bad JSON, and names the line", () => {
    expect(refusal(() => replay(`${jsonl(created)}\n\n{"type":`)).message).toContain("line 6: is not JSON");
  });

  const tokenIn = (events) => events.find(({ type }) => type === "legion/continuation-state").data.record.token;
  test.each([
    ["a gap", (events) => events.splice(2, 1), /line 3: seq is 3, and 2 was next/],
    ["a repeated seq", (events) => events.splice(2, 0, events[1]), /line 3: seq is 1/],
    ["an unknown field in an event", (events) => Object.assign(events[0], { ignorable: true }), /line 1.*ignorable/],
    ["an unknown field in data", (events) => Object.assign(events[0].data, { mood: 1 }), /line 1.*mood/],
    ["an unknown field in a record", (events) => Object.assign(events[2].data.record, { mood: 1 }), /line 3.*mood/],
    ["data at odds with its record", (events) => Object.assign(events[2].data, { generation: 2 }), /disagrees/],
    [
      "an edited graph",
      (events) => Object.assign(events[1].data.record.graph.nodes.vote.primitive, { prompt: "Say aye." }),
      /graph.*does not match its digest/,
    ],
    [
      "an edited token",
      (events) => Object.assign(tokenIn(events), { expiresAt: 1 }),
      /token.*does not match its digest/,
    ],
    [
      "an edited authority, though the token's digest is made again",
      (events) => {
        const token = tokenIn(events);
        token.authority.maxDepth += 1;
        Object.assign(token, signed(token));
      },
      /authority.*does not match its digest/,
    ],
    [
      "a token under another continuation's id",
      (events) => Object.assign(tokenIn(events), signed({ ...tokenIn(events), continuationId: "another" })),
      /has another continuation's token/,
    ],
  ])("refuses %s", (_, edit, fault) => {
    const events = eventsOf(whole);
    edit(events);
    expect(refusal(() => replay(jsonl(events)))).toMatchObject({
      code: "JOURNAL_INVALID",
      message: expect.stringMatching(fault),
    });
  });
});

describe("the projection", () => {
  test("foreign events leave the same state", () => {
    const events = eventsOf(whole);
    const more = { ignorable: true, sourceEventSeqs: [1], surfaceOp: "append" };
    const foreign = { type: "gallery/cough", seq: events.length, time: 1, data: { runId: RUN }, ...more };
    expect(fold(whole.projection, foreign)).toBe(whole.projection);
    expect(replay(jsonl([...events, foreign]))).toEqual(whole.projection);
  });

  test("a checkpoint of another version is dropped, and the journal folded again", async () => {
    expect(restore(JSON.parse(JSON.stringify(checkpointOf(whole.projection))))).toEqual(whole.projection);
    // An empty state shows whether the checkpoint was believed.
    const events = eventsOf(whole);
    const opened = async (stateVersion) => {
      const saved = { seq: events.length - 1, checkpoint: { stateVersion, state: EMPTY } };
      return (await Journal.open(hostOver(events, saved), RUN)).view.projection;
    };
    expect(await opened(6)).toEqual(EMPTY);
    expect(await opened(5)).toEqual(whole.projection);
    expect(await opened(7)).toEqual(whole.projection);
  });

  test("a limit keeps the first tasks and the latest milestones", () => {
    expect(inspect(whole.projection, RUN, 1)).toMatchObject({
      tasks: [{ taskId: "tally" }],
      milestones: [{ milestoneId: "heard" }],
      truncated: true,
    });
    expect(inspect(whole.projection, RUN, 2).truncated).toBe(false);
  });
});

describe("turnkeeper replay", () => {
  function replayed(text, ...args) {
    const folder = mkdtempSync(join(tmpdir(), "journal-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, "run.jsonl"), text);
    return cli({}, "replay", "--input", join(folder, "run.jsonl"), "--json", ...args);
  }
  const text = `${jsonl(eventsOf(whole))}\n`;

  test("a byte-order mark and Windows line ends replay the same", async () => {
    for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`])
      expect(await replayed(saved, "--run", RUN)).toEqual({ exit: 0, ...inspect(whole.projection, RUN) });
  });

  test.each([
    [["--run", "constructor"], `It has: ${RUN}`],
    [["--run", RUN, "--limit", "0"], "--limit"],
    [["--run", RUN, "--limit", "101"], "--limit"],
  ])("refuses %j", async (args, error) => {
    expect(await replayed(text, ...args)).toMatchObject({ exit: 2, error: expect.stringContaining(error) });
  });
});

test("a journal with half of a surrogate pair in a key is refused", () => {
  const text = jsonl(eventsOf(run(pause))).replace('"profiles":{"sage"', '"profiles":{"\\ud800"');
  expect(refusal(() => replay(text)).message).toMatch(/line \d+: holds half of a surrogate pair/);
});

describe("PlanDelta", () => {
  function judge(operations, { draft = run(), bounds, ...more } = {}) {
    const proposal = { schemaVersion: 1, deltaId: "motion", basePlanVersion: 1, reason: "Why not.", evidence: [] };
    return judgeDelta(
      draft.state,
      draft.graph,
      { ...proposal, operations, ...more },
      { authority: authorityOf(catalog, "court"), maxNodes: 4, maxPlanVersions: 2, ...bounds },
    );
  }
  function add(localId, artifact = localId, more = {}) {
    const { taskId, primitive, output, ...node } = run().graph.nodes.tally;
    return {
      kind: "add-node",
      localId,
      node: {
        ...node,
        primitive: { ...primitive, output: { ...primitive.output, name: artifact } },
        output: { ...output, artifact },
        ...more,
      },
    };
  }
  const edge = (from, to, more) => ({ kind: "add-edge", from, to, reason: "after", ...more });
  const supersede = (taskId, replacement) => ({ kind: "supersede-pending", taskId, replacement });
  const narrow = (more) => ({ kind: "narrow-limits", limits: limits(more) });
  const carried = (to) => ({ from: "vote", to, reason: "artifact", artifact: "ballots" });
  const ADDED = "@legion/delta/motion/minute";

  /** What is accepted must also be a graph that the journal takes. */
  function accepted(operations) {
    const judged = judge(operations);
    expect(judged).toMatchObject({ accepted: true, graph: { planVersion: 2 } });
    return Graph.parse(judged.graph);
  }

  test("half of a surrogate pair, which no digest can cover, is malformed", () => {
    const { primitive } = add("minute").node;
    expect(judge([add("minute", "minute", { primitive: { ...primitive, inputs: ["\ud800"] } })])).toMatchObject({
      reason: "malformed",
      detail: expect.stringContaining("surrogate"),
    });
  });

  test("add-node names the task after the proposal, and it waits for its inputs", () => {
    const { nodes, edges } = accepted([add("minute")]);
    expect(Object.keys(nodes).sort()).toEqual([ADDED, "tally", "vote"]);
    expect(nodes[ADDED].primitive).toMatchObject({ stage: ADDED, output: { producer: ADDED } });
    expect(edges).toContainEqual(carried(ADDED));
  });

  test("add-edge may name a new task by its local id", () => {
    expect(accepted([edge("tally", "minute"), add("minute")]).edges).toContainEqual({
      from: "tally",
      to: ADDED,
      reason: "after",
    });
  });

  test("supersede-pending hands the task's place to its replacement", () => {
    const { nodes, edges } = accepted([add("minute", "verdict"), edge("vote", "tally"), supersede("tally", "minute")]);
    expect(Object.keys(nodes).sort()).toEqual([ADDED, "vote"]);
    expect(edges).toEqual([{ from: "vote", to: ADDED, reason: "after" }, carried(ADDED)]);
  });

  test("narrow-limits sets the limits", () => {
    expect(accepted([narrow({ maxAgents: 4 })]).limits).toEqual(limits({ maxAgents: 4 }));
  });

  test("narrow-limits may go down to 1", () => {
    expect(accepted([narrow({ deadlineMs: 1, maxOutputBytes: 1 })]).limits.deadlineMs).toBe(1);
  });

  test.each([
    ["malformed", "no operations", []],
    ["malformed", "65 operations", Array(65).fill(edge("vote", "tally"))],
    ["malformed", "a node with a taskId", [add("minute", "minute", { taskId: "minute" })]],
    ["malformed", "limits twice", [narrow(), narrow()]],
    ["stale-base", "another version", [narrow()], { basePlanVersion: 2 }],
    ["identity-collision", "a stage's id", [add("vote")]],
    ["identity-collision", "one id twice", [add("minute"), add("minute", "other")]],
    ["unknown-task", "an edge from nowhere", [edge("constructor", "tally")]],
    ["unknown-task", "an absent replacement", [supersede("tally", "nobody")]],
    ["history-rewrite", "superseding a running task", [supersede("vote")], { draft: run(start()) }],
    ["history-rewrite", "an edge to a finished task", [edge("tally", "vote")], { draft: run(start(), voted) }],
    ["authority-widening", "another Profile", [add("minute", "minute", { profile: "oracle" })]],
    ["authority-widening", "another member", [add("minute", "minute", { member: "bailiff" })]],
    ["authority-widening", "a write", [add("minute", "minute", { effectClass: "non-idempotent-write" })]],
    ["limits-widening", "a later deadline", [narrow({ deadlineMs: 5001 })]],
    ["limits-widening", "past maxNodes", [add("a"), add("b"), add("c")]],
    ["limits-widening", "past maxPlanVersions", [narrow()], { bounds: { maxPlanVersions: 1 } }],
    ["cycle", "an edge against an artifact", [edge("tally", "vote")]],
    ["invalid-graph", "two makers of an artifact", [add("minute", "verdict")]],
    ["invalid-graph", "an input that nobody makes", [supersede("vote")]],
    ["invalid-graph", "no completion", [supersede("tally")]],
    [
      "invalid-graph",
      "an edge with the wrong artifact",
      [edge("vote", "tally", { reason: "artifact", artifact: "x" })],
    ],
    ["invalid-graph", "a node at odds with its primitive", [add("minute", "minute", { agentCount: 2 })]],
    ["invalid-graph", "too few agents", [narrow({ maxAgents: 3, maxConcurrent: 3 })]],
    [
      "invalid-graph",
      "a task that replaces itself",
      [add("minute"), edge("minute", "tally"), supersede("minute", "minute")],
    ],
  ])("refuses as %s: %s", (reason, _, operations, options) => {
    expect(judge(operations, options)).toMatchObject({ accepted: false, reason });
  });
});

describe("recovery", () => {
  /** Reads the state back from the journal, as the next holder would. */
  function recovered(more, receipts = []) {
    const draft = run(start(more));
    recover(draft, 3, receipts, (open, made) => settle(draft, open, draft.graph.nodes.vote, made));
    const { run: record, tasks, attempts, decisions } = stateOf(replay(jsonl(eventsOf(draft))), RUN);
    expect(record.fence).toBe(3);
    expect(tasks.tally).toMatchObject({ status: "pending", generation: 1 });
    return {
      run: record.status,
      attempt: attempts["vote-1"].status,
      task: [tasks.vote.status, tasks.vote.generation],
      ambiguous: decisions[0].summary.includes("LEGION_RECOVERY_EFFECT_AMBIGUOUS"),
    };
  }
  const receipts = (contextDigest) =>
    [0, 1, 2].map((index) => ({ taskId: "vote", index, contextDigest, value: "aye" }));
  const retried = { run: "active", attempt: "abandoned", task: ["pending", 2], ambiguous: false };
  const held = { run: "needs-attention", attempt: "abandoned", task: ["suspended", 1], ambiguous: true };

  test.each([
    ["a read is retried", {}, retried],
    ["an idempotent write with its key is retried", { effectClass: "idempotent-write", idempotencyKey: "k" }, retried],
    ["an idempotent write with no key needs attention", { effectClass: "idempotent-write" }, held],
    ["a non-idempotent write needs attention", { effectClass: "non-idempotent-write", idempotencyKey: "k" }, held],
  ])("%s", (_, more, fate) => {
    expect(recovered(more)).toEqual(fate);
  });

  test("matching receipts are taken, even for a non-idempotent write", () => {
    expect(recovered({ effectClass: "non-idempotent-write" }, receipts(SOME))).toEqual({
      ...retried,
      attempt: "settled",
      task: ["succeeded", 1],
    });
  });

  test("a stale receipt is rejected", () => {
    expect(recovered({}, receipts(OTHER))).toEqual({ ...retried, attempt: "rejected-stale" });
  });
});

describe("ports", () => {
  test.each([
    ["journals", "LEGION_DURABLE_FLUSH_UNAVAILABLE"],
    ["checkpoints", "LEGION_SESSION_PROJECTION_UNAVAILABLE"],
    ["leases", "LEGION_DURABLE_COORDINATION_UNAVAILABLE"],
  ])("a Host without %s is refused before any write", async (port, code) => {
    const complete = hostOver([]);
    const host = { ...complete, [port]: undefined };
    expect(refusal(() => requireCapabilities(host)).code).toBe(code);
    await expect(createRun(catalog, plan, host, { runId: RUN })).rejects.toMatchObject({ code });
    expect(complete.journals.append).not.toHaveBeenCalled();
  });

  const ROOT = join(import.meta.dirname, "../../..");
  const STORAGE = /^((pg|drizzle-orm|drizzle-kit|ioredis|bullmq)(\/|$)|db\/|lib\/(store|queue)\b)/;

  /** Files and packages, by every kind of import. Types count too, since they reach the declarations. */
  function reachedFrom(entry) {
    const found = new Set([entry]);
    for (const file of found) {
      if (!file.endsWith(".ts")) continue;
      const source = readFileSync(join(ROOT, file), "utf8");
      for (const [, name] of source.matchAll(/(?:\bfrom |^import |\b(?:import|require)\(\s*)"([\w@.][\w@./:-]*)"/gm))
        found.add(name.startsWith(".") ? relative(ROOT, join(ROOT, dirname(file), name)).replaceAll("\\", "/") : name);
    }
    return [...found];
  }

  test("nothing that lib/teams/index.ts reaches imports a database or a queue", () => {
    const reached = reachedFrom("lib/teams/index.ts");
    expect(reached).toEqual(expect.arrayContaining(["lib/teams/durable/recovery.ts", "canonicalize"]));
    expect(reached.filter((name) => STORAGE.test(name))).toEqual([]);
    // The same walk does find them where they are.
    expect(reachedFrom("apps/cli/main.ts").filter((name) => STORAGE.test(name))).toContain("pg");
  });
});
