import { decimalOf, numberFrom } from "../decimal.ts";
import type { Kind } from "../rows.ts";
import { idOf } from "../world/apply.ts";
import { type OpOf, type Slot, slotsOf, type WorldOp } from "../world/ops.ts";

type Half<T> = (T | OpOf<"adjust">)[];

/** An operation's open half and its sealed half. Only a transfer can have both; any other is `given`, on one side. */
export function splitOp<T>(given: T, op: WorldOp, isSealed: (kind: Kind, id: string) => boolean): [Half<T>, Half<T>] {
  if (op.op === "create" || op.op === "fact") return [[given], []];
  const slots = slotsOf(op);
  const hiddenSlots = slots.filter((slot) => isSealed("record", slot.record) || isSealed("value", idOf(slot)));
  if (op.op === "transfer" && hiddenSlots.length === 1) {
    const { from, to, quantity, op: _, ...rest } = op;
    const end = ({ record }: Slot): OpOf<"adjust"> => {
      const by = numberFrom(decimalOf(quantity).times(record === from ? -1 : 1));
      return { op: "adjust", record, by, ...rest };
    };
    return [slots.filter((slot) => !hiddenSlots.includes(slot)).map(end), hiddenSlots.map(end)];
  }
  const isHidden =
    hiddenSlots.length > 0 ||
    (op.op === "rename" && isSealed("record", op.record)) ||
    (op.op === "learn" && (isSealed("fact", op.fact) || isSealed("record", op.from ?? "")));
  return isHidden ? [[], [given]] : [[given], []];
}
