import { PLAN_DELTA_CONTRACT } from "../contracts.ts";
import type { Report } from "../error.ts";
import type { HostFacts } from "../ports.ts";
import type { Profile, ResultContract, Route } from "./compiled.ts";
import { deepFreeze } from "./frozen.ts";
import { BACKEND, type ProfileSpec, promptKey } from "./schema.ts";

interface Surroundings {
  host: HostFacts;
  prompts: ReadonlyMap<string, string>;
  contracts: ReadonlyMap<string, ResultContract>;
}

export function compileProfile(name: string, spec: ProfileSpec, around: Surroundings, report: Report): Profile {
  const result = around.contracts.get(spec.result);
  if (!result && spec.result !== PLAN_DELTA_CONTRACT) report(["result"], `"${spec.result}" is not a known contract`);
  if (spec.result !== "text" && spec.defaultRunInBackground)
    report(
      ["defaultRunInBackground"],
      `must be false, because a ${spec.result} result cannot run in the background`,
      "PROFILE_STRUCTURED_BACKGROUND_UNSUPPORTED",
    );
  const files = (spec.promptFiles ?? []).map((file, at) => {
    const text = around.prompts.get(promptKey(file));
    if (text === undefined) report(["promptFiles", at], `${promptKey(file)} was not read`, "PROFILE_RESOURCE_MISSING");
    return text ?? "";
  });
  const routes = spec.routes ?? impliedRoutes(spec, around.host);
  return Object.freeze({
    name,
    description: spec.description,
    routes: deepFreeze(routes),
    system: Object.freeze([spec.persona ?? "", ...files].filter((text) => text !== "")),
    result: result ?? Object.freeze({ name: spec.result, shape: undefined }),
    defaultRunInBackground: spec.defaultRunInBackground,
    inactive: whyInactive(spec, routes, around.host),
  });
}

function impliedRoutes({ agentOptions }: ProfileSpec, { defaultRoute }: HostFacts): Route[] {
  const { provider = defaultRoute?.provider, model = defaultRoute?.model, maxTokens } = agentOptions ?? {};
  if (provider === undefined || model === undefined) return [];
  return [{ id: "default", provider, model, ...(maxTokens === undefined ? {} : { maxTokens }) }];
}

function whyInactive(spec: ProfileSpec, routes: readonly Route[], host: HostFacts): string | undefined {
  if (spec.subagentProvider !== BACKEND) return `there is no backend "${spec.subagentProvider}", only "${BACKEND}"`;
  if (spec.result === PLAN_DELTA_CONTRACT)
    return `${PLAN_DELTA_CONTRACT} is for a planner that steers durable runs, and here only a GM does`;
  if (routes.length === 0) return "it does not name both a provider and a model, and there is no default route";
  const providers = [...new Set(routes.map((route) => route.provider))];
  if (providers.some((provider) => host.providers.has(provider))) return undefined;
  return `none of its providers is set up (${providers.join(", ")})`;
}
