/** First Establishment fills a gap in the record. It never decides a question that is already on the table. */
import { toNumber } from "../json.ts";
import { quote, Refusal } from "../refusal.ts";
import { holdsPhrase } from "../words.ts";
import { describeSlot, hasNoValue, idOf } from "../world/apply.ts";
import { type Slot, slotsOf, type WorldOp } from "../world/ops.ts";
import { type Case, opsOf } from "./case.ts";

const refusal = (detail: string) => new Refusal("first_establishment", `establish: ${detail}`);

export function checkEstablishment(turnCase: Case): void {
  const { delta, parts } = turnCase;
  for (const part of parts) {
    for (const op of part.establish ?? []) {
      checkIsFirst(turnCase, op);
      checkKnowers(turnCase, op);
      checkMendsNoSum(turnCase, op);
      if (part === delta.hidden || isOnSealedRows(turnCase, op)) checkIsNoObstacle(turnCase, op);
    }
    if (turnCase.turn.ruled_by)
      for (const op of part.world ?? []) checkIsNoBackDoor(turnCase, op, part === delta.hidden);
  }
}

/** An adjudicator cannot do under `world` what it would be refused under `establish`. */
function checkIsNoBackDoor(turnCase: Case, op: WorldOp, hidden: boolean): void {
  const { state, delta } = turnCase;
  if (op.op === "fact") checkKnowers(turnCase, op);
  if (op.op !== "set" && op.op !== "create") return;
  const values = slotsOf(op).map((slot) => ({ slot, before: state.get("value", idOf(slot))?.body }));
  for (const { slot, before } of values)
    if (before?.provenance === "BOUNDED" && op.provenance !== "BOUNDED") throw madeExact(slot);
  const isNew = op.op === "create" || values.some(({ slot, before }) => !before && slot.section === "attribute");
  if (isNew && delta.rolls && (hidden || isOnSealedRows(turnCase, op))) checkIsNoObstacle(turnCase, op);
}

const madeExact = (slot: Slot) =>
  refusal(`${describeSlot(slot)} is BOUNDED, and the past cannot be made exact afterwards. Work within its bounds.`);

function recordOf(turnCase: Case, id: string): { type: string; name: string } | undefined {
  return (
    turnCase.state.get("record", id)?.body ??
    opsOf(turnCase).flatMap((op) => (op.op === "create" && op.id === id ? [op] : []))[0]
  );
}

function checkIsFirst({ state }: Case, op: WorldOp): void {
  if (op.op !== "create" && op.op !== "set" && op.op !== "fact" && op.op !== "learn") {
    throw refusal(
      `"${op.op}" changes what exists, and only what has no value can be established. Put it under \`world\`.`,
    );
  }
  if (!op.reason?.trim())
    throw refusal('each item needs a "reason": why play needs this settled now, and why it is so.');
  if ((op.op === "create" && state.get("record", op.id)) || (op.op === "fact" && state.get("fact", op.id))) {
    throw refusal(`${quote(op.id)} exists already. Use it as it is, or change it in play.`);
  }
  for (const slot of slotsOf(op)) {
    const provenance = state.get("value", idOf(slot))?.body.provenance;
    if (provenance === "BOUNDED") throw madeExact(slot);
    if (provenance && !hasNoValue(provenance))
      throw refusal(`${describeSlot(slot)} has a value already. Use that, or change it in play.`);
  }
}

function checkKnowers(turnCase: Case, op: WorldOp): void {
  const isCharacter = (id: string) => recordOf(turnCase, id)?.type === "character";
  const way = 'Mark it "common", or let them learn it in play.';
  if (op.op === "learn" && op.witnessed && !isCharacter(op.record)) {
    throw new Refusal(
      "npc_knowledge",
      `establish: ${quote(op.record)} cannot be made a witness after the event. Name "from", someone who knows.`,
    );
  }
  if (op.op !== "fact" || op.common) return;
  // An NPC knows their own affairs. A player character's, they had to learn from somebody.
  const named = [...turnCase.state.all("record")].filter(
    ({ body }) => body.type === "character" && holdsPhrase(op.text, body.name),
  );
  const subject = op.about?.find(isCharacter) ?? named[0]?.id;
  const knower = op.known_by?.find((id) => !isCharacter(id) && !op.about?.includes(id));
  if (subject && knower) {
    throw new Refusal(
      "npc_knowledge",
      `establish: ${quote(knower)} had no way to know this about ${quote(subject)}. ${way}`,
    );
  }
}

