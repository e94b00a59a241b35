/** The changes that a GM can make with a form, and the delta that each comes to. */
import { field, isNumber, isObject, type Json, type JsonObject, toNumber } from "../../../lib/campaign/json.ts";
import { withFigures } from "../../../lib/campaign/progress.ts";
import { RECORD_TYPES } from "../../../lib/campaign/rows.ts";

export interface Field {
  name: string;
  label: string;
  /** A list to choose from, by name or spelled out. Text is the default. */
  type?: "number" | "record" | "seat" | "sealed" | "account" | "project" | readonly string[];
  optional?: true;
}

/** What was typed, and what the form knows of the campaign. */
export interface Filled {
  text(name: string): string;
  number(name: string): number | undefined;
  /** An id that nothing has yet, like this name. */
  newId(name: string): string;
  unitOf(account: string): string;
  time: Json | undefined;
  projects: Json[];
}

export interface ChangeKind {
  label: string;
  fields: Field[];
  /** It can happen on the sealed side. */
  hides?: true;
  delta(filled: Filled): JsonObject;
}

const who: Field = { name: "record", label: "Who or what", type: "record" };
const named = (label: string): Field => ({ name: "name", label });
const number = (name: string, label: string, optional?: true): Field => ({ name, label, type: "number", optional });
const world = (op: JsonObject): JsonObject => ({ world: [op] });
const dice: Field[] = [{ name: "dice", label: "Dice" }, number("difficulty", "Difficulty", true)];

/** Only what is written as a plain number is one, so that "007" stays a name. */
const numberOrText = (text: string): Json =>
  `${Number(text)}` === text && Number.isFinite(Number(text)) ? Number(text) : text;

function project({ text, number, newId, projects }: Filled): JsonObject {
  const known = projects.find((one) => field(one, "title") === text("title"));
  const state = field(known, "state");
  const figures = { done: number("done"), ...(number("of") !== undefined && { of: number("of") }) };
  if (!known)
    return {
      progress_id: newId(text("title")),
      title: text("title"),
      owner_id: "world",
      model_type: text("kind") === "clock" ? "COUNTDOWN_DEADLINE" : "STAGED_PROJECT",
      state: figures,
    };
  return {
    progress_id: field(known, "progress_id"),
    state: withFigures(`${field(known, "model_type")}`, isObject(state) ? state : {}, figures.done ?? 0, number("of")),
  };
}

export const CHANGE_KINDS: ChangeKind[] = [
  {
    label: "Money",
    fields: [
      { name: "account", label: "Account", type: "account" },
      number("amount", "Amount, + or −"),
      { name: "unit", label: "Unit, if new", optional: true },
      { name: "memo", label: "What for", optional: true },
    ],
    hides: true,
    delta: ({ text, number, unitOf }) => ({
      ledger_append: [
        {
          account: text("account"),
          amount: number("amount"),
          unit: text("unit") || unitOf(text("account")),
          memo: text("memo"),
        },
      ],
    }),
  },
  {
    label: "Gain or lose an item",
    fields: [who, named("Item"), number("by", "How many, + or −")],
    hides: true,
    delta: ({ text, number }) => world({ op: "adjust", record: text("record"), item: text("name"), by: number("by") }),
  },
  {
    label: "Hand an item over",
    fields: [
      { name: "from", label: "From", type: "record" },
      { name: "to", label: "To", type: "record" },
      named("Item"),
      number("quantity", "How many"),
    ],
    hides: true,
    delta: ({ text, number }) =>
      world({ op: "transfer", from: text("from"), to: text("to"), item: text("name"), quantity: number("quantity") }),
  },
  {
    label: "Raise or lower an attribute",
    fields: [who, named("Attribute"), number("by", "By, + or −")],
    hides: true,
    delta: ({ text, number }) =>
      world({ op: "adjust", record: text("record"), attribute: text("name"), by: number("by") }),
  },
  {
    label: "Set an attribute",
    fields: [who, named("Attribute"), { name: "value", label: "Value" }],
    hides: true,
    delta: ({ text }) =>
      world({ op: "set", record: text("record"), attribute: text("name"), value: numberOrText(text("value")) }),
  },
  {
    label: "A condition",
    fields: [who, named("Condition"), { name: "how", label: "It", type: ["begins", "ends"] }],
    hides: true,
    delta: ({ text }) =>
      world({ op: text("how") === "ends" ? "clear" : "set", record: text("record"), condition: text("name") }),
  },
  {
    label: "Someone or somewhere new",
    fields: [
      named("Name"),
      { name: "type", label: "Kind", type: RECORD_TYPES },
      { name: "description", label: "Description", optional: true },
    ],
    hides: true,
    delta: ({ text, newId }) =>
      world({
        op: "create",
        id: newId(text("name")),
        type: text("type"),
        name: text("name"),
        attributes: { description: text("description") || undefined },
      }),
  },
  {
    label: "The scene moves",
    fields: [{ name: "location", label: "To where" }],
    delta: ({ text }) => ({ status_patch: { location: text("location") } }),
  },
  {
    label: "Time passes",
    fields: [number("minutes", "Minutes")],
    delta({ number, time }) {
      const elapsed = field(time, "elapsed_minutes");
      return {
        status_patch: {
          campaign_time: {
            axis: field(time, "axis") ?? "campaign",
            elapsed_minutes: (isNumber(elapsed) ? toNumber(elapsed) : 0) + (number("minutes") ?? 0),
          },
        },
      };
    },
  },
  {
    label: "A clock or a track",
    fields: [
      { name: "title", label: "Title", type: "project" },
      number("done", "Now at"),
      number("of", "Out of", true),
      { name: "kind", label: "If new, it is a", type: ["track", "clock"] },
    ],
    hides: true,
    delta: (filled) => ({ project_updates: [project(filled)] }),
  },
  {
    label: "A line in the recap",
    fields: [{ name: "text", label: "Line" }],
    hides: true,
    delta: ({ text }) => ({ recap_append: [text("text")] }),
  },
  {
    label: "An event on the timeline",
    fields: [{ name: "text", label: "Event" }],
    hides: true,
    delta: ({ text }) => ({ timeline_append: [{ summary: text("text") }] }),
  },
  {
    label: "Roll in the open",
    fields: dice,
    delta: ({ text, number }) => ({ rolls: [{ dice: text("dice"), difficulty: number("difficulty") }] }),
  },
  {
    label: "Ask for a roll",
    fields: [{ name: "seat", label: "Player", type: "seat" }, ...dice],
    delta: ({ text, number }) => ({
      ask_rolls: [{ seat: text("seat"), dice: text("dice"), difficulty: number("difficulty") }],
    }),
  },
  {
    label: "Reveal a secret",
    fields: [{ name: "sealed", label: "Secret", type: "sealed" }],
    delta: ({ text }) => ({ reveal: [JSON.parse(text("sealed"))] }),
  },
];

/** Lists are joined, and objects merged. */
export function joined(deltas: JsonObject[]): JsonObject {
  const whole: JsonObject = {};
  for (const [key, value] of deltas.flatMap((delta) => Object.entries(delta))) {
    const before = whole[key];
    whole[key] =
      Array.isArray(before) && Array.isArray(value)
        ? [...before, ...value]
        : isObject(before) && isObject(value)
          ? joined([before, value])
          : value;
  }
  return whole;
}
