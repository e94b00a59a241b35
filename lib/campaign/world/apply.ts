import { type Decimal, decimalOf, numberFrom } from "../decimal.ts";
import type { Draft } from "../draft.ts";
import { field, isNumber, type Json, type JsonNumber, toNumber } from "../json.ts";
import { quote, Refusal } from "../refusal.ts";
import { type Body, type RowOf, valueId } from "../rows.ts";
import { type OpOf, type Slot, slotOf, slotsOf, type WorldOp } from "./ops.ts";

export const idOf = ({ record, section, name }: Slot): string => valueId(record, section, name);

export const describeSlot = ({ record, section, name }: Slot): string =>
  `the ${section} ${quote(name)} of ${quote(record)}`;

/** `usual` is the provenance of what gives none. */
export function applyOp(draft: Draft, op: WorldOp, usual: string): void {
  const provenance = ("provenance" in op && op.provenance) || usual;
  switch (op.op) {
    case "create":
      create(draft, op, provenance);
      break;
    case "rename":
      draft.put({
        kind: "record",
        id: op.record,
        body: { ...existing(draft, "record", op.record).body, name: op.name },
      });
      break;
    case "set": {
      const unvalued = op.condition && !op.bounds && !hasNoValue(provenance) ? true : undefined;
      putValue(
        draft,
        slotOf(op),
        {
          provenance,
          value: op.value === undefined ? unvalued : op.value,
          bounds: op.bounds,
        },
        op.terms,
      );
      break;
    }
    case "adjust":
      adjust(draft, slotOf(op), decimalOf(op.by));
      break;
    case "clear":
      clear(draft, slotOf(op));
      break;
    case "transfer":
      adjust(draft, { record: op.from, section: "item", name: op.item }, decimalOf(op.quantity).neg());
      adjust(draft, { record: op.to, section: "item", name: op.item }, decimalOf(op.quantity));
      break;
    case "fact":
      refuseIfTaken(draft, "fact", op.id);
      for (const id of op.about ?? []) existing(draft, "record", id);
      draft.put(
        {
          kind: "fact",
          id: op.id,
          body: { text: op.text, provenance, about: op.about ?? [], common: !!op.common },
        },
        { terms: op.terms },
      );
      for (const slot of slotsOf(op)) putValue(draft, slot, { provenance, value: "from the first" });
      break;
    case "learn": {
      existing(draft, "fact", op.fact);
      const value = op.from ? `told by ${existing(draft, "record", op.from).id}` : op.witnessed ? "witnessed" : "known";
      for (const slot of slotsOf(op)) putValue(draft, slot, { provenance, value });
    }
  }
}

export const hasNoValue = (provenance: string): boolean =>
  provenance === "FUTURE_UNKNOWN" || provenance === "NOT_TRACKED";

function existing<K extends "record" | "fact">(draft: Draft, kind: K, id: string): RowOf<K> {
  const row = draft.get(kind, id);
  if (row) return row;
  const way = draft.peek(kind, id)
    ? "It is sealed, so put this operation under `hidden`."
    : "Create it first, or check the id.";
  throw new Refusal(
    "invalid_request",
    `world: there is no ${draft.sealing ? "" : "visible "}${kind} ${quote(id)}. ${way}`,
  );
}

function refuseIfTaken(draft: Draft, kind: "record" | "fact", id: string): void {
  if (draft.get(kind, id))
    throw new Refusal("invalid_request", `world: there is a ${kind} ${quote(id)} already. Use another id.`);
}

function create(draft: Draft, op: OpOf<"create">, provenance: string): void {
  refuseIfTaken(draft, "record", op.id);
  draft.put({ kind: "record", id: op.id, body: { type: op.type, name: op.name, provenance } }, { terms: op.terms });
  for (const slot of slotsOf(op)) {
    const value =
      slot.section === "condition" ? true : field(slot.section === "item" ? op.inventory : op.attributes, slot.name);
    putValue(draft, slot, { provenance, value });
  }
}

function putValue(draft: Draft, slot: Slot, content: Omit<Body<"value">, keyof Slot>, terms?: string[]): void {
  existing(draft, "record", slot.record);
  draft.put({ kind: "value", id: idOf(slot), body: { ...slot, ...content } }, { terms });
}

function clear(draft: Draft, slot: Slot): void {
  existing(draft, "record", slot.record);
  if (!draft.get("value", idOf(slot))) {
    throw new Refusal("invalid_request", `world: ${describeSlot(slot)} is not there to clear. Check its name.`);
  }
  // An item that is gone stays at zero. "None left" is a value, which First Establishment may not replace.
  if (slot.section === "item") putValue(draft, slot, { provenance: "EXACT", value: 0 });
  else draft.remove("value", idOf(slot));
}

function adjust(draft: Draft, slot: Slot, by: Decimal): void {
  existing(draft, "record", slot.record);
  const noItem = slot.section === "item" ? { provenance: "EXACT", value: 0, bounds: undefined } : undefined;
  const before = draft.get("value", idOf(slot))?.body ?? noItem;
  if (!before)
    throw new Refusal("invalid_request", `world: ${describeSlot(slot)} has no value to adjust. Set it first.`);
  const { provenance, value, bounds } = before;
  if (hasNoValue(provenance)) {
    throw new Refusal(
      "provenance",
      `world: ${describeSlot(slot)} is ${provenance}, so it has no value to adjust. Establish one first.`,
    );
  }
  const moved = (number: Json): JsonNumber => {
    if (isNumber(number) && Math.abs(toNumber(number)) < 1e100) return numberFrom(decimalOf(number).plus(by));
    throw new Refusal(
      "arithmetic",
      `world: ${describeSlot(slot)} is not a number that can be adjusted. Set it instead.`,
    );
  };
  putValue(draft, slot, {
    provenance,
    value: value === undefined ? undefined : moved(value),
    bounds: bounds && { min: moved(bounds.min), max: moved(bounds.max) },
  });
}
