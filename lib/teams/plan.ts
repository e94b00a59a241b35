import * as z from "zod";
import type { Catalog, Limits, PlanBody, Strategy } from "./catalog/compiled.ts";
import { deepFreeze } from "./catalog/frozen.ts";
import { parse } from "./catalog/parse.ts";
import { LimitsSpec, Text } from "./catalog/schema.ts";
import { demandOf } from "./catalog/strategy.ts";
import { digest } from "./digest.ts";
import { Problems, TeamsError } from "./error.ts";

const MAX_TEXT_LENGTH = 100_000;
export const RequestText = Text.max(MAX_TEXT_LENGTH);

const LimitName = LimitsSpec.keyof();
const PlanRequest = z.strictObject({
  strategy: z.string(),
  objective: RequestText,
  // A bad value is a widening, which has a code of its own.
  limits: z
    .strictObject(Object.fromEntries(LimitName.options.map((name) => [name, z.unknown().optional()])))
    .optional(),
});

class Plan {
  // Makes the type nominal, so that a look-alike does not compile.
  declare private readonly opaque: never;

  constructor(readonly planDigest: string) {
    Object.freeze(this);
  }
}

export type { Plan };

// Only `compilePlan` adds to this, so a copy or a look-alike has no body.
const bodies = new WeakMap<Plan, PlanBody>();

const digestOf = ({ generationId, strategy, objective, limits }: Omit<PlanBody, "planDigest">) =>
  digest({ generationId, strategy, objective, limits });

/** For trusted code: `enableStrategies` gates `readRequest`, not this. */
export function compilePlan(
  catalog: Catalog,
  request: { strategy: string; objective: string; limits?: unknown },
): Plan {
  const problems = new Problems("STRATEGY_REQUEST_INVALID", "request");
  const { strategy: name, objective, limits } = request;
  const parsed = parse(PlanRequest, { strategy: name, objective, limits }, problems.at());
  if (!parsed) throw problems.error();
  const strategy = catalog.strategies.get(name);
  if (!strategy) throw new TeamsError("STRATEGY_UNAVAILABLE", `there is no Strategy "${name}"`);
  if (strategy.inactive)
    throw new TeamsError("STRATEGY_UNAVAILABLE", `Strategy "${name}" cannot run. ${strategy.inactive}`);

  const bound = {
    generationId: catalog.generationId,
    strategy,
    objective: objective.trim(),
    limits: narrow(strategy, parsed.limits ?? {}),
  };
  const plan = new Plan(digestOf(bound));
  bodies.set(plan, deepFreeze({ planDigest: plan.planDigest, ...bound }));
  return plan;
}

function narrow(strategy: Strategy, asked: Partial<Record<keyof Limits, unknown>>): Limits {
  const problems = new Problems("STRATEGY_LIMIT_WIDENING");
  const report = problems.at("limits");
  const limits = { ...strategy.limits };
  for (const name of LimitName.options) {
    const value = asked[name];
    if (value === undefined) continue;
    if (typeof value === "number" && Number.isInteger(value) && value >= 1 && value <= limits[name])
      limits[name] = value;
    else report([name], `must be a whole number from 1 to ${limits[name]}`);
  }
  const demand = demandOf(strategy.stages);
  for (const name of ["maxAgents", "maxConcurrent"] as const)
    if (limits[name] < demand[name]) report([name], `the stages need ${demand[name]}`, "STRATEGY_LIMIT_UNSATISFIABLE");
  problems.throwIfAny();
  return { ...limits, maxConcurrent: Math.min(limits.maxConcurrent, limits.maxAgents) };
}

/** Call it before any child starts, with the catalog that the run will use. */
export function openPlan(plan: Plan, catalog: Catalog): PlanBody {
  const body = bodies.get(plan);
  if (!body || digestOf(body) !== plan.planDigest)
    throw new TeamsError("PLAN_INVALID", "the compiler did not make this Plan");
  if (body.generationId !== catalog.generationId)
    throw new TeamsError("PLAN_INVALID", "the Plan belongs to another generation of the catalog");
  return body;
}
