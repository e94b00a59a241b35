import * as z from "zod";
import type { ResultContract } from "./catalog/compiled.ts";
import { Problems } from "./error.ts";

/** Held only by the built-in artifact `objective`. */
export const OBJECTIVE_CONTRACT = "objective-v1";
/** A Profile may name it, but only a durable run could use the result. */
export const PLAN_DELTA_CONTRACT = "plan-delta-v1";

// A refinement stays out of the JSON Schema, where some providers refuse `pattern` or `minLength`.
const Filled = z.string().refine((text) => text.trim() !== "", "must not be blank");
const finding = {
  title: z.string(),
  detail: z.string(),
  evidence: z.array(z.strictObject({ source: Filled, detail: Filled })).min(1),
};

export const FindingsV1 = z.strictObject({
  summary: z.string(),
  findings: z.array(z.strictObject(finding)),
  decisions: z.array(z.string()),
  verification: z.array(z.string()),
  openRisks: z.array(z.string()),
});
export type FindingsV1 = z.infer<typeof FindingsV1>;

export const ReviewV1 = z.strictObject({
  verdict: z.enum(["pass", "needs-changes", "block"]),
  summary: z.string(),
  findings: z.array(
    z.strictObject({ severity: z.enum(["low", "medium", "high", "critical"]), ...finding, recommendation: z.string() }),
  ),
  verification: z.array(z.string()),
});
export type ReviewV1 = z.infer<typeof ReviewV1>;

export const BUILT_IN_CONTRACTS: readonly ResultContract[] = Object.freeze([
  Object.freeze({ name: "text", shape: undefined }),
  Object.freeze({ name: "findings-v1", shape: FindingsV1 }),
  Object.freeze({ name: "review-v1", shape: ReviewV1 }),
]);

/** The built-in contracts and a Host's own, by name. The Host's list may hold the built-in ones too. */
export function contractsByName(added: readonly ResultContract[] = []): ReadonlyMap<string, ResultContract> {
  const all = new Map(BUILT_IN_CONTRACTS.map((contract) => [contract.name, contract]));
  const problems = new Problems();
  const report = problems.at("contracts");
  for (const contract of added) {
    if (BUILT_IN_CONTRACTS.includes(contract)) continue;
    const { name, shape } = contract;
    if (all.has(name) || name === OBJECTIVE_CONTRACT || name === PLAN_DELTA_CONTRACT)
      report([name], "the name is taken");
    else if (!/^[a-z][a-z0-9-]*-v[1-9][0-9]*$/.test(name))
      report([name], "the name must end in a version, such as -v1");
    else if (!shape) report([name], "needs a shape");
    else all.set(name, Object.freeze({ name, shape }));
  }
  problems.throwIfAny();
  return all;
}
