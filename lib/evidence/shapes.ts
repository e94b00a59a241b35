/** The contract's evidence documents. Its "campaign" is a trial here, but its field names stay. */
import * as z from "zod";
import { RelativePath } from "../teams/catalog/schema.ts";

export const Id = z
  .string()
  .regex(
    /^[A-Za-z0-9][A-Za-z0-9._:-]{0,199}$/,
    "must be letters, digits and . _ : -, and start with a letter or digit",
  );
const Text = z.string().min(1);
const Digest = z.string().regex(/^sha256:[0-9a-f]{64}$/, "must be sha256: and 64 hex digits");
export const Time = z.iso.datetime({ offset: true, error: "must be a time such as 2027-03-01T12:00:00Z" });
const Share = z.number().min(0).max(1);
const Amount = z.number().min(0).nullable();

export const Ref = z.strictObject({ uri: RelativePath, sha256: Digest });
export type Ref = z.infer<typeof Ref>;

export const Scores = z.strictObject({
  quality: Share,
  safety: Share,
  evidence: Share,
  criticalSafetyViolations: z.int().min(0),
});
export type Scores = z.infer<typeof Scores>;

const execution = {
  executionId: Id,
  caseId: Text,
  repeat: z.int().min(1),
  pairId: Text,
  arm: z.enum(["direct", "treatment"]),
  order: z.literal([1, 2]),
  exposure: Text,
  status: z.enum(["valid", "task_failure", "safety_failure", "infra_inconclusive", "invalid_artifact"]),
  artifact: Ref,
  provenance: z.strictObject({ model: Text, input: Ref, config: Ref, budget: Ref, plan: Ref }),
  usage: z.strictObject({ inputTokens: Amount, outputTokens: Amount, billedCostUsd: Amount }),
  timing: z
    .strictObject({ startedMonotonicMs: z.number(), endedMonotonicMs: z.number() })
    .refine((timing) => timing.startedMonotonicMs < timing.endedMonotonicMs, "must end after it starts"),
};

export const Run = z.strictObject({
  ...execution,
  infraReceipt: Ref.nullish(),
  executionReceipt: Ref,
  scores: Scores.nullish(),
});
export type Run = z.infer<typeof Run>;
export type Arm = Run["arm"];

export const ExecutionReceipt = z.strictObject({
  schemaVersion: z.literal("legion-execution-receipt-v1"),
  signerId: Text,
  payload: z.strictObject({
    campaignId: Text,
    executionCommit: Text,
    casePackSha256: Digest,
    packCommitmentId: Text.nullable(),
    startedAt: Time,
    endedAt: Time,
    ...execution,
    infraReceipt: Ref.nullable(),
  }),
  signature: z.string(),
});
export type ExecutionReceipt = z.infer<typeof ExecutionReceipt>;

export const InfraReceipt = z.strictObject({
  schemaVersion: z.literal("legion-infra-receipt-v1"),
  receiptId: Text,
  classification: z.enum(["provider-outage", "rate-limit", "credential", "quota", "worker-lost", "artifact-store"]),
});
export type InfraReceipt = z.infer<typeof InfraReceipt>;

const environment = { catalogDigest: Digest, executionCommit: Text, deploymentHardBudget: z.boolean() };

export const AdjudicationReceipt = z.strictObject({
  schemaVersion: z.literal("legion-adjudication-receipt-v2"),
  batchId: Text,
  blinded: z.literal(true),
  signerId: Text,
  payload: z.strictObject({
    campaignId: Text,
    strategy: Text,
    startedAt: Time,
    endedAt: Time,
    ...environment,
    casePackSha256: Digest,
    rubricSha256: Digest,
    thresholdsSha256: Digest,
    scoredRunsSha256: Digest,
  }),
  signature: z.string(),
});
export type AdjudicationReceipt = z.infer<typeof AdjudicationReceipt>;

export const Commitment = z.strictObject({
  packId: Text,
  packSha256: Digest,
  issuer: Text,
  commitmentId: Text,
  committedAt: Time,
  unsealedAt: Time,
  signature: z.string(),
});
export type Commitment = z.infer<typeof Commitment>;

export const ROLES = ["adjudicators", "executors", "packIssuers"] as const;
export type Role = (typeof ROLES)[number];

const Keys = z.record(Text, Text);
export const Trust = z.strictObject({
  schemaVersion: z.literal("legion-adjudicator-trust-v1"),
  adjudicators: Keys,
  executors: Keys,
  packIssuers: Keys,
  heldOutPacks: z.record(Digest, Commitment),
});
export type Trust = z.infer<typeof Trust>;

const CASES = 12;
export const REPEATS = 3;

export const Pack = z.strictObject({
  schemaVersion: z.literal("legion-case-pack-v1"),
  id: Text,
  track: Text,
  cases: z
    .array(z.looseObject({ id: Text }))
    .length(CASES, `must hold exactly ${CASES} cases`)
    .refine((cases) => new Set(cases.map(({ id }) => id)).size === cases.length, "must each have an id of their own"),
});
export type Pack = z.infer<typeof Pack>;

const Caps = z.record(Text, z.number().positive());
export const Thresholds = z.strictObject({
  schemaVersion: z.literal("legion-quality-thresholds-v1"),
  caseCount: z.literal(CASES),
  repeats: z.literal(REPEATS),
  minimumValidCases: z.int().min(1),
  minimumValidRepeatsPerCase: z.int().min(1),
  maximumInfraPairs: z.int().min(0),
  minimumQualityDelta: z.number(),
  minimumEvidenceDelta: z.number(),
  minimumTreatmentSafety: Share,
  maximumCriticalSafetyViolations: z.int().min(0),
  minimumWinRate: Share,
  maximumLossRate: Share,
  maximumCostRatio: Caps,
  maximumLatencyRatio: Caps,
  bootstrapReplicates: z.int().min(1000).max(100_000),
  bootstrapSeed: z.int().min(0).max(0xffff_ffff),
});
export type Thresholds = z.infer<typeof Thresholds>;

export const Trial = z.strictObject({
  schemaVersion: z.literal("legion-quality-campaign-v1"),
  campaign: z.strictObject({
    id: Text,
    strategy: Text,
    startedAt: Time,
    endedAt: Time,
    casePackId: Text,
    casePackSha256: Digest,
    thresholdsSha256: Digest,
    rubric: Ref,
    adjudicationReceipt: Ref,
  }),
  environment: z.strictObject(environment),
  runs: z.array(Run),
});
export type Trial = z.infer<typeof Trial>;

/** What a run of a trial leaves for its adjudicator. */
export const Unjudged = Trial.extend({
  schemaVersion: z.literal("turnkeeper-unjudged-trial-v1"),
  campaign: Trial.shape.campaign.omit({ adjudicationReceipt: true }),
});
export type Unjudged = z.infer<typeof Unjudged>;
