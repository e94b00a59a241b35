import { describe, expect, test } from "vitest";
import { catalogOf, document, profile, refusal } from "../../test/support/teams-documents.ts";
import { openPlan } from "./plan.ts";
import { readRequest } from "./request.ts";

const profiles = {
  sage: profile(),
  scout: profile({ defaultRunInBackground: true }),
  critic: profile({ result: "review-v1" }),
  idle: profile({ subagentProvider: "fork" }),
};
const catalog = (more = {}) =>
  catalogOf(document({ profiles, defaultProfile: "sage", enableStrategies: true, ...more }));
const read = (given, config = {}) => readRequest(catalog(config), given);
const code = (given, config = {}) => refusal(() => read(given, config)).code;
const ask = { description: "A question", prompt: "What is north?" };
const trial = { kind: "strategy", strategy: "trial", objective: " Who took it? " };

describe("a Profile request", () => {
  test("may leave out kind and profile", () => {
    for (const given of [ask, { kind: "profile", profile: "sage", run_in_background: false, ...ask }])
      expect(read(given, { enableStrategies: false })).toMatchObject({
        kind: "profile",
        profile: { name: "sage" },
        background: false,
        ...ask,
      });
  });

  test("needs description and prompt, and allows no other field", () => {
    const changes = [
      { description: undefined },
      { prompt: undefined },
      { prompt: " " },
      { profile: "" },
      { profile: null },
      { model: "big" },
      { kind: "run" },
    ];
    for (const given of [...changes.map((change) => ({ ...ask, ...change })), null, undefined, [], "sage"])
      expect(code(given)).toBe("REQUEST_INVALID");
  });

  test("needs a Profile that is active", () => {
    for (const defaultProfile of [undefined, "idle"]) expect(code(ask, { defaultProfile })).toBe("PROFILE_REQUIRED");
    for (const profile of ["idle", "constructor"]) expect(code({ ...ask, profile })).toBe("PROFILE_UNAVAILABLE");
  });

  test("runs in the background only with the flag and a text result", () => {
    const off = { enableRunInBackground: false };
    const scout = { ...ask, profile: "scout" };
    const behind = { ...ask, run_in_background: true };
    const requests = [read(scout), read(behind), read(scout, off), read({ ...scout, run_in_background: false })];
    expect(requests.map((request) => request.background)).toEqual([true, true, false, false]);
    expect(code(behind, off)).toBe("REQUEST_INVALID");
    expect(code({ ...behind, profile: "critic" })).toBe("REQUEST_INVALID");
  });
});

describe("a Strategy request", () => {
  test("gives a Plan with the trimmed objective and narrowed limits", () => {
    const request = read({ ...trial, limits: { deadlineMs: 7 } });
    expect(request).toMatchObject({ kind: "strategy", strategy: "trial", objective: "Who took it?" });
    expect(openPlan(request.plan, catalog())).toMatchObject({ objective: "Who took it?", limits: { deadlineMs: 7 } });
    expect(code({ ...trial, limits: { deadlineMs: 5001 } })).toBe("STRATEGY_LIMIT_WIDENING");
  });

  test("needs kind, strategy and objective", () => {
    for (const change of [
      { kind: undefined },
      { strategy: undefined },
      { objective: undefined },
      { objective: "\n" },
      { objective: "\ud800" },
    ])
      expect(code({ ...trial, ...change })).toBe("REQUEST_INVALID");
  });

  test("needs the deployment's enableStrategies, for any Strategy field", () => {
    const fields = [
      { kind: "strategy" },
      { strategy: "trial" },
      { objective: "Why?" },
      { limits: {} },
      { execution: {} },
    ];
    for (const given of [trial, { ...trial, enableStrategies: true }, ...fields.map((field) => ({ ...ask, ...field }))])
      expect(code(given, { enableStrategies: false })).toBe("STRATEGIES_DISABLED");
  });

  test("takes execution only under enableDurableRuns", () => {
    const given = { ...trial, execution: { durability: "ephemeral" } };
    expect(code(given)).toBe("REQUEST_INVALID");
    expect(read(given, { enableDurableRuns: true }).kind).toBe("strategy");
  });

  test("may ask for a journal", () => {
    expect(
      read({ ...trial, execution: { durability: "journal", advancement: "checkpoint" } }, { enableDurableRuns: true })
        .journal,
    ).toEqual({ pace: "checkpoint" });
  });
});

test("branch fields cannot be mixed", () => {
  const mixed = [
    { ...trial, prompt: "Hi." },
    { ...trial, profile: "sage" },
    { ...trial, run_in_background: false },
    { ...ask, limits: {} },
    { ...ask, kind: "profile", strategy: "trial" },
  ];
  for (const given of mixed) expect(code(given)).toBe("REQUEST_INVALID");
});

test.each([
  ["description", ask],
  ["prompt", ask],
  ["objective", trial],
])("%s holds at most 100000 characters", (field, base) => {
  expect(read({ ...base, [field]: "x".repeat(100_000) })[field]).toHaveLength(100_000);
  expect(code({ ...base, [field]: "x".repeat(100_001) })).toBe("REQUEST_INVALID");
});
