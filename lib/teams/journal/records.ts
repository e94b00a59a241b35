/** The records of the eight event families, field by field. */
import * as z from "zod";
import { digest } from "../digest.ts";
import { OUTCOME_KINDS } from "../run/outcome.ts";
import { Digest, EffectClass, Graph, Id, TaskId, Version } from "./graph.ts";

const text = z.string();
const texts = z.array(text);
const Count = z.int().min(0);
export const Time = Count;
const versioned = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject({ schemaVersion: z.literal(1), ...shape });
const Loose = z.record(text, z.json());

export const ArtifactRef = z.strictObject({ name: text, digest: Digest, mediaType: text, byteLength: Count });
export type ArtifactRef = z.infer<typeof ArtifactRef>;
const refs = z.array(ArtifactRef);

const Owner = z.strictObject({
  hostInstanceId: text,
  processBootId: text,
  pluginGeneration: text,
  anchorSessionId: text,
  activationId: text,
});
export type Owner = z.infer<typeof Owner>;

export const RunRecord = versioned({
  runId: Id,
  anchorSessionId: text,
  strategyName: text,
  strategyPlanDigest: Digest,
  catalogDigest: Digest,
  goalVersion: Version,
  goal: z.strictObject({
    version: Version,
    statement: text,
    acceptance: texts,
    constraints: texts,
    nonGoals: texts,
    authorityDigest: Digest,
  }),
  currentPlanVersion: Version,
  status: z.enum(["created", "active", "suspended", "needs-attention", ...OUTCOME_KINDS]),
  currentMilestone: text.optional(),
  fence: Version.optional(),
  environmentDigest: Digest,
  contextDigest: Digest.optional(),
  createdAt: Time,
  updatedAt: Time,
  terminalSummary: text.optional(),
});
export type RunRecord = z.infer<typeof RunRecord>;

export const PlanRecord = versioned({
  runId: Id,
  version: Version,
  goalVersion: Version,
  digest: Digest,
  nodeCount: Count,
  environmentDigest: Digest,
  graph: Graph.optional(),
}).refine(
  ({ graph, version, digest, nodeCount }) =>
    !graph ||
    (graph.digest === digest && graph.planVersion === version && Object.keys(graph.nodes).length === nodeCount),
  "disagrees with its graph",
);
export type PlanRecord = z.infer<typeof PlanRecord>;

const FINAL_TASK = ["succeeded", "failed", "cancelled", "superseded", "blocked"] as const;

export const TaskRecord = versioned({
  taskId: TaskId,
  planVersion: Version,
  generation: Version,
  status: z.enum(["pending", "ready", "leased", "running", "suspended", ...FINAL_TASK]),
  currentAttempt: Id.optional(),
  acceptedArtifacts: refs,
  contextDigest: Digest.optional(),
  failure: text.optional(),
  updatedAt: Time,
});
export type TaskRecord = z.infer<typeof TaskRecord>;

const ofAttempt = {
  taskId: TaskId,
  attemptId: Id,
  generation: Version,
  fence: Version,
  planVersion: Version,
  routePlanDigest: Digest,
  environmentDigest: Digest,
  contextDigest: Digest.optional(),
};
export const ATTEMPT_BINDINGS = z.object(ofAttempt).keyof().options;

export const AttemptRecord = versioned({
  ...ofAttempt,
  owner: Owner,
  effectClass: EffectClass,
  idempotencyKey: text.optional(),
  profile: text,
  binding: z.json().optional(),
  status: z.enum(["prepared", "started", "settled", "abandoned", "rejected-stale"]),
  childSessionIds: texts.max(1),
  result: versioned({
    ...ofAttempt,
    runId: Id,
    summary: text,
    artifacts: refs,
    evidence: refs,
    decisions: z.array(Loose),
    verification: z.array(Loose),
    openRisks: texts,
    progress: Loose,
  }).optional(),
  failure: text.optional(),
  updatedAt: Time,
});
export type AttemptRecord = z.infer<typeof AttemptRecord>;

const mail = {
  message: z.strictObject({
    mailId: Id,
    runId: Id,
    sender: z.strictObject({ kind: z.enum(["controller", "task", "user"]), id: text }),
    recipientTaskId: TaskId,
    kind: z.enum(["assignment", "evidence", "decision", "steer", "cancel"]),
    payload: refs,
    idempotencyKey: text,
    createdAt: Time,
    expiresAt: Time.optional(),
  }),
  recipientGeneration: Version,
  reclaimCount: Count,
  updatedAt: Time,
};
const reserved = {
  ...mail,
  reservation: z.strictObject({ reservationId: Id, owner: Owner, fence: Version, reservedAt: Time, expiresAt: Time }),
};
const incorporated = {
  ...reserved,
  contextGeneration: Version,
  contextManifestDigest: Digest,
  sharedPrefixDigest: Digest,
  receiptDigest: Digest,
  incorporatedAt: Time,
};

