/** A committed turn as a table reads it, whatever it is shown on. */
import { type Delta, DeltaShape } from "../campaign/delta.ts";
import { type Receipt, type Roll, receiptOf } from "../campaign/receipt.ts";
import { requestId } from "../campaign/rows.ts";
import { type Entry, GENESIS } from "../campaign/transaction.ts";
import type { TurnState } from "../client/shapes.ts";
import { changes, type Known, revelations } from "./changes.ts";

export interface Telling {
  /** A player's words. What a GM declares is housekeeping, and is not told. */
  spoken?: { who: string | undefined; words: string };
  rolls: Roll[];
  narration: string;
  changes: string[];
  revealed: string[];
  asked: { id: string; seat: string; dice: string; difficulty?: number }[];
}

/** Another engine's turn, or a GM's bare delta, has no narration, and then its recap is all the story that there is. */
const recapOf = ({ recap_append = [] }: Delta): string => recap_append.map(({ text }) => text).join("\n\n");

function spokenIn(
  { declaration, turn_id }: Entry,
  receipt: Receipt | undefined,
  delta: Delta,
  known: Known,
): Telling["spoken"] {
  if (!receipt) return turn_id === GENESIS ? undefined : { who: "The table", words: declaration };
  const { seat, character, entered_by, ruled_by } = receipt;
  if (seat === undefined && entered_by !== "player") return undefined;
  const who = character ? known.nameOf(character) : known.seatName(seat ?? "");
  // The server declares these for the player, in words that mean nothing to a reader.
  const [roll, made] =
    entered_by === "player" && !ruled_by && /^\/(roll|join) /.test(declaration)
      ? [delta.rolls?.[0], delta.world?.[0]]
      : [];
  if (made?.op === "create") return { who: made.name, words: "joins the table." };
  return { who, words: roll ? `rolls ${roll.dice}` : declaration };
}

export function tell(entry: Entry, known: Known): Telling {
  const receipt = receiptOf(entry);
  const delta = DeltaShape.safeParse(entry.domain_delta).data ?? {};
  return {
    spoken: spokenIn(entry, receipt, delta, known),
    rolls: receipt?.rolls ?? [],
    narration: (receipt?.narration ?? recapOf(delta)).trim(),
    // A Genesis makes the whole world, and that is no news.
    changes: entry.turn_id === GENESIS ? [] : changes(delta, receipt, known),
    revealed: revelations(receipt),
    asked: (delta.ask_rolls ?? []).map((request, index) => ({ id: requestId(entry.turn_id, index), ...request })),
  };
}

/** A new book, say, is nothing to the table. */
export const isQuiet = ({ spoken, rolls, narration, changes, revealed, asked }: Telling): boolean =>
  !spoken && !narration && rolls.length + changes.length + revealed.length + asked.length === 0;

export const askedText = ({ dice, difficulty }: { dice: string; difficulty?: number }): string =>
  `${dice}${difficulty === undefined ? "" : ` against ${difficulty}`}`;

/** Reads "2d6+1", or "1d20 vs 12". */
export function rollFrom(typed: string): { dice: string; difficulty?: number } {
  const [, dice = typed, difficulty] = /^(.*\S) (?:vs|against|dc) ?(-?\d{1,9})$/i.exec(typed) ?? [];
  return { dice, difficulty: difficulty === undefined ? undefined : Number(difficulty) };
}

export function standingText({ status, waiting_for }: Pick<TurnState, "status" | "waiting_for">): string {
  if (waiting_for)
    return waiting_for === "round" ? "Waiting for the rest of the round." : "Waiting for the scene to resume.";
  if (status === "QUEUED") return "In line.";
  if (status === "ADJUDICATING") return "Being ruled on.";
  if (status === "HELD") return "Waiting for the GM.";
  return status === "CANCELLED" ? "Withdrawn." : "Not played.";
}

/** A secret as a GM types one: a sentence, and its terms between commas. */
export const typedSecret = (turnId: string, text = "", terms = "") => ({
  sealed_id: `secret:${turnId}`,
  scope: "world",
  payload: { text },
  terms: terms
    .split(",")
    .map((term) => term.trim())
    .filter(Boolean),
});
