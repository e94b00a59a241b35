import * as z from "zod";
import type { Limits, Stage } from "../catalog/compiled.ts";
import { OBJECTIVE_CONTRACT } from "../contracts.ts";
import { digest } from "../digest.ts";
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

/** The same id for the same subject, in the form of a random one. */
export const runIdOf = (subject: unknown): RunId =>
  RunId.parse(digest(subject).replace(/^sha256:(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "team-run-$1-$2-4$3-8$4-$5"));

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

export const Failure = z.object({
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

/** Why a run stopped short. */
export const Ending = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("cancelled"), reason: z.string() }),
  z.object({ kind: z.literal("failed"), failure: Failure }),
]);
export type Ending = z.infer<typeof Ending>;

export const deadlinePassed = ({ deadlineMs }: Limits): Ending => ({
  kind: "cancelled",
  reason: `The deadline of ${deadlineMs} ms passed.`,
});

/** `sizes` are those of the artifacts so far, with the stage's own. */
export function overLimit({ id, member }: Stage, sizes: number[], { maxOutputBytes }: Limits): Failure | undefined {
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  if (bytes <= maxOutputBytes) return undefined;
  return failure(
    { stage: id, member, code: "OUTPUT_LIMIT_EXCEEDED" },
    `The artifacts come to ${bytes} bytes, and the limit is ${maxOutputBytes}.`,
  );
}

export const artifactOf = (
  { artifact, contract }: Stage["output"],
  value: Value,
  collection: boolean,
  degraded: boolean,
): Artifact => ({
  name: artifact,
  contract,
  collection,
  availability: degraded ? "degraded" : "required",
  value,
  bytes: new TextEncoder().encode(JSON.stringify(value)).length,
});

interface Account extends Pick<Outcome, "runId" | "planDigest" | "artifacts"> {
  objective: string;
  completion: string;
  failures: Failure[];
  ending: Ending | undefined;
}

export function outcomeOf({ objective, completion, failures, ending, ...common }: Account): Outcome {
  if (ending) return { ...ending, ...common };
  const given = artifactOf({ artifact: "objective", contract: OBJECTIVE_CONTRACT }, objective, false, false);
  const final = [...common.artifacts, given].find(({ name }) => name === completion);
  if (!final) {
    const missing = failure(
      { stage: "", member: "", code: "COMPLETION_ARTIFACT_MISSING" },
      `No stage made ${completion}.`,
    );
    return { kind: "failed", failure: missing, ...common };
  }
  return failures.length > 0
    ? { kind: "degraded", final, failures, ...common }
    : { kind: "completed", final, ...common };
}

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
