/** What the channel is shown. It is made only from the table's view. */
import { receiptOf } from "../campaign/receipt.ts";
import type { CampaignEvent } from "../campaign/record.ts";
import type { Entry } from "../campaign/transaction.ts";
import type { TurnState } from "../client/shapes.ts";
import { type Known, rollText } from "../telling/changes.ts";
import { askedText, isQuiet, standingText, tell } from "../telling/turn.ts";
import { type Block, cut, ours, prose, quote, small, strong } from "./markup.ts";
import { button, type Message, messagesOf, rowsOf } from "./parts.ts";

const MOST_LINES = 25;
const LINE_CHARS = 300;
/** With every character escaped and every line quoted, this much still fits in one message. */
const WAITING_CHARS = 600;

/** The label keeps a character who is named like one of our headings from passing for it. */
const speaker = (who: string | undefined): Block => strong(`▸ ${cut(who ?? "A player", 100)}`);

function listed(lines: string[]): Block[] {
  const more = lines.length - MOST_LINES;
  return [...lines.slice(0, MOST_LINES), ...(more > 0 ? [`and ${more} more`] : [])].map((line) =>
    small(`• ${cut(line, LINE_CHARS)}`),
  );
}

function turnMessages(entry: Entry, known: Known): Message[] {
  const told = tell(entry, known);
  const receipt = receiptOf(entry);
  // Whether there was a whisper is itself sealed, so the button is on every turn that could hold one.
  // The oracle never whispers. A team can, but every turn of its has a sealed part, so that is left to /whispers.
  const mayWhisper =
    receipt?.commitments !== undefined &&
    !["oracle", "team"].includes(receipt.ruled_by ?? "") &&
    !["/book", "/primer"].includes(entry.declaration);
  if (isQuiet(told) && !mayWhisper) return [];
  const { spoken } = told;
  const blocks = [
    ...(spoken ? [speaker(spoken.who), quote(cut(spoken.words, 6000))] : []),
    ...told.rolls.map((roll) => strong(`🎲 ${cut(rollText(roll), LINE_CHARS)}`)),
    prose(told.narration),
    ...listed(told.changes),
    ...told.revealed.slice(0, MOST_LINES).map((line) => strong(`★ ${cut(line, 1500)}`)),
    ...told.asked
      .slice(0, MOST_LINES)
      .map((asked) => strong(`The GM asks ${known.seatName(asked.seat) ?? "a player"} to roll ${askedText(asked)}.`)),
    ...(isQuiet(told) ? [small("The GM writes something down behind the screen.")] : []),
  ];
  const buttons = [
    ...told.asked
      .slice(0, MOST_LINES - 1)
      .map(({ id, seat, dice }) => button(`${known.seatName(seat) ?? "Player"}: roll ${dice}`, "answer", id, true)),
    ...(mayWhisper ? [button("Any whisper for me?", "whispers")] : []),
  ];
  return messagesOf(blocks, rowsOf(buttons));
}

export function eventMessages(event: CampaignEvent, known: Known): Message[] {
  switch (event.type) {
    case "turn_committed":
      return turnMessages(event.transaction.entry, known);
    case "checkpoint_saved":
      return messagesOf([small(`Checkpoint saved: ${event.checkpoint.checkpoint_id}`)]);
    case "paused":
      return messagesOf([ours("**⏸ The scene is paused.** Anyone can `/resume` when the table is ready.")]);
    case "resumed":
      return messagesOf([strong("The scene resumes.")]);
  }
}

export interface Pending extends Pick<TurnState, "turn_id" | "status" | "waiting_for"> {
  who: string | undefined;
  declaration: string;
  /** Why it ended without a commit, as its own player may know. */
  why?: string;
}

export const pendingText = ({ why = "", ...state }: Pick<Pending, "status" | "waiting_for" | "why">): string =>
  state.status === "CANCELLED" ? standingText(state) : `${standingText(state)} ${cut(why, LINE_CHARS)}`.trim();

/** The one message that stands for a turn that has not committed. */
export function pendingMessages(pending: Pending): Message[] {
  const { turn_id, status, who, declaration } = pending;
  const buttons = [
    ...(status === "QUEUED" || status === "HELD" ? [button("Withdraw", "withdraw", turn_id)] : []),
    ...(status === "HELD"
      ? [
          button("GM: review", "review", turn_id),
          button("GM: rule", "rule", turn_id, true),
          button("GM: reject", "reject", turn_id),
        ]
      : []),
  ];
  const words = cut(declaration.replace(/\s+/g, " "), pending.why ? WAITING_CHARS / 2 : WAITING_CHARS);
  return messagesOf([speaker(who), quote(words), small(pendingText(pending))], rowsOf(buttons));
}
