/** Only the player chooses for their character. */

import { ZERO } from "../decimal.ts";
import type { Part } from "../delta.ts";
import { isObject } from "../json.ts";
import { receiptOf } from "../receipt.ts";
import { quote, Refusal } from "../refusal.ts";
import { ownerOf, STATUS_ID } from "../rows.ts";
import type { Turn } from "../turn.ts";
import { holdsPhrase, wordsOf } from "../words.ts";
import { type Consent, type Slot, slotsOf } from "../world/ops.ts";
import { resourceIn } from "./arithmetic.ts";
import { type Case, opsOf } from "./case.ts";

const refusal = (detail: string) => new Refusal("player_sovereignty", detail);

export function checkSeat(turn: Turn): void {
  if (!turn.character || turn.character === turn.seat_character) return;
  if (!turn.seat)
    throw refusal('Only its own seat declares for a character. To enter a player\'s words for them, give "seat".');
  throw refusal(
    `A seat declares only for its own character, and ${quote(turn.character)} is not this seat's. Leave "character" out.`,
  );
}

/** A roll that the GM asked for is the asked seat's to make, with the dice and difficulty that were set. */
export function checkAnswers({ state, turn, delta }: Case): void {
  for (const { answers, dice, difficulty, partial } of delta.rolls ?? []) {
    if (!answers) continue;
    const asked = state.get("request", answers)?.body;
    if (!asked)
      throw new Refusal(
        "invalid_request",
        `rolls: ${quote(answers)} is not an open request. It may have been answered.`,
      );
    if (turn.entered_by === "player" && turn.seat !== asked.seat) throw refusal("That roll was asked of another seat.");
    if (dice !== asked.dice || difficulty !== asked.difficulty || partial !== undefined) {
      throw new Refusal(
        "invalid_request",
        "rolls: an answer has the dice and the difficulty that were asked for. Leave them out.",
      );
    }
  }
}

/** A change that needs a player's consent, or a cause. With no `character`, it is the whole party's to give. */
interface Stake extends Consent {
  what: string;
  character?: string;
}

const INNER_LIFE =
  /^(?:(?:belief|conclusion|emotion|feeling|mood|opinion|attitude|intent|intention|goal|tactic)s?|priorit(?:y|ies)|believes|feels)$/;

/** What a character holds, and an attribute named for what they think, feel or mean to do. */
const isPlayersOwn = ({ section, name }: Slot): boolean =>
  section === "item" ||
  (section === "attribute" && wordsOf(name.replace(/(?=\p{Lu}\p{Ll})/gu, " ")).some((word) => INNER_LIFE.test(word)));

function stakesIn({ state }: Case, part: Part): Stake[] {
  const typeOf = (id: string) => state.get("record", id)?.body.type;
  /** An account or a project is a record's if it bears the record's id, and otherwise the party's. */
  const ownedBy = (id: string, what: string, consent: Consent): Stake[] => {
    const type = typeOf(id);
    if (type && type !== "character") return [];
    return [{ chosen: consent.chosen, involuntary: consent.involuntary, what, character: type && id }];
  };
  const account = (name: string, consent: Consent) => ownedBy(ownerOf(name), `the account ${quote(name)}`, consent);
  // In a transfer between two player characters it is the giver who chooses, and the giver comes first.
  const holdings = opsOf({ parts: [part] }).flatMap((op) =>
    slotsOf(op)
      .filter((slot) => typeOf(slot.record) === "character" && isPlayersOwn(slot))
      .flatMap((slot) => ownedBy(slot.record, `the ${slot.section} ${quote(slot.name)}`, op))
      .slice(0, 1),
  );
  const transfers = (part.ledger_transfers ?? []).flatMap((move) =>
    [...account(move.from, move), ...account(move.to, move)].slice(0, 1),
  );
  const entries = (part.ledger_append ?? []).flatMap((entry) => account(entry.account, entry));
  const commitments = (part.project_updates ?? []).flatMap((update) => {
    const before = state.get("project", update.progress_id)?.body;
    const { owner_id: owner = "", model_type: model, status } = { ...before, ...update };
    const binds = !before || before.status !== status || before.owner_id !== owner;
    const owners = [...new Set([owner, before?.owner_id ?? owner])];
    const players = owners.filter((id) => typeOf(id) === "character" || model === "CONTRACT_OBLIGATION");
    return binds ? players.flatMap((id) => ownedBy(id, `the project ${quote(update.progress_id)}`, update)) : [];
  });
  return [...holdings, ...transfers, ...entries, ...commitments];
}

