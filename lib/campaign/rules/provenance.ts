import { decimalOf } from "../decimal.ts";
import { isNumber } from "../json.ts";
import { quote, Refusal } from "../refusal.ts";
import type { Body } from "../rows.ts";
import type { Change } from "../state.ts";
import { describeSlot, hasNoValue } from "../world/apply.ts";

/** Holds each row that a turn writes to what its provenance class means. */
export function checkProvenance(changes: Change[]): void {
  for (const { before, after: row } of changes) {
    if (!row) continue;
    const classOf = (body: object) =>
      "source_authority" in body ? body.source_authority : "provenance" in body && body.provenance;
    // Another engine may have left a visible row marked SEALED, and that is not this turn's doing.
    if (!row.sealed && classOf(row.body) === "SEALED" && !(before && classOf(before.body) === "SEALED")) {
      throw new Refusal(
        "provenance",
        `The ${row.kind} ${quote(row.id)} is visible, so it cannot be SEALED. Put it under \`hidden\`.`,
      );
    }
    const fault = row.kind === "value" ? valueFault(row.body) : undefined;
    if (row.kind === "value" && fault) throw new Refusal("provenance", `world: ${describeSlot(row.body)} ${fault}`);
    if (
      (row.kind === "record" || row.kind === "fact") &&
      (hasNoValue(row.body.provenance) || row.body.provenance === "BOUNDED")
    ) {
      throw new Refusal(
        "provenance",
        `world: the ${row.kind} ${quote(row.id)} cannot be ${row.body.provenance}. Give that class to one of a record's values, with "set".`,
      );
    }
  }
}

function valueFault({ provenance, value, bounds }: Body<"value">): string | undefined {
  if (hasNoValue(provenance)) {
    return value === undefined && !bounds
      ? undefined
      : `is ${provenance}, so it has no value or bounds. Leave them out.`;
  }
  if (provenance !== "BOUNDED") {
    if (bounds) return `has bounds, so its provenance must be BOUNDED, not ${provenance}.`;
    return value === undefined
      ? `is ${provenance}, so it needs a value. If there is none, use NOT_TRACKED or FUTURE_UNKNOWN.`
      : undefined;
  }
  if (!bounds) return 'is BOUNDED, so it needs "bounds": {"min", "max"}.';
  const [min, max] = [decimalOf(bounds.min), decimalOf(bounds.max)];
  if (min.gt(max)) return "has a min above its max. Swap them.";
  const inside = value === undefined || (isNumber(value) && min.lte(decimalOf(value)) && max.gte(decimalOf(value)));
  return inside ? undefined : "has a value outside its bounds. Widen them, or leave the value out.";
}
