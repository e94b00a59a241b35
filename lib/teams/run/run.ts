/** An ordinary Team Run: its stages in order, once, with no retry and no second route. */

import type { Catalog, PlanBody, Stage } from "../catalog/compiled.ts";
import { digest } from "../digest.ts";
import { openPlan, type Plan } from "../plan.ts";
import type { Host } from "../ports.ts";
import type { Request } from "../request.ts";
import {
  type Artifact,
  type ChildRecord,
  deadlinePassed,
  type Ending,
  type Failure,
  failure,
  type Outcome,
  outcomeOf,
  overLimit,
  type RunId,
} from "./outcome.ts";
import { runStage } from "./stage.ts";

export interface RunOptions {
  runId: RunId;
  /** Its reason, if it is text, is the outcome's. */
  signal?: AbortSignal;
  /** How much of the objective stays the same from one run to the next, for a provider's cache. */
  stableLength?: number;
  onRecord?(record: ChildRecord): void;
  onText?(stage: string, text: string): void;
}

/** Throws, before any child starts, if the Plan is not this catalog's. After that, everything is an outcome. */
export async function runPlan(catalog: Catalog, plan: Plan, host: Host, options: RunOptions): Promise<Outcome> {
  const { strategy, ...body } = openPlan(plan, catalog);
  return execute(
    catalog,
    { ...body, stages: strategy.stages, completion: strategy.completion.artifact },
    host,
    options,
  );
}

/** A Profile request has no authored limits, so it gets these. */
const PROFILE_LIMITS = { maxAgents: 1, maxConcurrent: 1, deadlineMs: 600_000, maxOutputBytes: 1024 * 1024 };

export const planDigestOf = ({ generationId }: Catalog, request: Request): string =>
  request.kind === "strategy"
    ? request.plan.planDigest
    : digest({ generationId, profile: request.profile.name, prompt: request.prompt });

/** A Profile request is one delegation, and runs as a plan of one stage. */
export function runRequest(catalog: Catalog, request: Request, host: Host, options: RunOptions): Promise<Outcome> {
  if (request.kind === "strategy") return runPlan(catalog, request.plan, host, options);
  const { profile, prompt } = request;
  const stage: Stage = {
    kind: "delegate",
    id: "answer",
    member: profile.name,
    profile: profile.name,
    prompt: "",
    inputs: [],
    output: { artifact: "answer", contract: profile.result.name },
    after: [],
    count: 1,
    minSuccess: 1,
  };
  const planDigest = planDigestOf(catalog, request);
  return execute(
    catalog,
    { planDigest, objective: prompt, limits: PROFILE_LIMITS, stages: [stage], completion: "answer" },
    host,
    options,
  );
}

interface Work extends Pick<PlanBody, "planDigest" | "objective" | "limits"> {
  stages: readonly Stage[];
  completion: string;
}

async function execute(catalog: Catalog, work: Work, host: Host, options: RunOptions): Promise<Outcome> {
  const { planDigest, objective, limits } = work;
  const { runId, signal: caller, stableLength = 0, onRecord = () => {}, onText } = options;
  const stopping = new AbortController();
  // The first cause wins for good. All that follows is children being stopped.
  const endings: Ending[] = [];
  const end = (ending: Ending) => {
    endings.push(ending);
    stopping.abort();
  };
  const onFatal = (cause: Failure) => end({ kind: "failed", failure: cause });
  const cancel = () =>
    end({
      kind: "cancelled",
      reason: typeof caller?.reason === "string" ? caller.reason : "The caller cancelled the run.",
    });
  const deadline = setTimeout(end, limits.deadlineMs, deadlinePassed(limits));
  caller?.addEventListener("abort", cancel);
  if (caller?.aborted) cancel();

  const artifacts: Artifact[] = [];
  const failures: Failure[] = [];
  for (const stage of work.stages) {
    const at = { stage: stage.id, member: stage.member };
    const profile = catalog.profiles.get(stage.profile);
    if (!profile) onFatal(failure({ ...at, code: "EXECUTION_FAILED" }, `The catalog has no Profile ${stage.profile}.`));
    if (!profile || stopping.signal.aborted) break;
    const hear = onText && ((text: string) => onText(stage.id, text));
    const made = await runStage(stage, {
      host,
      profile,
      objective,
      stableLength,
      artifacts,
      signal: stopping.signal,
      onRecord,
      onText: hear,
      onFatal,
    });
    if (!made) break;
    const excess = overLimit(
      stage,
      [...artifacts, made.artifact].map(({ bytes }) => bytes),
      limits,
    );
    if (excess) {
      onFatal(excess);
      break;
    }
    artifacts.push(made.artifact);
    failures.push(...made.failures);
  }
  clearTimeout(deadline);
  caller?.removeEventListener("abort", cancel);

  return outcomeOf({
    runId,
    planDigest,
    objective,
    completion: work.completion,
    artifacts,
    failures,
    ending: endings[0],
  });
}
