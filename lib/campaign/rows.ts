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

export const RECORD_TYPES = ["character", "npc", "place", "item", "faction"] as const;
const SECTIONS = ["attribute", "condition", "item", "knowledge"] as const;
export type Section = (typeof SECTIONS)[number];

const text = z.string();

/** A sealed row with its salt: all that it takes to check the commitment that transaction `sealed_at` made. */
export const OpenedShape = z.object({ kind: text, id: text, body: AnyJson, salt: text, sealed_at: z.number() });
export type Opened = z.infer<typeof OpenedShape>;

export const SealShape = z.object({
  salt: text,
  seq: z.number(),
  /** Words that give the secret away by themselves. */
  terms: z.array(text),
  /** Phrases that were sealed before the row's last change, each with the transaction that first sealed it. */
  older: z.array(z.tuple([text, z.number()])),
});
export type Seal = z.infer<typeof SealShape>;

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
  /** A character, NPC, place, item or faction. */
  record: z.object({ type: z.enum(RECORD_TYPES), name: text, provenance: text }),
  /** One attribute, condition, holding or piece of knowledge, so that changing one cannot touch another. */
  value: z.object({
    record: text,
    section: z.enum(SECTIONS),
    name: text,
    provenance: text,
    value: AnyJson.optional(),
    bounds: z.object({ min: AnyNumber, max: AnyNumber }).optional(),
  }),
  fact: z.object({ text, provenance: text, about: z.array(text), common: z.boolean() }),
  /** An account's visible entries, summed for each unit as exact decimals. */
  balance: z.object({ units: z.array(z.object({ unit: text, amount: text, entries: z.number() })) }),
  /** How far time had run on an axis when the campaign left it. */
  axis: z.object({ elapsed_minutes: AnyNumber }),
  /** A book or the primer, by path. */
  file: z.object({ sha256: text }),
  /** The seed in use: its commitment, the transaction that made that, and the number of the next die. */
  dice: z.object({ commitment: text, since: z.number(), next: z.number() }),
  /** A roll that the GM has asked a seat for, with its difficulty fixed beforehand. */
  request: z.object({ seat: text, dice: text, difficulty: z.number().optional() }),
  whisper: z.object({ seat: text, opened: OpenedShape }),
};

export type Kind = keyof typeof BODIES;
export type Body<K extends Kind> = z.infer<(typeof BODIES)[K]>;

const rowOf = <K extends Kind>(kind: K) =>
  z.object({
    kind: z.literal(kind),
    id: text,
    sealed: z.boolean(),
    body: BODIES[kind],
    /** Story order, with gaps. */
    position: z.number(),
    /** The head that last changed the row. */
    head: text,
    /** That head's transaction. Another engine's rows have none, because its word for it cannot be relied on. */
    seq: z.number().optional(),
    seal: SealShape.optional(),
  });

export const RowShape = z.discriminatedUnion("kind", [
  rowOf("status"),
  rowOf("ledger"),
  rowOf("project"),
  rowOf("timeline"),
  rowOf("recap"),
  rowOf("secret"),
  rowOf("record"),
  rowOf("value"),
  rowOf("fact"),
  rowOf("balance"),
  rowOf("axis"),
  rowOf("file"),
  rowOf("dice"),
  rowOf("request"),
  rowOf("whisper"),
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

export const KINDS = RowShape.options.map((option) => option.shape.kind.value);
export const KindShape = z.enum(KINDS);

export const RefShape = z.strictObject({ kind: KindShape, id: text });
export type Ref = z.infer<typeof RefShape>;

export const refKey = ({ kind, id }: Ref): string => `${kind}:${id}`;

export const STATUS_ID = "status";
/** The phase of a story that is over. */
export const ENDED = "Ended";
export const DICE_ID = "dice";

/** A record's id holds no slash, so this names one value only. */
export const valueId = (record: string, section: Section, name: string): string => `${record}/${section}/${name}`;

/** The id of a roll that a turn asks for, by its place in `ask_rolls`. */
export const requestId = (turnId: string, index: number): string => `request:${turnId}:${index}`;

/** An account is a record's if it is named RECORD or RECORD/anything. */
export const ownerOf = (account: string): string => account.split("/")[0] ?? account;

/** True for a row that has a table in the contract's package. A secret leaves its table when it is revealed. */
export const isContractRow = ({ kind, sealed }: Row): boolean =>
  isStory(kind) || kind === "status" || kind === "project" || (kind === "secret" && sealed);