function checkMendsNoSum(turnCase: Case, op: WorldOp): void {
  for (const slot of slotsOf(op)) {
    if (turnCase.state.get("record", slot.record)?.body.type !== "character") continue;
    if (slot.section !== "item" && slot.section !== "attribute") continue;
    const spent = opsOf(turnCase).some(
      (other) =>
        slot.section === "item" &&
        ((other.op === "transfer" && other.from === slot.record && other.item === slot.name) ||
          (other.op === "adjust" &&
            other.record === slot.record &&
            other.item === slot.name &&
            toNumber(other.by) < 0)),
    );
    if (spent)
      throw refusal(
        `${describeSlot(slot)} would appear just as it is spent, which mends a sum. Let the character go without.`,
      );
    if (turnCase.state.get("balance", slot.name)) {
      throw refusal(
        `the ledger counts ${quote(slot.name)} already, so a second figure would mend a sum. Use the ledger's.`,
      );
    }
  }
}

function isOnSealedRows({ state, delta }: Case, op: WorldOp): boolean {
  const isNew = (id: string) =>
    [...(delta.hidden?.establish ?? []), ...(delta.hidden?.world ?? [])].some(
      (other) => other.op === "create" && other.id === id,
    );
  return slotsOf(op).some(
    (slot) => state.get("record", slot.record)?.sealed || state.get("value", idOf(slot))?.sealed || isNew(slot.record),
  );
}

/** A hidden thing may be established for later. It may not bear on the declaration that is being ruled on. */
function checkIsNoObstacle(turnCase: Case, op: WorldOp): void {
  const { turn, delta, parts } = turnCase;
  const slots = slotsOf(op);
  const own = op.op === "create" || op.op === "fact" ? [op.id] : [];
  const records = [...slots.map(({ record }) => record), ...(op.op === "fact" ? (op.about ?? []) : []), ...own];
  const names = records.flatMap((id) => [id, recordOf(turnCase, id)?.name ?? id]);
  const causes = parts
    .flatMap((part) => [...(part.world ?? []), ...(part.ledger_append ?? []), ...(part.ledger_transfers ?? [])])
    .flatMap(({ involuntary }) => involuntary ?? []);
  const ids = [...own, ...slots.map(idOf)];
  const inTheWay =
    delta.rolls?.some((roll) => roll.depends_on?.some((id) => ids.includes(id))) ||
    records.includes(turn.seat_character ?? "") ||
    [turn.declaration, ...causes].some((text) => names.some((name) => holdsPhrase(text, name)));
  if (inTheWay) {
    throw refusal(
      "a hidden thing cannot be established in the way of the declaration that is being ruled on. Establish it in the open, or in a turn of its own beforehand.",
    );
  }
}

/** What a roll depends on is on the record before the die is cast. */
export function checkRollsAreGrounded({ state, delta, parts }: Case): void {
  const established = parts
    .flatMap((part) => part.establish ?? [])
    .flatMap((op) => [...(op.op === "create" || op.op === "fact" ? [op.id] : []), ...slotsOf(op).map(idOf)]);
  for (const id of delta.rolls?.flatMap((roll) => roll.depends_on ?? []) ?? []) {
    const value = state.get("value", id);
    const known = value
      ? !hasNoValue(value.body.provenance)
      : (state.get("fact", id) ?? state.get("record", id) ?? state.get("secret", id));
    if (known || established.includes(id)) continue;
    throw new Refusal(
      "first_establishment",
      `rolls: ${quote(id)} has no value yet. Establish it before the roll that depends on it.`,
    );
  }
}
