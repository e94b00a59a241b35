/** One arm of one case, through the runtime that serves real requests. */
import * as z from "zod";
import type { Catalog } from "../teams/catalog/compiled.ts";
import { compilePlan } from "../teams/plan.ts";
import type { ChildFault, Host } from "../teams/ports.ts";
import { type Request, readRequest } from "../teams/request.ts";
import { type ChildRecord, newRunId } from "../teams/run/outcome.ts";
import { runRequest } from "../teams/run/run.ts";
import { sum } from "./bootstrap.ts";
import type { Arm, InfraReceipt } from "./shapes.ts";

/** An execution's artifact. It has no `answer` if the run failed. */
export const Result = z.strictObject({ answer: z.json().optional(), errors: z.array(z.string()) });

/** US dollars for a million tokens, by `provider/model`. */
export const Prices = z.record(z.string(), z.strictObject({ input: z.number().min(0), output: z.number().min(0) }));
export type Prices = z.infer<typeof Prices>;

const INFRA: Partial<Record<ChildFault, InfraReceipt["classification"]>> = {
  outage: "provider-outage",
  rate_limit: "rate-limit",
  credential: "credential",
  quota: "quota",
};

/** The Plan is compiled directly, since a Strategy is tried before it is exposed. */
export const requestsOf = (
  catalog: Catalog,
  profile: string,
  strategy: string,
  objective: string,
): Record<Arm, Request> => ({
  direct: readRequest(catalog, {
    profile,
    description: "A trial's case",
    prompt: objective.trim(),
    run_in_background: false,
  }),
  treatment: { kind: "strategy", plan: compilePlan(catalog, { strategy, objective }), strategy, objective },
});

const total = (values: (number | null | undefined)[]) =>
  values.every((value) => typeof value === "number") ? sum(values) : null;

function costOf({ route, usage }: ChildRecord, prices: Prices | undefined): number | null {
  const price = route && prices?.[`${route.provider}/${route.model}`];
  if (!price || !usage || usage.inputTokens === null || usage.outputTokens === null) return null;
  return (usage.inputTokens * price.input + usage.outputTokens * price.output) / 1e6;
}

export async function execute(catalog: Catalog, host: Host, request: Request, prices: Prices | undefined) {
  const records = new Map<string, ChildRecord>();
  const runId = newRunId();
  const started = Date.now();
  const startedMonotonicMs = performance.now();
  const outcome = await runRequest(catalog, request, host, {
    runId,
    onRecord: (record) => records.set(`${record.stage}/${record.index}`, record),
  });
  const timing = { startedMonotonicMs, endedMonotonicMs: performance.now() };
  const children = [...records.values()];
  const errors = children.flatMap(({ error }) => (error && error.fault !== "aborted" ? [error.message] : []));
  if (outcome.kind === "cancelled") errors.push(outcome.reason);
  if (outcome.kind === "failed" && errors.length === 0) errors.push(outcome.failure.message);
  return {
    runId,
    timing,
    startedAt: new Date(started).toISOString(),
    // A receipt's window may not be empty, and the clock counts whole milliseconds.
    endedAt: new Date(Math.max(Date.now(), started + 1)).toISOString(),
    result: { answer: "final" in outcome ? outcome.final.value : undefined, errors },
    // Even if the run got by without that member: it is then not the Strategy that was meant to be tried.
    infra: children.map(({ error }) => error && INFRA[error.fault]).find(Boolean),
    usage: {
      inputTokens: total(children.map(({ usage }) => usage?.inputTokens)),
      outputTokens: total(children.map(({ usage }) => usage?.outputTokens)),
      billedCostUsd: prices ? total(children.map((child) => costOf(child, prices))) : null,
    },
  };
}
