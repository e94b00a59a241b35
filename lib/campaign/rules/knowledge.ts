import type { Draft } from "../draft.ts";
import { quote, Refusal } from "../refusal.ts";
import { STATUS_ID, valueId } from "../rows.ts";
import { phraseOf } from "../words.ts";
import type { OpOf } from "../world/ops.ts";
import { type Case, opsOf } from "./case.ts";

/** Nobody but a player's character comes to know a fact without a way: being told by one who knows, or being there. */
export function checkKnowledge({ state, parts }: Case, draft: Draft): void {
  const ops = opsOf({ parts });
  const learned = new Set<string>();
  const knows = (record: string, fact: string) =>
    learned.has(valueId(record, "knowledge", fact)) ||
    state.get("value", valueId(record, "knowledge", fact)) !== undefined;
  for (const op of ops) {
    if (op.op === "fact") for (const record of op.known_by ?? []) learned.add(valueId(record, "knowledge", op.id));
  }
  for (const op of ops) {
    if (op.op !== "learn") continue;
    const typeOf = (record = "") => draft.peek("record", record)?.body.type;
    // A player's character may find out anything, but an NPC cannot tell what they do not know.
    const free =
      (typeOf(op.record) === "character" && typeOf(op.from) !== "npc") || draft.peek("fact", op.fact)?.body.common;
    const fault = free
      ? undefined
      : op.from
        ? !knows(op.from, op.fact) && `${quote(op.from)} does not know it`
        : absence(op, draft);
    if (fault) {
      throw new Refusal(
        "npc_knowledge",
        `${quote(op.record)} has no way to learn ${quote(op.fact)}: ${fault}. Name "from", someone who knows it, or bring them to the scene and mark it "witnessed".`,
      );
    }
    learned.add(valueId(op.record, "knowledge", op.fact));
  }
}

/** Why a witness cannot have been one. Where the campaign does not track locations, the GM's word stands. */
function absence({ record, witnessed }: OpOf<"learn">, draft: Draft): string | undefined {
  if (!witnessed) return "no way is given";
  const moments = [draft.state, { get: draft.peek.bind(draft) }];
  const namesOf = (place: unknown) =>
    typeof place === "string" ? [place, draft.peek("record", place)?.body.name ?? place].map(phraseOf) : [];
  const scene = moments.flatMap((rows) => namesOf(rows.get("status", STATUS_ID)?.body.location));
  const theirs = moments.flatMap((rows) =>
    namesOf(rows.get("value", valueId(record, "attribute", "location"))?.body.value),
  );
  const present = scene.length === 0 || theirs.length === 0 || theirs.some((place) => scene.includes(place));
  return present ? undefined : "their location is not the scene's";
}
