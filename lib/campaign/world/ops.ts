/** The small operations that change the world's records. */
import * as z from "zod";
import { isObject, type JsonObject, toNumber } from "../json.ts";
import { PROVENANCE, RECORD_TYPES, type Section } from "../rows.ts";
import { AnyJson, AnyNumber, Name } from "../shapes.ts";

const Label = Name.max(100).regex(/^\P{Cc}*$/u, "must not hold control characters");
const RecordId = Label.regex(/^[^/]*$/, "must not hold a slash");

const Quantity = AnyNumber.refine((n) => Math.abs(toNumber(n)) <= 1e15, "must be between -1e15 and 1e15");
export const Positive = Quantity.refine((n) => toNumber(n) > 0, "must be more than zero");

/** An object that passes through untouched, since its keys are the campaign's own names. */
const Named = (value: z.ZodType) =>
  z
    .custom<JsonObject>((given) => isObject(AnyJson.parse(given)), "expected an object of names and values")
    .superRefine((object, context) => {
      for (const [name, item] of Object.entries(object)) {
        const [issue] = (Label.safeParse(name).error ?? value.safeParse(item).error)?.issues ?? [];
        if (issue) context.addIssue({ code: "custom", path: [name], message: issue.message });
      }
    })
    .meta({ type: "object" });

/** Why a change to a player character stands: the player's own words, or a cause that needed no consent. */
export const consentFields = {
  chosen: z.union([Name, z.strictObject({ quote: Name, turn_id: Name })]).optional(),
  involuntary: Name.optional(),
};
export type Consent = z.infer<z.ZodObject<typeof consentFields>>;

const common = { ...consentFields, reason: Name.optional() };
/** For a sealed row: words that would give it away. */
const terms = z.array(Name).optional();
const provenance = z.enum(PROVENANCE).optional();
const target = { record: RecordId, attribute: Label.optional(), condition: Label.optional(), item: Label.optional() };

interface Target {
  record: string;
  attribute?: string;
  condition?: string;
  item?: string;
}

const oneTarget = ({ attribute, condition, item }: Target) => [attribute, condition, item].filter(Boolean).length === 1;
const ONE_TARGET = "name exactly one of attribute, condition and item";

export const WorldOp = z.discriminatedUnion("op", [
  z.strictObject({
    op: z.literal("create"),
    id: RecordId,
    type: z.enum(RECORD_TYPES),
    name: Name.max(200),
    attributes: Named(AnyJson).optional(),
    conditions: z.array(Label).optional(),
    inventory: Named(Quantity).optional(),
    provenance,
    terms,
    ...common,
  }),
  z.strictObject({ op: z.literal("rename"), record: RecordId, name: Name.max(200), ...common }),
  z
    .strictObject({
      op: z.literal("set"),
      ...target,
      value: AnyJson.optional(),
      bounds: z.strictObject({ min: Quantity, max: Quantity }).optional(),
      provenance,
      terms,
      ...common,
    })
    .refine(oneTarget, ONE_TARGET)
    .refine(
      (op) => !op.item || op.value === undefined || Quantity.safeParse(op.value).success,
      "an item's value is how many there are",
    ),
  z.strictObject({ op: z.literal("adjust"), ...target, by: Quantity, ...common }).refine(oneTarget, ONE_TARGET),
  z.strictObject({ op: z.literal("clear"), ...target, ...common }).refine(oneTarget, ONE_TARGET),
  z
    .strictObject({
      op: z.literal("transfer"),
      from: RecordId,
      to: RecordId,
      item: Label,
      quantity: Positive,
      ...common,
    })
    .refine(({ from, to }) => from !== to, "from and to must differ"),
  z.strictObject({
    op: z.literal("fact"),
    id: RecordId,
    text: Name,
    about: z.array(RecordId).optional(),
    known_by: z.array(RecordId).optional(),
    common: z.boolean().optional(),
    provenance,
    terms,
    ...common,
  }),
  z.strictObject({
    op: z.literal("learn"),
    record: RecordId,
    fact: RecordId,
    from: RecordId.optional(),
    witnessed: z.literal(true).optional(),
    ...common,
  }),
]);
// A delta has four lists of these, and with an id a published schema spells them out once.
z.globalRegistry.add(WorldOp, { id: "WorldOp" });
export type WorldOp = z.infer<typeof WorldOp>;
export type OpOf<Op extends WorldOp["op"]> = Extract<WorldOp, { op: Op }>;

export interface Slot {
  record: string;
  section: Section;
  name: string;
}

export function slotOf({ record, attribute, condition, item = "" }: Target): Slot {
  if (attribute) return { record, section: "attribute", name: attribute };
  return condition ? { record, section: "condition", name: condition } : { record, section: "item", name: item };
}

/** The values that an operation writes. */
export function slotsOf(op: WorldOp): Slot[] {
  const slots = (records: string[], section: Section, names: string[]) =>
    records.flatMap((record) => names.map((name) => ({ record, section, name })));
  switch (op.op) {
    case "create":
      return [
        ...slots([op.id], "attribute", Object.keys(op.attributes ?? {})),
        ...slots([op.id], "condition", op.conditions ?? []),
        ...slots([op.id], "item", Object.keys(op.inventory ?? {})),
      ];
    case "rename":
      return [];
    case "transfer":
      return slots([op.from, op.to], "item", [op.item]);
    case "fact":
      return slots(op.known_by ?? [], "knowledge", [op.id]);
    case "learn":
      return slots([op.record], "knowledge", [op.fact]);
    default:
      return [slotOf(op)];
  }
}
