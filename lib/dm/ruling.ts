/** `turn-ruling-v1`: what a referee returns. Every object is closed and every key required, as strict providers demand. */
import * as z from "zod";
import { PROJECT_MODELS, PROJECT_STATUSES, RECORD_TYPES } from "../campaign/rows.ts";
import type { ResultContract } from "../teams/catalog/compiled.ts";

const text = z.string();
const texts = z.array(text);
const plain = z.union([text, z.number(), z.boolean()]);
const slot = { record: text, section: z.enum(["attribute", "condition", "item"]), name: text };
const op = <Op extends string, Shape extends z.ZodRawShape>(name: Op, meaning: string, shape: Shape) =>
  z.strictObject({ op: z.enum([name]), ...shape }).describe(meaning);

const Change = z.union([
  op("create", "A new person, place, thing or faction.", { id: text, type: z.enum(RECORD_TYPES), name: text }),
  op("set", "Give a record a value. A condition's value is true.", { ...slot, value: plain }),
  op("bound", "A number that is known only roughly.", { ...slot, min: z.number(), max: z.number() }),
  op("adjust", "Add to a number, or take from it.", { ...slot, by: z.number() }),
  op("clear", "Remove a value or a condition.", slot),
  op("transfer", "Move items between records.", { from: text, to: text, item: text, quantity: z.number() }),
  op("fact", "A new fact.", { id: text, text, about: texts, known_by: texts, common: z.boolean() }),
  op("learn", "A record learns a fact. Leave `from` empty if it was witnessed.", {
    record: text,
    fact: text,
    from: text,
  }),
  op("ledger", "Earn, or with a negative amount spend. The server keeps the balance.", {
    account: text,
    amount: z.number(),
    unit: text,
    memo: text,
    debt: z.boolean(),
  }),
  op("project", "Start or change a project or clock. `state` keys are merged into what is there.", {
    progress_id: text,
    model_type: z.enum(PROJECT_MODELS),
    title: text,
    owner_id: text,
    status: z.enum(PROJECT_STATUSES),
    state: z.array(z.strictObject({ key: text, value: z.union([...plain.options, texts]) })),
  }),
  op("seal", "A new secret, with the words that would give it away.", { id: text, text, terms: texts }),
  op("reveal", "Show the table something sealed.", { id: text }),
  op("whisper", "Show something sealed to the acting player alone.", { id: text }),
  op("scene", "Where the party is, and the phase of play. Leave empty what stays.", { location: text, phase: text }),
  op("party", "One field of the party's condition in the status.", { name: text, value: plain }),
  op("event", "An entry for the timeline.", { summary: text }),
]);

export const OUTCOMES = ["success", "mixed", "failure"] as const;
export type CheckOutcome = (typeof OUTCOMES)[number];

const Effect = z.strictObject({
  when: z
    .enum(["establish", "always", ...OUTCOMES])
    .describe("`establish` fills a gap in the record, before any roll."),
  check: z.number().describe("For an outcome: which of this action's checks, from 1. Otherwise 0."),
  hidden: z.boolean().describe("True if the players must not know."),
  reason: text.describe("For `establish`: why it is needed now, and why it is so. Otherwise empty."),
  chosen: text.describe(
    "If it changes what a player character has, owes, believes or feels: the words of the declaration that chose it.",
  ),
  involuntary: text.describe("Or else its cause. Otherwise empty."),
  change: Change,
});
export type Effect = z.infer<typeof Effect>;

const Check = z.strictObject({
  label: text.describe("What is tested, in words that the players may see."),
  dice: text.describe("Such as 1d20+3, with the modifier from the sheet."),
  difficulty: z.number().describe("The lowest total that succeeds."),
  partial: z.number().nullable().describe("The lowest total that is a mixed result, or null for none."),
  depends_on: texts.describe("Ids of the values and facts that the difficulty rests on."),
  success: text.describe("What the players see happen."),
  mixed: text,
  failure: text,
});

export const Action = z.strictObject({
  summary: text.describe("What the players see happen whatever the dice say. It goes in the recap."),
  minutes: z.number().describe("How much time passes."),
  checks: z.array(Check),
  effects: z.array(Effect),
});
export type Action = z.infer<typeof Action>;

export const Ruling = z.strictObject({
  reasoning: text.describe("For the GM alone."),
  actions: z.array(Action).describe("One for each declaration, in the same order."),
});
export type Ruling = z.infer<typeof Ruling>;

export const TURN_RULING: ResultContract = { name: "turn-ruling-v1", shape: Ruling };
