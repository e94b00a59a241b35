import { describe, expect, test } from "vitest";
import {
  ballots,
  catalogOf,
  document,
  host,
  limits,
  objective,
  profile,
  refusal,
  route,
  strategy,
  tally,
  team,
  vote,
} from "../../../test/support/teams-documents.ts";

const sage = (more) => ({ profiles: { sage: profile(more) } });
const court = (more) => ({ teams: { court: team(more) } });
const slots = (more) => court({ members: { ...team().members, ...more } });
const trial = (more) => ({ strategies: { trial: strategy(more) } });
const stages = (first, second = {}, more = {}) => trial({ stages: [vote(first), tally(second)], ...more });
const degradable = { minSuccess: 2, allowDegraded: true };
const tolerant = { inputs: [{ ...ballots, optional: true }] };
const partial = { memberFailure: "allow-partial" };
const withFile = {
  resourceRoots: { lore: "lore" },
  ...sage({ persona: "Wise.", promptFiles: [{ root: "lore", path: "a.md" }] }),
};

test.each(
  [
    [
      "a structured result in the background",
      sage({ result: "review-v1", defaultRunInBackground: true }),
      "defaultRunInBackground: must be false",
      "PROFILE_STRUCTURED_BACKGROUND_UNSUPPORTED",
    ],
    ["a prompt file that was not read", withFile, "promptFiles[0]: lore/a.md was not read", "PROFILE_RESOURCE_MISSING"],
    [
      "an unknown Profile",
      slots({ chair: { profile: "constructor" } }),
      'chair.profile: "constructor" is not',
      "TEAM_PROFILE_UNKNOWN",
    ],
    ["min over max", slots({ chair: { profile: "sage", minParticipants: 2 } }), "minParticipants: 2 is over"],
    [
      "slots for over 16",
      slots({ jury: { profile: "sage", maxParticipants: 16 } }),
      "members: maxParticipants add up to 17",
    ],
    ["maxMembers under the minimums", court({ limits: { maxMembers: 1 } }), "maxMembers: 1 is under the 2"],
    ["concurrency over maxMembers", court({ limits: { maxConcurrentMembers: 5 } }), "maxConcurrentMembers: 5 is over"],
    ["an unknown Team", trial({ team: "constructor" }), 'trial.team: "constructor" is not'],
    ["an unknown slot", stages({ member: "constructor" }), 'stages[0].member: Team "court" has no slot'],
    [
      "a continuable stage, which could not be executed",
      stages({}, { kind: "delegate", mode: "continuable" }),
      "stages[1].mode: ",
    ],
    ["a repeated stage id", stages({}, { id: "vote" }), 'stages[1].id: repeats "vote"'],
    [
      "a repeated output",
      stages({}, { output: vote().output }),
      'stages[1].output.artifact: the name "ballots" is taken',
    ],
    [
      "an output named objective",
      stages({ output: { artifact: "objective", contract: "text" } }),
      'the name "objective" is taken',
    ],
    ["an unknown dependency", stages({}, { after: ["lunch"] }), 'after[0]: there is no stage "lunch"'],
    ["a repeated dependency", stages({}, { after: ["vote", "vote"] }), 'after[1]: repeats "vote"'],
    ["a repeated input", stages({}, { inputs: [ballots, ballots] }), "inputs[1]: repeats an input"],
    ["a stage after itself", stages({ after: ["vote"] }), '"vote" makes a cycle'],
    ["a cycle through an input", stages({ after: ["tally"] }), '"tally" makes a cycle'],
    ["an input from a later stage", trial({ stages: [tally(), vote()] }), 'no earlier stage makes "ballots"'],
    [
      "an input of another contract",
      stages({}, { inputs: [{ ...ballots, contract: "review-v1" }] }),
      'contract: "ballots" is text',
    ],
    [
      "a collection read as one value",
      stages({}, { inputs: [vote().output] }),
      'collection: "ballots" is a collection',
    ],
    ["one value read as a collection", stages({ inputs: [{ ...objective, collection: true }] }), "is not a collection"],
    [
      "an output unlike the Profile's result",
      sage({ result: "review-v1" }),
      "gives review-v1, not text",
      "STRATEGY_PROFILE_RESULT_MISMATCH",
    ],
    ["a stage wider than its slot", stages({ count: 4, minSuccess: 4 }), "stages[0]: is 4 wide"],
    [
      "a stage narrower than its slot",
      slots({ chair: { profile: "sage", minParticipants: 2, maxParticipants: 2 } }),
      "stages[1]: is 1 wide",
    ],
    ["an unused required slot", slots({ clerk: { profile: "sage" } }), 'no stage uses the required slot "clerk"'],
    ["peak widths over maxMembers", court({ limits: { maxMembers: 3 } }), "they need 4 members"],
    ["minSuccess over count", stages({ minSuccess: 4 }), "minSuccess: 4 is over count"],
    [
      "minSuccess under count without allowDegraded",
      stages({ minSuccess: 2 }, tolerant, partial),
      "minSuccess: must equal count",
    ],
    [
      "a degradable fanout without allow-partial",
      stages(degradable, tolerant),
      "needs memberFailure",
      "STRATEGY_PARTIAL_POLICY_CONFLICT",
    ],
    [
      "a degradable input that is not optional",
      stages(degradable, {}, partial),
      "optional: must be true",
      "STRATEGY_ARTIFACT_AVAILABILITY_MISMATCH",
    ],
    [
      "an optional input that is not degradable",
      stages({}, tolerant),
      "optional: must be false",
      "STRATEGY_ARTIFACT_AVAILABILITY_MISMATCH",
    ],
    [
      "an unknown completion",
      trial({ completion: { artifact: "ruling", contract: "text" } }),
      "completion.artifact: no stage makes",
    ],
    [
      "a collection as completion",
      trial({ completion: vote().output }),
      'completion.artifact: "ballots" is a collection',
    ],
    [
      "a completion of another contract",
      trial({ completion: { artifact: "verdict", contract: "review-v1" } }),
      "completion.contract: ",
    ],
    ["maxAgents under the sum of widths", trial({ limits: limits({ maxAgents: 3 }) }), "maxAgents: 3 is under the 4"],
    [
      "maxConcurrent under the widest stage",
      trial({ limits: limits({ maxConcurrent: 2 }) }),
      "maxConcurrent: 2 is under",
      "STRATEGY_CONCURRENCY_LIMIT_EXCEEDED",
    ],
    [
      "a Team that clamps under the widest stage",
      court({ limits: { maxConcurrentMembers: 2 } }),
      "maxConcurrent: 2 (clamped",
      "STRATEGY_CONCURRENCY_LIMIT_EXCEEDED",
    ],
    [
      "advancement by an unknown slot",
      trial({ advancement: { kind: "stair-step", plannerMember: "chair", verifierMember: "clerk" } }),
      "advancement.verifierMember: ",
    ],
  ].map(([name, change, message, code = "CONFIG_INVALID"]) => [name, change, message, code]),
)("refuses %s", (_, change, message, code) => {
  const error = refusal(() => catalogOf(document(change)));
  expect(error.message).toContain(message);
  expect(error.code).toBe(code);
});