export const MailRecord = z.discriminatedUnion("status", [
  versioned({ status: z.literal("queued"), ...mail }),
  versioned({ status: z.literal("reserved"), ...reserved }),
  versioned({ status: z.literal("incorporated"), ...incorporated }),
  versioned({ status: z.literal("acknowledged"), ...incorporated, acknowledgedAt: Time }),
  versioned({
    status: z.literal("discarded"),
    ...mail,
    reason: z.enum(["expired", "recipient-terminal", "superseded", "policy"]),
    discardedAt: Time,
  }),
]);
export type MailRecord = z.infer<typeof MailRecord>;

const evidence = z.array(Digest);

export const MilestoneRecord = versioned({
  milestoneId: text,
  step: Version,
  title: text,
  summary: text,
  spec: z.strictObject({
    index: Version,
    outcomeDelta: text,
    deliverable: text,
    acceptance: z.array(z.strictObject({ criterion: text })),
    risksToRetire: texts,
    taskIds: z.array(TaskId),
    budget: z.strictObject({ maxTasks: Version, maxAttempts: Version }),
    interaction: z.enum(["auto", "checkpoint"]),
  }),
  artifacts: refs.min(1).max(16),
  verification: z
    .array(z.strictObject({ criterion: text, accepted: z.boolean(), evidence }))
    .min(1)
    .max(16),
  retiredRisks: texts.max(32),
  openRisks: texts.max(32),
  observedDelta: text,
  progress: z
    .array(
      z.discriminatedUnion("kind", [
        z.strictObject({ kind: z.literal("accepted-artifact"), digest: Digest }),
        z.strictObject({ kind: z.literal("criterion-satisfied"), criterion: text, evidence }),
        z.strictObject({ kind: z.literal("risk-retired"), risk: text, evidence }),
        z.strictObject({ kind: z.literal("uncertainty-reduced"), uncertainty: text, evidence }),
        z.strictObject({ kind: z.literal("blocked-path-rejected"), path: text, evidence }),
      ]),
    )
    .max(32),
  progressDigest: Digest,
  nextDecision: z.enum(["advance", "revise", "pause", "complete"]),
  decisionSummary: text,
  acceptedAt: Time,
  noProgressMilestones: Count,
  receiptDigest: Digest,
});
export type MilestoneRecord = z.infer<typeof MilestoneRecord>;

export const DecisionRecord = versioned({
  decisionId: text,
  kind: z.enum(["plan-change", "failure", "recovery", "review"]),
  summary: text,
  digest: Digest,
});
export type DecisionRecord = z.infer<typeof DecisionRecord>;

export const authorityDigest = (identity: object): string => digest({ kind: "legion-authority", identity });
export const tokenDigest = (token: object): string => digest({ kind: "legion-continuation", token });

const Authority = z
  .strictObject({
    profiles: z.record(
      text,
      z.strictObject({
        members: texts,
        tools: texts,
        providers: texts,
        models: texts,
        routes: texts,
        effectClasses: z.array(EffectClass),
      }),
    ),
    maxDepth: Count,
    allowGoalRevision: z.boolean(),
    digest: Digest,
  })
  .refine(({ digest, ...identity }) => digest === authorityDigest(identity), "does not match its digest");
export type Authority = z.infer<typeof Authority>;

const Token = versioned({
  continuationId: Id,
  runId: Id,
  anchorSessionId: text,
  owner: Owner,
  fence: Version,
  planVersion: Version,
  goalVersion: Version,
  contextDigest: Digest.optional(),
  environmentDigest: Digest,
  expectedInputs: z.array(Digest),
  limits: z.record(text, Count),
  authority: Authority,
  authorityDigest: Digest,
  issuedAt: Time,
  expiresAt: Time.optional(),
  digest: Digest,
}).refine(
  ({ digest, ...token }) => digest === tokenDigest(token) && token.authorityDigest === token.authority.digest,
  "does not match its digest",
);

const continuation = { continuationId: Id, token: Token, updatedAt: Time };

const Invalidation = z.enum([
  "expired",
  "stale-fence",
  "plan-changed",
  "goal-changed",
  "context-changed",
  "environment-changed",
  "inputs-changed",
  "owner-changed",
  "limits-incompatible",
  "authority-incompatible",
]);
export type Invalidation = z.infer<typeof Invalidation>;

export const ContinuationRecord = z.discriminatedUnion("status", [
  versioned({ status: z.literal("available"), ...continuation }),
  versioned({ status: z.literal("consumed"), ...continuation, consumedAt: Time, consumingFence: Version }),
  versioned({ status: z.literal("invalidated"), ...continuation, invalidatedAt: Time, reason: Invalidation }),
]);
export type ContinuationRecord = z.infer<typeof ContinuationRecord>;

export const hasEnded = ({ status }: RunRecord): boolean => OUTCOME_KINDS.some((kind) => kind === status);
export const isFinal = ({ status }: TaskRecord): boolean => FINAL_TASK.some((final) => final === status);
export const isWaiting = ({ status }: TaskRecord): boolean => status === "pending" || status === "ready";
export const isOpen = ({ status }: AttemptRecord): boolean => status === "prepared" || status === "started";
