import * as z from "zod";
import { DeltaShape } from "../../../lib/campaign/delta.ts";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { GivenDelta } from "../../../lib/campaign/shapes.ts";
import { TurnId } from "../../../lib/campaign/turn.ts";
import type { Client } from "../../../lib/client/client.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { hasCode } from "../../../lib/client/errors.ts";
import { ContextRequest, type Resolution } from "../../../lib/client/table-endpoints.ts";
import { ADDS_ONCE, type At, READS, tool } from "./tool.ts";

/** Not a word like "assistant": it is checked for leaks, and a secret could be about one. */
const RULED_BY = "mcp";

/** What the model is shown of a delta. The rules refuse the rest from any adjudicator. */
export const AdjudicatorsDelta = DeltaShape.omit({ undo: true, correction: true, allow_leak: true, files: true });

/** The API resolves only a turn that is held, so a ruling that is sent twice gets what came of the first. */
async function resolve(api: Client, turn: At & { turn_id: string }, body: Resolution) {
  try {
    return await api.submit(endpoints.resolveTurn, { ...turn, body });
  } catch (error) {
    if (!hasCode(error, "already_settled")) throw error;
    const state = await api.call(endpoints.getTurn, turn);
    if (state.status !== "COMMITTED") throw error;
    return { ...state, status: "IDEMPOTENT_REPLAY", mutated: false };
  }
}

export const rulingTools = [
  tool({
    name: "get_context",
    description:
      "Read what you need before you rule: lines and veils, the primer, the story, sheets, balances, the records " +
      "and secrets that bear on the scene, and the latest turns. Give a HELD turn's turn_id, or else a declaration " +
      "and its seat. What is marked SEALED must not reach the players.",
    uses: [endpoints.getContext],
    input: ContextRequest,
    annotations: READS,
    run: async (body, api, at) => (await api.call(endpoints.getContext, { ...at, body })).text,
  }),
  tool({
    name: "submit_ruling",
    description:
      "Commit a turn's outcome, all or nothing. Give a HELD turn's turn_id; or, for words that a player gave you in " +
      "chat, a new turn_id with `declaration` and `seat`. Each change to a player character's items, accounts, " +
      "commitments or state of mind needs `chosen`, quoting the declaration, or `involuntary`, with the cause. A refusal changes " +
      "nothing: mend what it names, and send the same turn_id again. IDEMPOTENT_REPLAY means that the turn had " +
      "committed already, and this ruling was not used.",
    uses: [endpoints.resolveTurn, endpoints.playTurn, endpoints.getTurn],
    input: z.strictObject({
      turn_id: TurnId,
      declaration: ContextRequest.shape.declaration,
      seat: ContextRequest.shape.seat,
      delta: GivenDelta.describe("What changes. {} changes nothing."),
      narration: z.string().describe("What the table reads. It must not speak, decide or feel for a player character."),
    }),
    annotations: ADDS_ONCE,
    async run({ turn_id, declaration, seat, delta, narration }, api, at) {
      if (seat && !declaration)
        throw new Refusal("invalid_request", "seat: give the declaration too, or for a held turn leave both out.");
      const ruling = { delta: delta ?? {}, narration, ruled_by: RULED_BY };
      if (declaration) {
        const played = await api.submit(endpoints.playTurn, { ...at, body: { turn_id, declaration, seat, ...ruling } });
        // If it is held, these words were declared under this id before.
        if (played.status !== "HELD") return played;
      }
      return resolve(api, { ...at, turn_id }, ruling);
    },
  }),
  tool({
    name: "reject_turn",
    description:
      "End a HELD turn with no outcome, as when it crosses one of the table's lines. A failed try is a ruling.",
    uses: [endpoints.rejectTurn],
    input: endpoints.rejectTurn.body.extend({ turn_id: TurnId }),
    annotations: { ...ADDS_ONCE, destructiveHint: true },
    run: ({ turn_id, ...body }, api, at) => api.call(endpoints.rejectTurn, { ...at, turn_id, body }),
  }),
];
