/** A committed turn as a table reads it, whatever it is shown on. */
import { DeltaShape } from "../campaign/delta.ts";
import { type Roll, receiptOf } from "../campaign/receipt.ts";
import type { Entry } from "../campaign/transaction.ts";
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

export function tell(entry: Entry, known: Known): Telling {
  const receipt = receiptOf(entry);
  const delta = DeltaShape.safeParse(entry.domain_delta).data ?? {};
  const isSpoken = receipt?.seat !== undefined || receipt?.entered_by === "player";
  const who = receipt?.character ? known.nameOf(receipt.character) : known.seatName(receipt?.seat ?? "");
  return {
    // A roll that answers a request is declared by the request's id, which means nothing to a reader.
    spoken: isSpoken
      ? {
          who,
          words: delta.rolls?.[0]?.answers && !receipt.ruled_by ? `/roll ${delta.rolls[0].dice}` : entry.declaration,
        }
      : undefined,
    rolls: receipt?.rolls ?? [],
    narration: receipt?.narration?.trim() ?? "",
    changes: changes(delta, receipt, known),
    revealed: revelations(receipt),
    asked: (delta.ask_rolls ?? []).map((request, index) => ({ id: `request:${entry.turn_id}:${index}`, ...request })),
  };
}

/** A new book, say, is nothing to the table. */
export const isQuiet = ({ spoken, rolls, narration, changes, revealed, asked }: Telling): boolean =>
  !spoken && !narration && rolls.length + changes.length + revealed.length + asked.length === 0;

export const askedText = ({ dice, difficulty }: { dice: string; difficulty?: number }): string =>
  `${dice}${difficulty === undefined ? "" : ` against ${difficulty}`}`;
