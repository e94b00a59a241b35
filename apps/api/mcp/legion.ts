/** The Legion contract's model-facing tool. It offers only what this deployment's catalog can run. */
import * as z from "zod";
import type { Writable } from "../../../lib/campaign/json.ts";
import { Name } from "../../../lib/campaign/shapes.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Run } from "../../../lib/client/run-shapes.ts";
import type { Catalog, Profile, Strategy } from "../../../lib/teams/catalog/compiled.ts";
import { LimitsSpec } from "../../../lib/teams/catalog/schema.ts";
import { PlanDelta } from "../../../lib/teams/journal/plan-delta.ts";
import { ControlRequest, ProfileRequest, StrategyRequest } from "../../../lib/teams/request.ts";
import { ADDS, READS, type Tool, tool } from "./tool.ts";

const active = <T extends Profile | Strategy>(all: ReadonlyMap<string, T>): T[] =>
  [...all.values()].filter(({ inactive }) => !inactive);

const offered = ({ strategies, withheld }: Catalog) => active(strategies).filter(({ name }) => !withheld?.has(name));

const offersStrategies = (catalog: Catalog) =>
  catalog.enableStrategies && (!catalog.withheld || offered(catalog).length > 0);

// An empty enum is not a valid schema.
const oneOf = (some: { name: string }[]) => (some.length > 0 ? z.enum(some.map(({ name }) => name)) : Name);

/** One flat object, since providers refuse a tool whose schema is a union. The API refuses a mix of the branches. */
function inputOf(catalog: Catalog): z.ZodObject {
  const { profiles, defaultProfile, enableRunInBackground, enableDurableRuns } = catalog;
  const enableStrategies = offersStrategies(catalog);
  const profile = oneOf(active(profiles));
  const hasDefault = active(profiles).some(({ name }) => name === defaultProfile);
  const whole = ProfileRequest.extend({ profile: hasDefault ? profile.optional() : profile });
  const forProfile: z.ZodObject = enableRunInBackground ? whole : whole.omit({ run_in_background: true });
  if (!enableStrategies && !enableDurableRuns) return forProfile;
  const { objective, execution } = StrategyRequest.shape;
  const { action, runId } = ControlRequest.shape;
  return forProfile
    .extend({
      kind: z.enum(["profile", ...(enableStrategies ? ["strategy"] : []), ...(enableDurableRuns ? ["run"] : [])]),
      ...(enableStrategies && { strategy: oneOf(offered(catalog)), objective, limits: LimitsSpec.partial() }),
      ...(enableStrategies && enableDurableRuns && { execution }),
      ...(enableDurableRuns && { action, runId, proposal: PlanDelta }),
    })
    .partial();
}

function descriptionOf(catalog: Catalog): string {
  const profiles = active(catalog.profiles).map(({ name, description, result }) => {
    return `- ${name} (${result.name}${name === catalog.defaultProfile ? ", the default" : ""}): ${description}`;
  });
  const strategies = offered(catalog).map(
    ({ name, description, limits }) => `- ${name}: ${description} Limits: ${JSON.stringify(limits)}`,
  );
  return [
    "Hand a task to another model, which sees only what you send and changes nothing in the campaign.",
    "Give a `profile`, a short `description` and a `prompt` that stands alone.",
    "If the run has not ended, as in the background, read it later with get_run.",
    ...(profiles.length > 0 ? ["Profiles:", ...profiles] : ["No Profile is active: this server has no model."]),
    ...(offersStrategies(catalog)
      ? [
          'For a team, give instead `kind: "strategy"`, `strategy` and `objective`. `limits` can only narrow.',
          "Strategies:",
          ...strategies,
        ]
      : []),
    ...(catalog.enableDurableRuns
      ? [
          'To inspect, resume, cancel or steer a durable run, give `kind: "run"`, `action` and `runId`. Only steer takes a `proposal`.',
        ]
      : []),
    catalog.config.guidance ?? "",
  ]
    .join("\n")
    .trim();
}

/** Without the children's prompts, and with the answer ahead of the artifacts, in case the end is cut for length. */
function shown(job: { result: Run } | { accepted: Writable }): Writable {
  if ("accepted" in job) return job.accepted;
  const { children, outcome, journal, ...summary } = job.result;
  const { artifacts, ...end } = outcome ?? {};
  return JSON.stringify({ ...summary, outcome: { ...end, artifacts }, journal });
}

export const legionTools = (catalog: Catalog): Tool[] => [
  {
    name: catalog.config.toolName,
    description: descriptionOf(catalog),
    uses: [endpoints.startRun],
    input: inputOf(catalog),
    annotations: { ...ADDS, openWorldHint: true },
    // Unchecked here, so that each refusal has the contract's own code.
    run: async (body, api, at) => shown(await api.start(endpoints.startRun, { ...at, body })),
  },
  tool({
    name: "get_run",
    description: `Wait a little for a run that ${catalog.config.toolName} started, and give its outcome if it has ended.`,
    uses: [endpoints.awaitRun],
    input: z.strictObject({ run_id: Name }),
    annotations: READS,
    run: async ({ run_id }, api, at) => shown(await api.start(endpoints.awaitRun, { ...at, run_id })),
  }),
];
