import type { SealedId } from "../delta.ts";
import type { Draft } from "../draft.ts";
import type { Json } from "../json.ts";
import { quote, Refusal } from "../refusal.ts";
import type { Row } from "../rows.ts";
import { textsIn } from "../words.ts";

/** The kinds that hold something to reveal. */
export const SEALABLE = [
  "secret",
  "record",
  "value",
  "fact",
  "project",
  "ledger",
  "timeline",
  "recap",
  "file",
] as const;

const sealedRowsNamed = (draft: Draft, id: string): Row[] =>
  SEALABLE.flatMap((kind) => draft.peek(kind, id) ?? []).filter((row) => row.sealed);

/** The ids that sources may name: "sealed:ambush" is that id, or else "ambush". */
export const idsCitedIn = (sources: Json | undefined): string[] =>
  textsIn(sources, false).flatMap((text) => [text, text.slice(text.indexOf(":") + 1)]);

/** The sealed row that a GM means. A bare id is first a secret's, and otherwise that of the one sealed row with it. */
export function findSealed(draft: Draft, named: SealedId, verb: string): Row {
  const { kind, id } = typeof named === "string" ? { kind: undefined, id: named } : named;
  const [first, second] = sealedRowsNamed(draft, id).filter((row) => !kind || row.kind === kind);
  if (!first) {
    throw new Refusal(
      "invalid_request",
      `${verb}: nothing with the id ${quote(id)} is sealed. The GM's list of secrets has the ids.`,
    );
  }
  if (second && first.kind !== "secret") {
    throw new Refusal(
      "invalid_request",
      `${verb}: a ${first.kind} and a ${second.kind} have the id ${quote(id)}. Send {"kind", "id"}.`,
    );
  }
  return first;
}
