import { type Attempt, outcomeOf } from "../../../lib/campaign/outcome.ts";
import { quote, Refusal } from "../../../lib/campaign/refusal.ts";
import type { Reason } from "../../../lib/campaign/shapes.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { TurnState } from "../../../lib/client/shapes.ts";
import { problemView } from "../../../lib/client/views.ts";
import type { Services } from "../../../lib/server/services.ts";
import { findAttempt } from "../../../lib/store/inbox.ts";
import type { TurnDesk } from "../desk.ts";
import { type Caller, isGm } from "../gate.ts";
import type { Playing } from "../playing.ts";
import type { Router } from "../router.ts";

/** A refusal can quote the delta that it refuses, so only the turn's sender and the GM read its reason. */
const WITHHELD: Reason = { code: "not_committed", detail: "This turn was not committed. The GM can see why." };

const isOwn = (attempt: Attempt, caller: Caller): boolean =>
  attempt.status !== "COMMITTED" && attempt.turn.entered_by === "player" && attempt.turn.seat === caller.seat;

function stateOf(turnId: string, attempt: Attempt, caller: Caller): TurnState {
  const outcome = outcomeOf(attempt);
  if (outcome?.status === "COMMITTED") return { ...outcome, mutated: true, validation: "PASS" };
  const mayKnow = isGm(caller) || isOwn(attempt, caller) || attempt.status === "CANCELLED";
  return {
    status: attempt.status,
    turn_id: turnId,
    problem: outcome && problemView(mayKnow ? outcome.reason : WITHHELD),
  };
}

export function turnRoutes(router: Router, { db: { queries } }: Services, desk: TurnDesk, playing: Playing): void {
  async function find(campaignId: string, turnId: string): Promise<Attempt> {
    const attempt = await findAttempt(queries, campaignId, turnId);
    if (!attempt) throw new Refusal("not_found", `This campaign has no turn ${quote(turnId)}.`);
    return attempt;
  }

  router.on(endpoints.playTurn, async (call) => playing.request(call, await call.body()));

  router.on(endpoints.getTurn, async (call) => {
    const turnId = call.param("turn_id");
    return stateOf(turnId, await find(call.campaignId, turnId), call.caller);
  });

  router.on(endpoints.withdrawTurn, async (call) => {
    const { campaignId, caller } = call;
    const turnId = call.param("turn_id");
    let attempt = await find(campaignId, turnId);
    if (attempt.status === "QUEUED") {
      if (!isGm(caller) && !isOwn(attempt, caller))
        throw new Refusal("forbidden", "Only its own seat or the GM can withdraw a turn.");
      await desk.withdraw(campaignId, turnId, attempt.seq);
      attempt = await find(campaignId, turnId);
    }
    if (attempt.status === "CANCELLED") return stateOf(turnId, attempt, caller);
    throw new Refusal(
      "already_settled",
      `Turn ${quote(turnId)} is ${attempt.status} already, so it cannot be withdrawn.`,
    );
  });
}
