import type * as z from "zod";
import { DeltaShape } from "../campaign/delta.ts";
import { splitOp } from "../campaign/secrets/split-op.ts";
import type { Preview } from "../client/table-endpoints.ts";
import { changes, type Known, rowText } from "./changes.ts";
import { askedText } from "./turn.ts";

/** What a ruling would do, for the GM: as the table would read it, and on the sealed side. */
export function previewLines(preview: z.infer<typeof Preview>, known: Known): { open: string[]; sealed: string[] } {
  const delta = DeltaShape.parse(preview.delta);
  const isSealed = (kind: string, id: string) =>
    preview.changes.some((change) => change.sealed && change.kind === kind && change.id === id);
  const shown = {
    ...delta,
    world: delta.world?.flatMap((op) => splitOp(op, op, isSealed)[0]),
    project_updates: delta.project_updates?.filter(({ progress_id }) => !isSealed("project", progress_id)),
  };
  const named = (delta.reveal ?? []).map((one) => (typeof one === "string" ? one : one.id));
  const textOf = ({ kind, id, before, after }: (typeof preview.changes)[number]) =>
    rowText({ kind, id, body: after ?? before });
  return {
    open: [
      ...changes(shown, undefined, known),
      ...preview.changes
        .filter(({ id, sealed }) => !sealed && named.includes(id))
        .map((change) => `Reveals: ${textOf(change)}`),
      ...preview.changes
        .filter(({ kind, sealed }) => !sealed && (kind === "recap" || kind === "timeline"))
        .map((change) => `In the ${change.kind}: ${textOf(change)}`),
      ...(delta.rolls ?? []).map((roll) => `Rolls ${askedText(roll)}`),
      ...(delta.ask_rolls ?? []).map(
        (roll) => `Asks ${known.seatName(roll.seat) ?? "a player"} to roll ${askedText(roll)}`,
      ),
    ],
    sealed: preview.changes.filter(({ sealed }) => sealed).map((change) => `Sealed: ${textOf(change)}`),
  };
}
