import { RollRequest } from "../../../lib/campaign/delta.ts";
import { TurnRequest } from "../../../lib/campaign/turn.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { ADDS_ONCE, tool } from "./tool.ts";

export const playingTools = [
  tool({
    name: "declare",
    description:
      "Send what a player says or tries, in their exact words, to the campaign's adjudicator. COMMITTED comes with " +
      "the narration. HELD waits for the GM's ruling, and QUEUED or ADJUDICATING for the server: nothing has " +
      "happened yet, so look again later with get_turn.",
    uses: [endpoints.playTurn],
    input: TurnRequest.pick({ turn_id: true, declaration: true, seat: true }),
    annotations: ADDS_ONCE,
    run: (body, api, at) => api.submit(endpoints.playTurn, { ...at, body }),
  }),
  tool({
    name: "roll",
    description:
      "Have the server roll `dice`, such as `1d20 + 3 # Climb`. The roll is public and final, and needs a turn_id " +
      "of its own. For a check, fix the `difficulty` in this call, with `partial` as the lowest total for a mixed " +
      "result. To answer a request from get_queue, give only its id as `answers`. `faces` or `total` records dice " +
      "that a person really rolled, and the log marks them so.",
    uses: [endpoints.roll],
    input: RollRequest.omit({ depends_on: true })
      .partial({ dice: true })
      .extend({ turn_id: TurnRequest.shape.turn_id }),
    annotations: ADDS_ONCE,
    run: (body, api, at) => api.submit(endpoints.roll, { ...at, body }),
  }),
];