test("tells every fault at once", () => {
  const error = refusal(() =>
    catalogOf(document({ ...slots({ chair: { profile: "imp" } }), ...stages({ minSuccess: 4 }) })),
  );
  expect(error.problems.map(({ path }) => path)).toEqual([
    "teams.court.members.chair.profile",
    "strategies.trial.stages[0].minSuccess",
  ]);
});

test("resolves each stage's Profile, width and input flags", () => {
  const given = document({
    ...stages(degradable, tolerant, partial),
    ...slots({ spare: { profile: "sage", minParticipants: 0 } }),
  });
  expect(catalogOf(given).strategies.get("trial")?.stages).toMatchObject([
    { profile: "sage", count: 3, minSuccess: 2, inputs: [{ collection: false, optional: false }] },
    { profile: "sage", count: 1, minSuccess: 1, inputs: [{ collection: true, optional: true }] },
  ]);
});

test("clamps maxConcurrent to maxAgents and to the Team", () => {
  const clamped = (maxAgents, teamLimits) =>
    catalogOf(
      document({ ...trial({ limits: limits({ maxAgents, maxConcurrent: 16 }) }), ...court({ limits: teamLimits }) }),
    ).strategies.get("trial")?.limits.maxConcurrent;
  expect([clamped(5, { maxMembers: 9 }), clamped(8, {}), clamped(8, { maxConcurrentMembers: 3 })]).toEqual([5, 4, 3]);
});

