import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test } from "vitest";
import { stringify } from "yaml";
import { boundsOf, rollDice } from "../../lib/campaign/dice/notation.ts";
import { canonical, JsonError, parseJson } from "../../lib/campaign/json.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { readJson } from "../../lib/campaign/shapes.ts";
import { explainCatalog } from "../../lib/teams/catalog/explain.ts";
import { createRun } from "../../lib/teams/durable/control.ts";
import { Draft } from "../../lib/teams/durable/draft.ts";
import { finish } from "../../lib/teams/durable/endings.ts";
import { authorityOf, suspend } from "../../lib/teams/durable/milestones.ts";
import { TeamsError } from "../../lib/teams/error.ts";
import { inspect } from "../../lib/teams/journal/inspect.ts";
import { judgeDelta } from "../../lib/teams/journal/plan-delta.ts";
import { replay } from "../../lib/teams/journal/replay.ts";
import { compilePlan } from "../../lib/teams/plan.ts";
import { readCatalog } from "../support/catalog.ts";
import { accepts, fuzz, HOSTILE, mutated, spliced, TIME } from "../support/fuzz.ts";
import { memoryTable } from "../support/memory-table.ts";
import { scratchFolder } from "../support/package.ts";
import { anyDelta } from "../support/random-play.ts";
import { catalogOf, document, host, limits, profile, route } from "../support/teams-documents.ts";
import { CAMP, clock, create, secret } from "../support/world.ts";

afterEach(() => expect({}).not.toHaveProperty("polluted"));

test("JSON is refused, or has one canonical spelling", TIME, async () => {
  const valid = fc.jsonValue({ maxDepth: 3 });
  const pieces = [...HOSTILE, ...'"\\,:[]{}-.e\0\udfff', "\\u", "\\udfff"];
  await fuzz(2000, fc.oneof(mutated(valid), spliced(valid.map(JSON.stringify), pieces)), (text) =>
    accepts(JsonError, () => {
      const once = canonical(parseJson(text));
      expect(canonical(parseJson(once))).toBe(once);
    }),
  );
});

test("a delta is refused, or commits to a log that replays", TIME, async () => {
  const valid = fc.oneof({ arbitrary: anyDelta, weight: 5 }, fc.constant({ world: [create("mule", "npc")] }));
  await fuzz(600, mutated(valid), async (text) => {
    const table = await memoryTable(CAMP);
    await table.commits({
      ledger_append: CAMP.ledger_append,
      seal: [secret("s1", "The ford is mined.")],
      project_updates: [clock("open")],
    });
    const committed = await accepts(Refusal, () => table.commits({}, { delta: readJson(text, "delta", 64) }));
    if (committed) expect((await table.audit()).errors).toEqual([]);
    return committed;
  });
});

test("dice are refused, or give a whole total", TIME, async () => {
  const valid = fc.constantFrom("2d6 + 1", "4d6kh3", "(1d20 + 5) * 2", "3d6!", "4dF", "1d100 / 3", "2d6r1", "6d10>=8");
  const pieces = [..."d!()-*/019\0\ud800", "//0", "1e999", "9".repeat(150), "(".repeat(90), "999d", "r<9", "!>0"];
  await fuzz(3000, fc.tuple(spliced(valid, pieces), fc.boolean()), ([text, high]) =>
    accepts(Refusal, () => {
      boundsOf(text);
      // Dice that always explode, or are always rolled again, must still come to an end.
      expect(rollDice(text, (sides) => (high ? sides : 1)).total).toSatisfy(Number.isSafeInteger);
    }),
  );
});

test("a teams config is refused, or compiles", TIME, async () => {
  const folder = scratchFolder();
  const valid = document({ profiles: { sage: profile(), spare: profile({ routes: [route()] }) } });
  const laughs = Array.from({ length: 12 }, (_, n) => `l${n + 1}: &l${n + 1} [${Array(9).fill(`*l${n}`)}]`);
  const pieces = [
    ...[...HOSTILE, ...":-#|>?\t\n\0", "&a ", "*a ", " &a [*a]\n", " &a {<<: *a}\n", "\n<<: 1\n", "\n---\n"],
    ...[" !!binary ", " !!set ", " .inf\n", " .nan\n", `\nl0: &l0 x\n${laughs.join("\n")}\n`],
  ];
  const files = fc.oneof(
    fc.tuple(fc.constantFrom("t.json", "t.yaml"), mutated(fc.constant(valid))),
    fc.tuple(fc.constant("t.yaml"), spliced(fc.constant(stringify(valid)), pieces)),
  );
  await fuzz(400, files, ([name, text]) => {
    const file = join(folder, name);
    writeFileSync(file, text);
    return accepts(TeamsError, async () => explainCatalog(await readCatalog({ file, host })));
  });
});

const RUN = "case-7";
const catalog = catalogOf();
const created = [];
const journals = {
  read: async () => [],
  async append(_, { events }) {
    created.push(...events);
    return "done";
  },
};
await createRun(
  catalog,
  compilePlan(catalog, { strategy: "trial", objective: "Who took it?" }),
  { journals, checkpoints: { load: async () => undefined }, leases: {} },
  { runId: RUN },
);

function activeRun() {
  const draft = new Draft(RUN, replay(created.map((event) => JSON.stringify(event)).join("\n")), created.length);
  draft.changeRun({ status: "active", fence: 2 });
  return draft;
}

test("a journal is refused, or replays and can be inspected", TIME, async () => {
  const draft = activeRun();
  const owner = {
    hostInstanceId: "a",
    processBootId: "b",
    pluginGeneration: "c",
    anchorSessionId: RUN,
    activationId: "d",
  };
  suspend(draft, { owner, fence: 2 }, catalog);
  finish(draft, { kind: "cancelled", reason: "Adjourned." });
  const events = [...created, ...draft.events];
  const lines = events.map((event) => JSON.stringify(event));
  expect(inspect(replay(lines.join("\n")), RUN)).toEqual(inspect(draft.projection, RUN));
  const changed = fc.nat(events.length - 1).chain((at) => fc.tuple(fc.constant(at), mutated(fc.constant(events[at]))));
  await fuzz(800, changed, ([at, line]) =>
    accepts(TeamsError, () => inspect(replay(lines.with(at, line).join("\n")), RUN)),
  );
});

test("a PlanDelta is accepted, or refused with a reason", TIME, async () => {
  const { state, graph } = activeRun();
  const bounds = { authority: authorityOf(catalog, "court"), maxNodes: 4, maxPlanVersions: 2 };
  const { taskId, ...node } = graph.nodes.tally;
  const moves = [
    { kind: "add-node", localId: "minute", node },
    { kind: "add-edge", from: "vote", to: "minute", reason: "after" },
    { kind: "supersede-pending", taskId, replacement: "minute" },
    { kind: "narrow-limits", limits: limits() },
  ];
  const proposing = (operations) => ({
    schemaVersion: 1,
    deltaId: "motion",
    basePlanVersion: 1,
    reason: "Why not.",
    evidence: [],
    operations,
  });
  const valid = fc.subarray(moves, { minLength: 1 }).map(proposing);
  expect(judgeDelta(state, graph, proposing(moves), bounds)).toMatchObject({ accepted: true });
  await fuzz(2000, mutated(valid), (text) => {
    const judgement = judgeDelta(state, graph, JSON.parse(text), bounds);
    if (!judgement.accepted) expect(judgement.detail).toMatch(/\w/);
    return judgement.accepted;
  });
});
