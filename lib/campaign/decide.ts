import { apply, EMPTY_STATUS, type Step } from "./apply.ts";
import { type Delta, isEmpty, readDelta, readGivenDelta, SealedDeltaShape, sourcesOf } from "./delta.ts";
import { Draft } from "./draft.ts";
import { FIRST_FILES, isLoggedFile } from "./files.ts";
import { hashJson, hashText } from "./hash.ts";
import type { History } from "./history.ts";
import { canonical, field, isObject, type Json, type JsonObject } from "./json.ts";
import type { Keys } from "./keys.ts";
import { diceDrawn, ENGINE, type Opening, type Receipt, rollsIn, type SnapshotSeal } from "./receipt.ts";
import { Refusal } from "./refusal.ts";
import { BODIES, DICE_ID, type Ref, type Row, STATUS_ID, STORY_KINDS } from "./rows.ts";
import { checkKeys } from "./rules/keys.ts";
import { checkAsked, checkResult } from "./rules/rules.ts";
import { checkSeat } from "./rules/sovereignty.ts";
import { commitmentsTo } from "./secrets/commitment.ts";
import { conceal } from "./secrets/conceal.ts";
import { readShape } from "./shapes.ts";
import { BEFORE_GENESIS, type Change, State } from "./state.ts";
import { GENESIS, link, type Transaction } from "./transaction.ts";
import type { Turn } from "./turn.ts";
import { type Past, pastOf, planUndo, reversalOf, UNDO_REACH, type Undo, withoutRevealed } from "./undo.ts";

/** A campaign, as far as deciding its turns goes. */
export interface Table {
  state: State;
  history: History;
  keys: Keys;
  /** The state that an import found. The transaction after `seq` commits to it. */
  snapshot?: { seq: number; seal: SnapshotSeal };
  /** Dice cast for turns that have not committed. The counter never goes back, so the next transaction lists them. */
  abandoned?: Receipt["abandoned"];
}

/** A transaction with the rows that it changes, ready to commit. */
export interface Decision {
  transaction: Transaction;
  changes: Change[];
}

const BEFORE_GENESIS_STATUS = { phase: "Control", campaign_time: { axis: BEFORE_GENESIS.head } };

/** Gives the turn's transaction, or throws a Refusal. The state is left as it was. */
export async function decide(table: Table, turn: Turn, now: string, campaign?: Receipt["campaign"]): Promise<Decision> {
  const { state, history, keys, snapshot } = table;
  checkSeat(turn);
  const given = deltaOf(turn, state);
  const delta = readDelta(given);
  checkKeys(turn.campaign_time_after);
  const turnCase = { state, history, turn, delta, parts: delta.hidden ? [delta, delta.hidden] : [delta] };
  const asked = await checkAsked(turnCase);

  const planned = delta.undo && (await undoOf(table, turn, given, delta.undo.from));
  const lent = await storyRowsFor(
    history,
    planned ? [...planned.restored, ...planned.sealed] : delta.correction?.amend,
  );
  const undo = planned && withoutRevealed(planned, new Draft(state, lent));
  const { shown, hidden, opened } = conceal(state, given, delta);
  const opening: Opening | undefined =
    hidden || undo?.sealed.length
      ? { salt: keys.salt(state.tip), delta: hidden ?? {}, given: hashJson(given), restored: undo?.sealed }
      : undefined;
  const before = state.get("status", STATUS_ID)?.body ?? BEFORE_GENESIS_STATUS;
  const restoredStatus = undo?.restored.find(({ kind }) => kind === "status");
  const patch = restoredStatus ? BODIES.status.parse(restoredStatus.body) : delta.status_patch;
  const { phase = before.phase, campaign_time = before.campaign_time } = patch ?? {};
  const step: Step = {
    turnId: turn.turn_id,
    delta: shown === given ? delta : readDelta(shown),
    phaseAfter: turn.phase_after ?? phase,
    timeAfter: turn.campaign_time_after ?? campaign_time,
    sealed: opening && { ...opening, delta: readShape(SealedDeltaShape, opening.delta, "hidden") },
    opened,
    restored: undo?.restored,
    ...(await diceOf(table, delta)),
  };
  const draft = apply(state, step, lent);
  // No roll is shown, or counted as drawn, unless the turn commits. The rules never look at one.
  const judged = await checkResult(turnCase, {
    draft,
    timeAfter: step.timeAfter,
    shown,
    opened,
    title: campaign?.title,
  });

  const openingText = opening && canonical(opening);
  const receipt: Receipt = {
    engine: ENGINE,
    format: 1,
    contract: "1.1",
    status: "PASS",
    checks: [...(turn.expected_head ? ["expected_head"] : []), ...asked, ...judged],
    entered_by: turn.entered_by,
    ruled_by: turn.ruled_by ?? undefined,
    seat: turn.seat ?? undefined,
    character: turn.seat_character ?? undefined,
    narration: turn.narration || undefined,
    campaign,
    snapshot: snapshot?.seq === state.tip.seq ? snapshot.seal : undefined,
    commitments: openingText ? { opening: hashText(openingText), rows: commitmentsTo(draft.changes) } : undefined,
    opened: opened.length > 0 ? opened : undefined,
    abandoned: step.abandoned,
    rolls: step.rolls,
    round: turn.round?.map(({ turn_id }) => turn_id),
    seed: step.seed,
    undone: undo?.undone,
    restored: undo?.restored,
  };
  const content = {
    turn_id: turn.turn_id,
    declaration: turn.declaration,
    phase_before: before.phase,
    phase_after: step.phaseAfter,
    campaign_time_before: before.campaign_time,
    campaign_time_after: step.timeAfter,
    domain_delta: shown,
    validation_receipt: receipt,
    source_references: sourcesOf(step.delta),
  };
  const linked = link(state.tip, content, now);
  const changes = draft.stamp(linked.entry.resulting_state_head);
  return { transaction: { opening: openingText, reversal: reversalOf(changes, opened), ...linked }, changes };
}

