import type { Delta, Part, SealedDelta } from "./delta.ts";
import { Draft, type NewRow } from "./draft.ts";
import { isObject, type Json, sameJson } from "./json.ts";
import { settleBalances } from "./ledger.ts";
import { diceDrawn, type Receipt, type Restored, rollsIn } from "./receipt.ts";
import { quote, Refusal } from "./refusal.ts";
import { type Body, DICE_ID, type Opened, type Row, RowShape, requestId, STATUS_ID } from "./rows.ts";
import { open } from "./secrets/commitment.ts";
import { findSealed } from "./secrets/find.ts";
import { readShape } from "./shapes.ts";
import type { State } from "./state.ts";
import { amend, appendStory, updateProject } from "./story.ts";
import { readingOf } from "./time.ts";
import { applyOp } from "./world/apply.ts";

/** What `apply` needs of a turn. All of it is in the log, but `sealed`, which is the transaction's opening. */
export interface Step extends Pick<Receipt, "opened" | "restored" | "abandoned" | "rolls" | "seed"> {
  turnId: string;
  delta: Delta;
  phaseAfter: string;
  timeAfter: Json;
  sealed: { salt: string; delta: SealedDelta; restored?: Restored[] } | undefined;
}

export const EMPTY_STATUS: Body<"status"> = {
  phase: "Narrative",
  campaign_time: { axis: "campaign", elapsed_minutes: 0 },
  location: null,
  condition: {},
  resources: {},
  notes: [],
  provenance: "EXACT",
};

/**
 * Works out a turn's changes. A live commit, a replay, an undo and a fork all come through here. The visible rows come
 * out the same with or without the sealed part, which is how a player can replay a log that they cannot open.
 */
export function apply(state: State, step: Step, lent?: readonly Row[]): Draft {
  const draft = new Draft(state, lent);
  const { delta, sealed } = step;
  // A new row is dated before its turn. Nothing comes before Genesis, so its rows take its own time.
  const status = state.get("status", STATUS_ID);
  const now = status ? status.body.campaign_time : step.timeAfter;

  for (const opened of step.opened ?? []) reveal(draft, opened);
  restore(draft, step.restored);
  moveOn(draft, step);
  for (const amendment of delta.correction?.amend ?? []) amend(draft, amendment);
  applyPart(draft, delta, step.turnId, now);
  settleBalances(draft);
  countDice(draft, step);
  if (!sealed) return draft;

  draft.beginSealing(sealed.salt);
  restore(draft, sealed.restored);
  for (const amendment of sealed.delta.amend ?? []) amend(draft, amendment);
  applyPart(draft, sealed.delta, step.turnId, now);
  for (const { sealed_id: id, scope, payload, terms } of sealed.delta.seal ?? []) {
    draft.put({ kind: "secret", id, body: { scope, payload } }, { terms });
  }
  sealed.delta.whisper?.forEach(({ sealed_id, seat }, index) => {
    // The seat gets the secret as it is now. A later change is news that it has not been told.
    const opened = open(findSealed(draft, sealed_id, "whisper"));
    draft.put({ kind: "whisper", id: `whisper:${step.turnId}:${index}`, body: { seat, opened } });
  });
  return draft;
}

function applyPart(draft: Draft, part: Part & Pick<Delta, "files">, turnId: string, now: Json): void {
  for (const op of part.establish ?? []) applyOp(draft, op, "GENERATED_CANON");
  for (const op of part.world ?? []) applyOp(draft, op, "EXACT");
  appendStory(draft, part, turnId, now);
  for (const update of part.project_updates ?? []) updateProject(draft, update, now);
  for (const { path: id, sha256 } of part.files ?? []) {
    if (sha256) draft.put({ kind: "file", id, body: { sha256 } });
    else if (draft.get("file", id)) draft.remove("file", id);
    else throw new Refusal("not_found", `This campaign has no book ${quote(id)}.`);
  }
}

function moveOn(draft: Draft, { delta, phaseAfter, timeAfter }: Step): void {
  const status = draft.get("status", STATUS_ID)?.body;
  const patch = delta.status_patch;
  if (!patch && phaseAfter === status?.phase && sameJson(timeAfter, status.campaign_time)) return;
  draft.put({
    kind: "status",
    id: STATUS_ID,
    body: { ...(status ?? EMPTY_STATUS), ...patch, phase: phaseAfter, campaign_time: timeAfter },
  });
  const left = status && readingOf(status.campaign_time);
  if (left && left.axis !== readingOf(timeAfter)?.axis)
    draft.put({ kind: "axis", id: left.axis, body: { elapsed_minutes: left.minutes } });
}

function countDice(draft: Draft, step: Step): void {
  const { turnId, delta, seed } = step;
  for (const { answers } of delta.rolls ?? []) if (answers) draft.remove("request", answers);
  delta.ask_rolls?.forEach((body, index) => {
    draft.put({ kind: "request", id: requestId(turnId, index), body });
  });
  const dice = draft.get("dice", DICE_ID)?.body;
  const drawn = diceDrawn(rollsIn(step));
  const next = (dice?.next ?? 0) + drawn;
  if (seed) draft.put({ kind: "dice", id: DICE_ID, body: { commitment: seed.commitment, since: draft.seq, next } });
  else if (dice && drawn > 0) draft.put({ kind: "dice", id: DICE_ID, body: { ...dice, next } });
}

function rowFrom(kind: string, id: string, body: Json): NewRow {
  const { sealed, position, head, ...row } = readShape(RowShape, {
    kind,
    id,
    body,
    sealed: false,
    position: 0,
    head: "",
  });
  return row;
}

/** The row that a reveal makes. What the table can see is no longer SEALED. */
export function revealedRow({ kind, id, body }: Opened): NewRow {
  const shown = isObject(body) ? { ...body } : {};
  for (const name of ["provenance", "source_authority"]) if (shown[name] === "SEALED") shown[name] = "EXACT";
  return rowFrom(kind, id, shown);
}

function reveal(draft: Draft, opened: Opened): void {
  const row = revealedRow(opened);
  const hidden = draft.peek(row.kind, row.id);
  if (hidden && !(hidden.sealed && sameJson(open(hidden), opened))) {
    throw new Refusal("invalid_request", `reveal: the ${row.kind} ${quote(row.id)} is not sealed as it is shown here.`);
  }
  draft.replaceSealed(row);
}

function restore(draft: Draft, rows: Restored[] = []): void {
  for (const { kind, id, body, ...placing } of rows) {
    if (body === undefined) draft.remove(kind, id);
    // A sealed row may have taken this one's place since, and the same undo takes that away.
    else if (!draft.sealing && draft.peek(kind, id)?.sealed)
      draft.replaceSealed(rowFrom(kind, id, body), placing.position);
    else draft.put(rowFrom(kind, id, body), placing);
  }
  // A value that was revealed outlasts an undo, but not its record, or a new one with that id would inherit it.
  const gone = new Set(rows.filter(({ kind, body }) => kind === "record" && body === undefined).map(({ id }) => id));
  for (const { id, body, sealed } of gone.size > 0 && !draft.sealing ? draft.state.all("value") : []) {
    if (!sealed && gone.has(body.record)) draft.remove("value", id);
  }
}
