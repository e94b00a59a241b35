import * as z from "zod";
import { CHILD_FAULTS } from "../ports.ts";

export const OUTCOME_KINDS = ["completed", "degraded", "cancelled", "failed"] as const;

export const FAILURE_CODES = [
  "MEMBER_FAILED",
  "MIN_SUCCESS_UNSATISFIED",
  "OUTPUT_LIMIT_EXCEEDED",
  "COMPLETION_ARTIFACT_MISSING",
  "EXECUTION_FAILED",
] as const;

export const RunId = z
  .string()
  .regex(/^team-run-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/)
  .brand("TeamRunId");
export type RunId = z.infer<typeof RunId>;

export const newRunId = (): RunId => RunId.parse(`team-run-${crypto.randomUUID()}`);

const Artifact = z.object({
  name: z.string(),
  contract: z.string(),
  collection: z.boolean(),
  availability: z.enum(["required", "degraded"]),
  value: z.json(),
  bytes: z.number(),
});
export type Artifact = z.infer<typeof Artifact>;
export type Value = Artifact["value"];

const Failure = z.object({
  stage: z.string(),
  member: z.string(),
  index: z.number().optional(),
  code: z.enum(FAILURE_CODES),
  message: z.string().max(500),
});
export type Failure = z.infer<typeof Failure>;

export const failure = (of: Omit<Failure, "message">, message: string): Failure => ({
  ...of,
  message: message.slice(0, 500).toWellFormed(),
});

const common = { runId: RunId, planDigest: z.string(), artifacts: z.array(Artifact) };

export const Outcome = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("completed"), ...common, final: Artifact }),
  z.object({ kind: z.literal("degraded"), ...common, final: Artifact, failures: z.array(Failure) }),
  z.object({ kind: z.literal("cancelled"), ...common, reason: z.string() }),
  z.object({ kind: z.literal("failed"), ...common, failure: Failure }),
]);
export type Outcome = z.infer<typeof Outcome>;

/** What one child was asked and what came of it. The outcome is the contract's; this is for whoever inspects a run. */
export const ChildRecord = z.object({
  stage: z.string(),
  member: z.string(),
  index: z.number(),
  profile: z.string(),
  route: z.object({ id: z.string(), provider: z.string(), model: z.string() }).optional(),
  skippedRoutes: z.array(z.object({ id: z.string(), reason: z.string() })),
  system: z.string(),
  prompt: z.string(),
  status: z.enum(["running", "succeeded", "failed", "aborted"]),
  reply: z.string().optional(),
  error: z.object({ fault: z.enum(CHILD_FAULTS), message: z.string(), retryAfterMs: z.number().optional() }).optional(),
  usage: z.object({ inputTokens: z.number().nullable(), outputTokens: z.number().nullable() }).optional(),
  /** `pending` is a child that was told to stop and has not yet. It is still watched, and this changes when it does. */
  cleanup: z.enum(["quiescent", "failed", "pending"]).optional(),
  startedAt: z.number(),
  endedAt: z.number().optional(),
});
export type ChildRecord = z.infer<typeof ChildRecord>;
