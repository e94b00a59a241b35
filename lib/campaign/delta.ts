import * as z from "zod";
import { isObject, type Json, toNumber } from "./json.ts";
import { PROJECT_MODELS, PROJECT_STATUSES, PROVENANCE } from "./rows.ts";
import { AnyJson, AnyNumber, Name, readShape } from "./shapes.ts";
import { checkKeys } from "./sovereignty.ts";

const isEmpty = (value: unknown): boolean =>
  value === null || value === "" || (typeof value === "object" && Object.keys(value).length === 0);

/** The contract counts a null or empty key as absent. */
const absentIfEmpty = <T extends z.ZodType>(shape: T) =>
  z.preprocess((value) => (isEmpty(value) ? undefined : value), shape.optional());

const Id = absentIfEmpty(z.string());
const Amount = AnyNumber.refine((amount) => Number.isFinite(toNumber(amount)), "too large for a ledger amount");

const storyFields = {
  campaign_time: AnyJson.optional(),
  provenance: absentIfEmpty(z.enum(PROVENANCE)),
  visibility: absentIfEmpty(z.literal("VISIBLE")),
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
  ...storyFields,
});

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
});
export type ProjectUpdate = z.infer<typeof ProjectUpdate>;

const TimelineEvent = z.strictObject({ event_id: Id, summary: z.string(), ...storyFields });

const RecapEntry = z.preprocess(
  (entry) => (typeof entry === "string" ? { text: entry } : entry),
  z.strictObject({ recap_id: Id, text: z.string(), ...storyFields }),
);

export const DeltaShape = z.strictObject({
  status_patch: absentIfEmpty(StatusPatch),
  ledger_append: absentIfEmpty(z.array(LedgerEntry)),
  project_updates: absentIfEmpty(z.array(ProjectUpdate)),
  timeline_append: absentIfEmpty(z.array(TimelineEvent)),
  recap_append: absentIfEmpty(
    z.preprocess((recap) => (typeof recap === "string" ? [recap] : recap), z.array(RecapEntry)),
  ),
  source_references: AnyJson.optional(),
});

/** What a turn changes. The log holds it as it was given; this is its checked form. */
export type Delta = z.infer<typeof DeltaShape>;

export function readDelta(given: Json, name = "delta"): Delta {
  checkKeys(given);
  // Zod would take a Numeral for an object, and call its field an unknown key.
  return readShape(DeltaShape, isObject(given) ? given : null, name);
}

export const sourcesOf = ({ source_references: sources = null }: Delta): Json => (isEmpty(sources) ? [] : sources);
