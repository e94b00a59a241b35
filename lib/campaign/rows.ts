import * as z from "zod";
import { parseJson } from "./json.ts";
import { AnyJson, AnyNumber } from "./shapes.ts";

export const PROVENANCE = [
  "EXACT",
  "DERIVED",
  "GENERATED_CANON",
  "NORMALIZED",
  "BOUNDED",
  "FUTURE_UNKNOWN",
  "SEALED",
  "NOT_TRACKED",
] as const;

export const PROJECT_MODELS = [
  "STAGED_PROJECT",
  "RESEARCH_EVIDENCE",
  "TRAINING_MASTERY",
  "MAINTENANCE_RECOVERY",
  "COUNTDOWN_DEADLINE",
  "PRESSURE_ESCALATION",
  "RESOURCE_ACCUMULATION",
  "CONTRACT_OBLIGATION",
  "LOCKED_UPGRADE",
  "OPERATION_PLAN",
] as const;

export const CLOSED_PROJECT_STATUSES = ["COMPLETE", "FAILED", "CANCELLED"] as const;
export const PROJECT_STATUSES = ["ACTIVE", "DORMANT", "BLOCKED", "LOCKED", ...CLOSED_PROJECT_STATUSES] as const;

const text = z.string();

// Stored rows are looser than a delta's, because they must hold whatever another engine wrote.
export const BODIES = {
  status: z.object({
    phase: text,
    campaign_time: AnyJson,
    location: text.nullable(),
    condition: AnyJson,
    resources: AnyJson,
    notes: AnyJson,
    provenance: text,
  }),
  ledger: z.object({
    campaign_time: AnyJson,
    account: text,
    amount: AnyNumber,
    unit: text,
    memo: text,
    provenance: text,
  }),
  project: z.object({
    model_type: text,
    title: text,
    owner_id: text,
    status: text,
    state: AnyJson,
    prerequisites: AnyJson,
    blockers: AnyJson,
    dependencies: AnyJson,
    source_authority: text,
    created_at_campaign_time: AnyJson,
    legacy_progress: AnyJson,
  }),
  timeline: z.object({ campaign_time: AnyJson, summary: text, provenance: text }),
  recap: z.object({ campaign_time: AnyJson, text, provenance: text }),
  secret: z.object({ scope: text, payload: AnyJson }),
};

export type Kind = keyof typeof BODIES;
export type Body<K extends Kind> = z.infer<(typeof BODIES)[K]>;

const rowOf = <K extends Kind>(kind: K) =>
  z.object({
    kind: z.literal(kind),
    id: text,
    sealed: z.boolean(),
    body: BODIES[kind],
    /** Story order. It rises across all of a campaign's rows, so it has gaps within one kind. */
    position: z.number(),
    /** The head that last changed the row. */
    head: text,
  });

export const RowShape = z.discriminatedUnion("kind", [
  rowOf("status"),
  rowOf("ledger"),
  rowOf("project"),
  rowOf("timeline"),
  rowOf("recap"),
  rowOf("secret"),
]);

/** All of a campaign's state is rows, so that storing, replaying and comparing are each written once. */
export type Row = z.infer<typeof RowShape>;
export type RowOf<K extends Kind> = Extract<Row, { kind: K }>;

export const parseRow = (json: string): Row => RowShape.parse(parseJson(json));

export const isKind = <K extends Kind>(row: Row, kind: K): row is RowOf<K> => row.kind === kind;

/** The lists that grow with every turn. They are read in pages, and a worker never holds them. */
export const STORY_KINDS = ["ledger", "timeline", "recap"] as const;
export type StoryKind = (typeof STORY_KINDS)[number];

export const isStory = (kind: Kind): kind is StoryKind => kind === "ledger" || kind === "timeline" || kind === "recap";

export const STATUS_ID = "status";
