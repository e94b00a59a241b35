import * as z from "zod";
import { isObject, type Json, toNumber } from "./json.ts";
import { Refusal } from "./refusal.ts";
import { PROJECT_MODELS, PROJECT_STATUSES, PROVENANCE, RefShape, STORY_KINDS } from "./rows.ts";
import { checkKeys } from "./rules/keys.ts";
import { AnyJson, AnyNumber, Name, readShape } from "./shapes.ts";
import { consentFields, Positive, WorldOp } from "./world/ops.ts";

export const isEmpty = (value: unknown): boolean =>
  value === null || value === "" || (typeof value === "object" && Object.keys(value).length === 0);

/** The contract counts a null or empty key as absent. */
const absentIfEmpty = <T extends z.ZodType>(shape: T) =>
  z.preprocess((value) => (isEmpty(value) ? undefined : value), shape.optional());

/** For a key where `{}` is more likely a slip than a way of saying nothing. */
const absentIfNull = <T extends z.ZodType>(shape: T) => z.preprocess((value) => value ?? undefined, shape.optional());

const Id = absentIfEmpty(z.string());
const Amount = AnyNumber.refine((amount) => Number.isFinite(toNumber(amount)), "too large for a ledger amount");

const storyFields = {
  campaign_time: AnyJson.optional(),
  provenance: absentIfEmpty(z.enum(PROVENANCE)),
  visibility: absentIfEmpty(z.literal("VISIBLE", 'must be "VISIBLE": a sealed item goes under `hidden`')),
};

const StatusPatch = z.strictObject({
  phase: Name.optional(),
  campaign_time: AnyJson.optional(),
  location: z.string().nullable().optional(),
  condition: AnyJson.optional(),
  resources: AnyJson.optional(),
  notes: AnyJson.optional(),
});

const LedgerEntry = z.strictObject({
  entry_id: Id,
  account: z.string(),
  amount: Amount,
  unit: z.string(),
  memo: z.string(),
  debt: z.boolean().optional(),
  ...storyFields,
  ...consentFields,
});

const LedgerTransfer = z
  .strictObject({
    from: Name,
    to: Name,
    amount: Positive,
    unit: z.string(),
    memo: z.string(),
    debt: z.boolean().optional(),
    ...consentFields,
  })
  .refine(({ from, to }) => from !== to, "from and to must differ");

const ProjectUpdate = z.strictObject({
  progress_id: Name,
  model_type: z.enum(PROJECT_MODELS).optional(),
  title: z.string().optional(),
  owner_id: z.string().optional(),
  status: z.enum(PROJECT_STATUSES).optional(),
  state: AnyJson.optional(),
  prerequisites: z.array(AnyJson).optional(),
  blockers: z.array(AnyJson).optional(),
  dependencies: z.array(AnyJson).optional(),
  source_authority: absentIfEmpty(z.string()),
  created_at_campaign_time: AnyJson.optional(),
  legacy_progress: AnyJson.optional(),
  visibility: storyFields.visibility,
  ...consentFields,
});
export type ProjectUpdate = z.infer<typeof ProjectUpdate>;

const TimelineEvent = z.strictObject({ event_id: Id, summary: z.string(), ...storyFields });

const RecapEntry = z.preprocess(
  (entry) => (typeof entry === "string" ? { text: entry } : entry),
  z.strictObject({ recap_id: Id, text: z.string(), ...storyFields }),
);

const list = <T extends z.ZodType>(item: T) => absentIfEmpty(z.array(item));

/** What can happen in the open and on the sealed side alike. */
const PartShape = z.strictObject({
  establish: list(WorldOp),
  world: list(WorldOp),
  ledger_append: list(LedgerEntry),
  ledger_transfers: list(LedgerTransfer),
  project_updates: list(ProjectUpdate),
  timeline_append: list(TimelineEvent),
  recap_append: absentIfEmpty(
    z.preprocess((recap) => (typeof recap === "string" ? [recap] : recap), z.array(RecapEntry)),
  ),
  source_references: AnyJson.optional(),
});
export type Part = z.infer<typeof PartShape>;

const SealedId = z.union([Name, RefShape]);
export type SealedId = z.infer<typeof SealedId>;

export const RollRequest = z.strictObject({
  dice: Name,
  difficulty: z.int().optional(),
  /** The lowest total, short of the difficulty, that is a mixed result. */
  partial: z.int().optional(),
  /** The id of the GM's request that this roll answers. */
  answers: Name.optional(),
  depends_on: z.array(Name).optional(),
  faces: z.array(z.int().min(1)).min(1).optional(),
  total: z.int().optional(),
});
export type AskedRoll = z.infer<typeof RollRequest>;

const Amendment = z.strictObject({
  kind: z.enum(STORY_KINDS),
  id: Name,
  text: z.string().optional(),
  amount: Amount.optional(),
  debt: z.boolean().optional(),
  remove: z.literal(true).optional(),
});
export type Amendment = z.infer<typeof Amendment>;

const secretFields = {
  seal: list(z.strictObject({ sealed_id: Name, scope: z.string(), payload: AnyJson, terms: z.array(Name).optional() })),
  whisper: list(z.strictObject({ sealed_id: SealedId, seat: Name })),
};

const files = list(
  z.strictObject({
    path: Name,
    sha256: z
      .string()
      .regex(/^[0-9a-f]{64}$/)
      .nullable(),
  }),
);

export const DeltaShape = PartShape.extend({
  status_patch: absentIfEmpty(StatusPatch),
  hidden: absentIfEmpty(PartShape),
  ...secretFields,
  reveal: list(SealedId),
  allow_leak: absentIfEmpty(z.strictObject({ reason: Name })),
  rolls: absentIfEmpty(z.array(RollRequest).max(50)),
  ask_rolls: list(z.strictObject({ seat: Name, dice: Name, difficulty: z.int().optional() })),
  rotate_seed: absentIfEmpty(z.boolean()),
  undo: absentIfNull(z.strictObject({ reason: Name, from: Id })),
  correction: absentIfNull(z.strictObject({ reason: Name, amend: list(Amendment) })),
  files,
});

/** The part of a delta that the log shows only as a commitment. */
export const SealedDeltaShape = PartShape.extend({ ...secretFields, files, amend: list(Amendment) });
export type SealedDelta = z.infer<typeof SealedDeltaShape>;

/** What a turn changes. The log holds it as it was given; this is its checked form. */
export type Delta = z.infer<typeof DeltaShape>;

export function readDelta(given: Json, name = "delta"): Delta {
  checkKeys(given);
  if (!isObject(given)) throw new Refusal("invalid_request", `${name}: must be a JSON object. {} changes nothing.`);
  return readShape(DeltaShape, given, name);
}

/** A delta as a caller sends it. Only the server writes `files`, once it has the bytes. */
export function readGivenDelta(given: Json, name = "delta"): Delta {
  const delta = readDelta(given, name);
  if (delta.files) throw new Refusal("invalid_request", `${name}.files: send a book or the primer to its own route.`);
  return delta;
}

export const sourcesOf = ({ source_references: sources = null }: Part): Json => (isEmpty(sources) ? [] : sources);