/** A quotation is checked whoever gives it. An adjudicator must give one, or a cause, for every stake. */
export async function checkConsent(turnCase: Case): Promise<void> {
  const { turn, parts } = turnCase;
  if (turn.ruled_by) checkAdjudicator(turnCase);
  for (const stake of parts.flatMap((part) => stakesIn(turnCase, part))) {
    const whose = stake.character ? `${quote(stake.character)}'s seat` : "a seat";
    if (stake.chosen && !(await wasChosen(turnCase, stake.chosen, stake.character))) {
      throw refusal(
        `The words given as "chosen" for ${stake.what} are not in a declaration from ${whose}. Quote them exactly, or give "involuntary" with the cause.`,
      );
    }
    if (turn.ruled_by && !stake.chosen && !stake.involuntary?.trim()) {
      throw refusal(
        `A change to ${stake.what} is the player's to choose. Add "chosen", quoting a declaration from ${whose}, or "involuntary" with the cause.`,
      );
    }
  }
}

export const quotesAnyone = ({ parts }: Case): boolean =>
  parts.some((part) =>
    [part.establish, part.world, part.ledger_append, part.ledger_transfers, part.project_updates].some((items) =>
      items?.some((item) => item.chosen),
    ),
  );

async function wasChosen(
  { turn, history }: Case,
  chosen: NonNullable<Consent["chosen"]>,
  character: string | undefined,
) {
  const { quote: words, turn_id } = typeof chosen === "string" ? { quote: chosen, turn_id: turn.turn_id } : chosen;
  const earlier = turn_id === turn.turn_id ? undefined : (await history.turn(turn_id))?.entry;
  const said =
    turn_id === turn.turn_id
      ? { declaration: turn.declaration, seat: turn.seat, character: turn.seat_character }
      : earlier && { declaration: earlier.declaration, ...receiptOf(earlier) };
  // Where nobody has a seat, as in solo play, the declaration being ruled on speaks for the party.
  const speaks = said?.seat || (turn.adjudicated && turn_id === turn.turn_id);
  return Boolean(
    said && speaks && (!character || said.character === character) && holdsPhrase(said.declaration, words),
  );
}

/** Closes the ways round the rule: the GM's own tools, and resources, which have no place to show consent. */
function checkAdjudicator({ state, delta }: Case): void {
  const tool = (["undo", "correction", "allow_leak", "files"] as const).find((key) => delta[key]);
  if (tool) throw refusal(`"${tool}" is the GM's own, and an adjudicator may not use it. Leave it out.`);
  const [before, after] = [state.get("status", STATUS_ID)?.body.resources, delta.status_patch?.resources];
  if (after === undefined) return;
  const accounts = [
    ...(delta.ledger_append ?? []).map(({ account }) => account),
    ...(delta.ledger_transfers ?? []).flatMap(({ from, to }) => [from, to]),
  ];
  for (const name of [before, after].flatMap((resources) => (isObject(resources) ? Object.keys(resources) : []))) {
    const [was, is] = [resourceIn(before, name), resourceIn(after, name)];
    if ((was ?? ZERO).eq(is ?? ZERO) || (is && accounts.includes(name))) continue;
    throw refusal(
      `The resource ${quote(name)} changes with no ledger entry to say who chose it. Add one, with "chosen" or "involuntary".`,
    );
  }
}