function deltaOf({ expected_head, delta }: Turn, { tip }: State): JsonObject {
  if (expected_head && expected_head !== tip.head) {
    throw new Refusal(
      "stale_head",
      `expected_head is not the head, which is now ${tip.head}. Read the campaign again, then resend the turn.`,
    );
  }
  return isObject(delta) ? delta : {};
}

async function undoOf(
  { state, history }: Table,
  turn: Turn,
  given: JsonObject,
  from: string | undefined,
): Promise<Undo> {
  if (
    Object.values(given).filter((value) => !isEmpty(value)).length > 1 ||
    turn.phase_after ||
    (turn.campaign_time_after ?? null) !== null
  ) {
    throw new Refusal(
      "invalid_request",
      "undo: an undo changes nothing else. Send the other changes as a turn of their own.",
    );
  }
  const past: Past[] = [];
  for await (const transaction of history.backFrom(state.tip.seq))
    if (past.push(pastOf(transaction)) === UNDO_REACH) break;
  return planUndo(past, from);
}

async function storyRowsFor(history: History, refs: Ref[] = []): Promise<Row[]> {
  const rows: Row[] = [];
  for (const kind of STORY_KINDS) {
    const ids = refs.filter((ref) => ref.kind === kind).map(({ id }) => id);
    if (ids.length > 0) rows.push(...(await history.storyRows(kind, ids)));
  }
  return rows;
}

export const nextDie = ({ state, abandoned }: Table): number =>
  (state.get("dice", DICE_ID)?.body.next ?? 0) + diceDrawn(rollsIn({ abandoned }));

/** The turn's rolls, under the seed that an earlier turn committed to, and then a new seed if one is due. */
async function diceOf(table: Table, delta: Delta): Promise<Pick<Receipt, "abandoned" | "rolls" | "seed">> {
  const { state, keys, abandoned } = table;
  const own = keys.ownSeed(state.get("dice", DICE_ID)?.body);
  for (const { dice } of delta.ask_rolls ?? []) (await import("./dice/notation.ts")).boundsOf(dice);
  return {
    abandoned: abandoned?.length ? abandoned : undefined,
    rolls: delta.rolls && (await import("./dice/rolls.ts")).castRolls(delta.rolls, own, nextDie(table)),
    seed:
      own && !delta.rotate_seed ? undefined : { commitment: keys.seed(state.tip.seq + 1).commitment, published: own },
  };
}

export const NO_HISTORY: History = {
  async *backFrom() {},
  async *importedRows() {},
  turn: async () => undefined,
  storyRows: async () => [],
  bookText: async () => "",
  knownPublic: { has: () => false, add() {} },
};

/** Transaction zero. Its delta spells out the whole status, so the log alone holds the full starting state. */
export function genesis(
  campaign: NonNullable<Receipt["campaign"]>,
  given: Json,
  keys: Keys,
  now: string,
): Promise<Decision> {
  if (readGivenDelta(given, "genesis").rolls)
    throw new Refusal("invalid_request", "genesis.rolls: Genesis commits to the seed, so roll in the first turn.");
  const { provenance, ...defaults } = EMPTY_STATUS;
  const patch = field(given, "status_patch");
  const files = [...FIRST_FILES].flatMap(([path, text]) =>
    isLoggedFile(path) ? [{ path, sha256: hashText(text) }] : [],
  );
  const delta = { ...(isObject(given) && given), status_patch: { ...defaults, ...(isObject(patch) && patch) }, files };
  const turn = { turn_id: GENESIS, declaration: GENESIS, delta, entered_by: "operator" } as const;
  return decide({ state: new State(), history: NO_HISTORY, keys }, turn, now, campaign);
}