test("warns of an after that the listed order will not honour", () => {
  const { warnings } = catalogOf(document(stages({ after: ["tally"] }, { inputs: [objective] })));
  expect(warnings).toEqual([expect.stringContaining('names the later stage "tally"')]);
});

test("the catalog is read-only", () => {
  const catalog = catalogOf();
  expect(() => catalog.profiles.delete("sage")).toThrow("read-only");
  expect(() => Object.assign(catalog, { enableStrategies: true })).toThrow(TypeError);
  expect(() => Object.assign(catalog.strategies.get("trial").limits, { maxAgents: 32 })).toThrow(TypeError);
  expect(() => catalog.profiles.get("sage").routes.pop()).toThrow(TypeError);
});

describe("Profiles", () => {
  test("the default route fills what agentOptions leaves out", () => {
    const catalog = catalogOf(document(sage({ agentOptions: { model: "big", maxTokens: 50 } })));
    expect(catalog.profiles.get("sage")?.routes).toEqual([
      { id: "default", provider: "near", model: "big", maxTokens: 50 },
    ]);
  });

  test("system text is the persona, then the prompt files", () => {
    const catalog = catalogOf(document(withFile), { prompts: new Map([["lore/a.md", "Lore."]]) });
    expect(catalog.profiles.get("sage")?.system).toEqual(["Wise.", "Lore."]);
  });

  test.each([
    ["its backend", { subagentProvider: "fork" }, host, 'no backend "fork"'],
    ["every route's provider", { routes: [route({ provider: "constructor" })] }, host, "none of its providers"],
    ["any route", {}, { providers: host.providers }, "no default route"],
  ])("one that lacks %s is inactive with a warning, as is its Strategy", (_, change, host, reason) => {
    const catalog = catalogOf(document(sage(change)), { host });
    expect(catalog.profiles.get("sage")?.inactive).toContain(reason);
    expect(catalog.strategies.get("trial")?.inactive).toContain(reason);
    expect(catalog.warnings).toHaveLength(2);
  });

  test("one provider is enough, and toolFilter and maxDepth are accepted", () => {
    const routes = [route({ id: "away", provider: "far" }), route()];
    expect(
      catalogOf(document(sage({ routes, toolFilter: { deny: [] }, maxDepth: "provider-managed" }))).warnings,
    ).toEqual([]);
  });

  test("one that gives plan-delta-v1 is inactive", () => {
    expect(catalogOf(sage({ result: "plan-delta-v1" })).profiles.get("sage")?.inactive).toContain("durable runs");
  });
});

test("the policy digest covers the config; the catalog digest and generation add providers and prompts", () => {
  const digests = (more = {}, options = {}) => {
    const catalog = catalogOf(document({ ...withFile, ...more }), {
      prompts: new Map([["lore/a.md", "Lore."]]),
      ...options,
    });
    return [catalog.policyDigest, catalog.catalogDigest, catalog.generationId];
  };
  const changed = (...given) => digests(...given).map((value, at) => value !== digests()[at]);
  const { jury, chair } = team().members;
  expect(changed(court({ members: { chair, jury } }))).toEqual([false, false, false]);
  expect(changed(stages({ prompt: "Think." }))).toEqual([true, true, true]);
  expect(changed({}, { prompts: new Map([["lore/a.md", "Other."]]) })).toEqual([false, true, true]);
  expect(changed({}, { host: { ...host, providers: new Map([["near", { contextTokens: 9 }]]) } })).toEqual([
    false,
    true,
    true,
  ]);
});
