import * as z from "zod";
import { AUTHORS } from "./receipt.ts";
import { AnyJson, GivenDelta, Name } from "./shapes.ts";
import { GENESIS } from "./transaction.ts";

export const TurnId = z
  .string()
  .refine((id) => id !== "" && id.length <= 400 && [...id].length <= 200, "must be 1 to 200 characters")
  .refine((id) => ![GENESIS, ".", ".."].includes(id), 'must not be "GENESIS", "." or ".."');

/** A request to play one turn. */
export const TurnRequest = z.strictObject({
  turn_id: TurnId.describe("Your own name for the turn. Sending it again never plays it twice."),
  declaration: z
    .string()
    .refine((text) => text.trim() !== "", "must not be empty: say what the character does")
    .describe("What the player said, kept exactly."),
  delta: GivenDelta.optional().describe("GM only: what the turn changes."),
  narration: z.string().nullish().describe("GM only: the prose that the table reads."),
  seat: Name.nullish().describe("GM only: the seat whose words these are."),
  character: Name.nullish().describe("The character who acts. It must be the seat's own."),
  ruled_by: Name.max(200)
    .nullish()
    .describe("GM only: the model or program that wrote the delta, which binds it to an adjudicator's rules."),
  expected_head: Name.nullish().describe("Refuse the turn unless this is the head when its time comes."),
  phase_after: Name.nullish().describe("GM only: wins over the delta's phase."),
  campaign_time_after: AnyJson.optional().describe("GM only: wins over the delta's campaign_time."),
});
export type TurnRequest = z.infer<typeof TurnRequest>;

/** A request as the inbox holds it, with what the server knows of its sender. */
export const TurnShape = TurnRequest.extend({
  entered_by: z.enum(AUTHORS),
  /** The character that the seat was bound to when the turn was sent. */
  seat_character: Name.nullish(),
});
export type Turn = z.infer<typeof TurnShape> & {
  /** Its delta was written for the declaration by an adjudicator or the GM, not sent with it. */
  adjudicated?: boolean;
  /** Its `ruled_by` and its sources are a caller's words, not the server's. */
  ruled_elsewhere?: boolean;
  /** The turns that are ruled on with it, each with what its player said. */
  round?: { turn_id: string; said: string }[];
  /** All that the model which wrote its narration was told. */
  narrator_heard?: string;
};

export const TURN_STATUSES = [
  "QUEUED",
  "ADJUDICATING",
  "HELD",
  "COMMITTED",
  "REJECTED",
  "FAILED",
  "CANCELLED",
] as const;
export type TurnStatus = (typeof TURN_STATUSES)[number];
