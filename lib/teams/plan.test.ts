import { expect, test } from "vitest";
import { catalogOf, document, host, limits, refusal, strategy, team } from "../../test/support/teams-documents.ts";
import { compilePlan, openPlan } from "./plan.ts";

const catalog = catalogOf();
const plan = (more = {}, from = catalog) =>
  compilePlan(from, { strategy: "trial", objective: "Who took it?", ...more });

test("trusted code gets a Plan while enableStrategies is off", () => {
  expect(catalog.enableStrategies).toBe(false);
  expect(openPlan(plan({ objective: " Who?\n" }), catalog)).toMatchObject({
    objective: "Who?",
    limits: limits(),
    generationId: catalog.generationId,
    strategy: { name: "trial" },
  });
});

test("a Plan is opaque: it shows only its digest, and cannot be altered or forged", () => {
  const real = plan();
  expect(Reflect.ownKeys(real)).toEqual(["planDigest"]);
  expect(() => Object.assign(real, { planDigest: "other" })).toThrow(TypeError);
  expect(() => Object.assign(openPlan(real, catalog).limits, { maxAgents: 32 })).toThrow(TypeError);
  for (const fake of [
    { ...real },
    Object.create(real),
    new real.constructor(real.planDigest),
    openPlan(real, catalog),
    null,
  ])
    expect(refusal(() => openPlan(fake, catalog)).code).toBe("PLAN_INVALID");
});

test("the digest binds generation, Strategy, objective and limits", () => {
  const two = catalogOf(document({ strategies: { trial: strategy(), appeal: strategy() } }));
  const plans = [
    plan(),
    plan({}, two),
    plan({ strategy: "appeal" }, two),
    plan({ objective: "Why?" }),
    plan({ limits: { deadlineMs: 1 } }),
  ];
  expect(new Set(plans.map(({ planDigest }) => planDigest)).size).toBe(plans.length);
  expect(plan().planDigest).toBe(plans[0].planDigest);
});

test("a Plan opens only against its own generation", () => {
  expect(openPlan(plan(), catalogOf()).planDigest).toBe(plan().planDigest);
  const others = [
    catalogOf(document({ guidance: "New." })),
    catalogOf(document(), { host: { ...host, providers: new Map() } }),
  ];
  for (const other of others) expect(refusal(() => openPlan(plan(), other)).code).toBe("PLAN_INVALID");
});

test.each(Object.entries(limits()))("%s can only be narrowed", (name, authored) => {
  for (const value of [authored, authored - 1])
    expect(openPlan(plan({ limits: { [name]: value } }), catalog).limits).toEqual(limits({ [name]: value }));
  for (const value of [authored + 1, 0, -1, 3.5, "4", null, Number.NaN])
    expect(refusal(() => plan({ limits: { [name]: value } })).code).toBe("STRATEGY_LIMIT_WIDENING");
});

test("narrowing maxAgents clamps maxConcurrent", () => {
  const wide = catalogOf(
    document({
      teams: { court: team({ limits: { maxMembers: 9 } }) },
      strategies: { trial: strategy({ limits: limits({ maxConcurrent: 8 }) }) },
    }),
  );
  expect(openPlan(plan({ limits: { maxAgents: 5 } }, wide), wide).limits.maxConcurrent).toBe(5);
});

test.each([
  [{ limits: { maxAgents: 3 } }, "STRATEGY_LIMIT_UNSATISFIABLE"],
  [{ limits: { maxConcurrent: 2 } }, "STRATEGY_LIMIT_UNSATISFIABLE"],
  [{ limits: { maxTokens: 1 } }, "STRATEGY_REQUEST_INVALID"],
  [{ limits: { constructor: 1 } }, "STRATEGY_REQUEST_INVALID"],
  [{ limits: JSON.parse('{"__proto__": 1}') }, "STRATEGY_REQUEST_INVALID"],
  [{ limits: [] }, "STRATEGY_REQUEST_INVALID"],
  [{ limits: null }, "STRATEGY_REQUEST_INVALID"],
  [{ objective: " " }, "STRATEGY_REQUEST_INVALID"],
  [{ strategy: "constructor" }, "STRATEGY_UNAVAILABLE"],
])("refuses %j with %s", (change, code) => {
  expect(refusal(() => plan(change)).code).toBe(code);
});

test("an inactive Strategy gets no Plan", () => {
  const idle = catalogOf(document(), { host: { providers: new Map() } });
  expect(refusal(() => plan({}, idle))).toMatchObject({
    code: "STRATEGY_UNAVAILABLE",
    message: expect.stringContaining("no default route"),
  });
});
