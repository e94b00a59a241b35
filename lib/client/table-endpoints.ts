/** Running the table: its settings, its line of turns, held turns, rounds and the pause. */
import * as z from "zod";
import { RollShape } from "../campaign/receipt.ts";
import { ADJUDICATORS, SettingsChange, SettingsShape } from "../campaign/settings.ts";
import { AnyJson, GivenDelta } from "../campaign/shapes.ts";
import { TurnRequest } from "../campaign/turn.ts";
import { CAMPAIGN, GM, PLAYERS, ROLES } from "./scope.ts";
import { ShownRow, TurnResult, TurnState } from "./shapes.ts";

const TURN = `${CAMPAIGN}/turns/{turn_id}` as const;

export const TableSettings = SettingsShape.extend({
  ruling: z.enum(ADJUDICATORS).describe("The adjudicator in effect."),
  version: z.number(),
});

const NewSettings = SettingsChange.extend({
  version: z.int().optional().describe("Refuse the change unless the settings are still at this version."),
});

export const Resolution = z.strictObject({
  delta: GivenDelta.optional().describe("The outcome. Without it, the draft's is approved."),
  narration: z.string().nullish().describe("Without it, the draft's is used if its delta is."),
  ruled_by: TurnRequest.shape.ruled_by,
});
export type Resolution = z.infer<typeof Resolution>;

export const Queue = z.object({
  paused: z.boolean(),
  turns: z.array(
    TurnState.extend({
      seat: z.string().nullable(),
      declaration: z.string().describe("Its first 4,000 characters."),
      draft: z
        .object({ narration: z.string().optional(), reasoning: z.string(), rolls: z.array(RollShape) })
        .optional(),
    }),
  ),
  roll_requests: z.array(
    z.object({ id: z.string(), seat: z.string(), dice: z.string(), difficulty: z.number().optional() }),
  ),
});

export const Preview = z.object({
  state_head: z.string(),
  delta: AnyJson,
  narration: z.string().optional(),
  changes: z.array(ShownRow.omit({ body: true }).extend({ sealed: z.boolean(), before: AnyJson, after: AnyJson })),
});

export const ContextRequest = z
  .strictObject({
    turn_id: TurnRequest.shape.turn_id.optional().describe("A held turn."),
    declaration: TurnRequest.shape.declaration.optional().describe("Instead of a held turn: what a player said."),
    seat: TurnRequest.shape.seat.describe("With a declaration: the seat whose words these are."),
  })
  .refine(
    ({ turn_id, declaration, seat }) => (turn_id ? !declaration && !seat : declaration),
    "give either a held turn's turn_id, or a declaration with its seat",
  );

const Context = z.object({
  state_head: z.string(),
  text: z.string().describe("It holds secrets, each marked SEALED."),
});

const Pause = z.object({ paused: z.boolean() });

export const tableEndpoints = {
  getSettings: {
    method: "GET",
    path: `${CAMPAIGN}/settings`,
    summary: "Read how the table plays",
    access: ROLES,
    answer: TableSettings,
  },
  changeSettings: {
    method: "PATCH",
    path: `${CAMPAIGN}/settings`,
    summary: "Change the adjudicator, the token cap, lines and veils, or rounds",
    access: GM,
    plays: true,
    body: NewSettings,
    answer: TableSettings,
  },
  getQueue: {
    method: "GET",
    path: `${CAMPAIGN}/queue`,
    summary: "See the turns that wait or are held, and open roll requests",
    access: ROLES,
    secrets: true,
    answer: Queue,
  },
  pause: {
    method: "POST",
    path: `${CAMPAIGN}/pause`,
    summary: "Pause the scene, anonymously",
    access: PLAYERS,
    plays: true,
    answer: Pause,
  },
  resume: {
    method: "POST",
    path: `${CAMPAIGN}/resume`,
    summary: "Resume the scene",
    access: PLAYERS,
    plays: true,
    answer: Pause,
  },
  playRound: {
    method: "POST",
    path: `${CAMPAIGN}/round`,
    summary: "Play the round with the declarations that have gathered",
    access: GM,
    plays: true,
    answer: z.object({ turn_ids: z.array(z.string()) }),
  },
  getContext: {
    method: "POST",
    path: `${CAMPAIGN}/context`,
    summary: "Read what the referee would be told about a held turn or a declaration",
    access: GM,
    secrets: true,
    body: ContextRequest,
    answer: Context,
  },
  previewTurn: {
    method: "POST",
    path: `${TURN}/preview`,
    summary: "See what a held turn's draft, or an outcome of your own, would change",
    access: GM,
    secrets: true,
    body: Resolution,
    answer: Preview,
  },
  resolveTurn: {
    method: "POST",
    path: `${TURN}/resolve`,
    summary: "Write a held turn's outcome, or approve or edit its draft",
    access: GM,
    plays: true,
    body: Resolution,
    answer: TurnResult,
    job: true,
  },
  draftTurn: {
    method: "POST",
    path: `${TURN}/draft`,
    summary: "Have the team draft a held turn, which is then held again",
    access: GM,
    plays: true,
    secrets: true,
    answer: TurnState,
  },
  retryTurn: {
    method: "POST",
    path: `${TURN}/retry`,
    summary: "Have a turn ruled on afresh: one that failed, is held, or is stuck in line",
    access: GM,
    plays: true,
    secrets: true,
    answer: TurnResult,
    job: true,
  },
  rejectTurn: {
    method: "POST",
    path: `${TURN}/reject`,
    summary: "Reject a held turn",
    access: GM,
    body: z.strictObject({ reason: z.string().max(2000).optional().describe("Its player reads this.") }),
    answer: TurnState,
  },
} as const;
