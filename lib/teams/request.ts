/** The surface that a model or a client calls, which the deployment's flags gate. */
import * as z from "zod";
import type { Catalog, Profile } from "./catalog/compiled.ts";
import { parse } from "./catalog/parse.ts";
import { Advancement } from "./catalog/schema.ts";
import { Problems, TeamsError } from "./error.ts";
import { compilePlan, type Plan, RequestText } from "./plan.ts";

export const ProfileRequest = z.strictObject({
  kind: z.literal("profile").optional(),
  profile: RequestText.optional(),
  description: RequestText,
  prompt: RequestText,
  run_in_background: z.boolean().optional(),
});

export const Execution = z.strictObject({
  durability: z.enum(["ephemeral", "journal"]),
  advancement: Advancement.optional(),
});

export const StrategyRequest = z.strictObject({
  kind: z.literal("strategy"),
  strategy: RequestText,
  objective: RequestText,
  limits: z.unknown().optional(),
  execution: Execution.optional(),
});

export const ControlRequest = z
  .strictObject({
    kind: z.literal("run"),
    action: z.enum(["inspect", "resume", "cancel", "steer"]),
    runId: z.string(),
    proposal: z.unknown().optional(),
  })
  .refine(({ action, proposal }) => (action === "steer") === (proposal !== undefined), {
    path: ["proposal"],
    error: "goes with the action steer, and no other",
  });

export const readControl = (given: unknown): z.infer<typeof ControlRequest> => read(ControlRequest, given);

export type Request =
  | { kind: "profile"; profile: Profile; description: string; prompt: string; background: boolean }
  | {
      kind: "strategy";
      plan: Plan;
      strategy: string;
      objective: string;
      journal?: { pace?: z.infer<typeof Advancement> };
    };

const STRATEGY_FIELDS = Object.keys(StrategyRequest.shape).filter((field) => field !== "kind");

const asksForStrategy = (given: unknown) =>
  typeof given === "object" &&
  given !== null &&
  (("kind" in given && given.kind === "strategy") || STRATEGY_FIELDS.some((field) => Object.hasOwn(given, field)));

export function readRequest(catalog: Catalog, given: unknown): Request {
  if (!asksForStrategy(given)) return profileRequest(catalog, read(ProfileRequest, given));
  if (!catalog.enableStrategies)
    throw new TeamsError("STRATEGIES_DISABLED", "Strategy requests need enableStrategies: true in the config");
  return strategyRequest(catalog, read(StrategyRequest, given));
}

function read<T>(shape: z.ZodType<T>, given: unknown): T {
  const problems = new Problems("REQUEST_INVALID", "request");
  const request = parse(shape, given, problems.at());
  if (request === undefined) throw problems.error();
  return request;
}

function profileRequest(catalog: Catalog, request: z.infer<typeof ProfileRequest>): Request {
  const profile = profileFor(catalog, request.profile);
  const { description, prompt } = request;
  const background = request.run_in_background ?? (catalog.enableRunInBackground && profile.defaultRunInBackground);
  if (background && !catalog.enableRunInBackground)
    throw new TeamsError("REQUEST_INVALID", "run_in_background: needs enableRunInBackground: true in the config");
  if (background && profile.result.name !== "text")
    throw new TeamsError("REQUEST_INVALID", `run_in_background: needs a text result, not ${profile.result.name}`);
  return { kind: "profile", profile, description, prompt, background };
}

function profileFor(catalog: Catalog, asked: string | undefined): Profile {
  const name = asked ?? catalog.defaultProfile;
  if (name === undefined) throw new TeamsError("PROFILE_REQUIRED", "name a Profile: there is no default");
  const profile = catalog.profiles.get(name);
  if (!profile) throw new TeamsError("PROFILE_UNAVAILABLE", `there is no Profile "${name}"`);
  if (!profile.inactive) return profile;
  if (asked === undefined)
    throw new TeamsError(
      "PROFILE_REQUIRED",
      `name a Profile: the default, "${name}", is inactive: ${profile.inactive}`,
    );
  throw new TeamsError("PROFILE_UNAVAILABLE", `Profile "${name}" is inactive: ${profile.inactive}`);
}

function strategyRequest(catalog: Catalog, request: z.infer<typeof StrategyRequest>): Request {
  const { strategy, objective, execution } = request;
  const reasons = catalog.withheld?.get(strategy);
  if (reasons)
    throw new TeamsError("STRATEGY_UNAVAILABLE", `Strategy "${strategy}" is withheld: ${reasons.join("; ")}`);
  if (execution && !catalog.enableDurableRuns)
    throw new TeamsError("REQUEST_INVALID", "execution: needs enableDurableRuns: true in the config");
  const durable = execution?.durability === "journal";
  if (execution?.advancement && !durable)
    throw new TeamsError("REQUEST_INVALID", "execution.advancement: needs the durability journal");
  return {
    kind: "strategy",
    plan: compilePlan(catalog, request),
    strategy,
    objective: objective.trim(),
    journal: durable ? { pace: execution.advancement } : undefined,
  };
}
