import { isOnItsWay } from "../../../lib/campaign/outcome.ts";
import { quote, Refusal } from "../../../lib/campaign/refusal.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Services } from "../../../lib/server/services.ts";
import { listRuns } from "../../../lib/store/runs.ts";
import { isGm } from "../caller.ts";
import type { TurnDesk } from "../desk.ts";
import type { Playing } from "../playing.ts";
import type { Router } from "../router.ts";
import { isOwn, requireAttempt, standingOf, stateOf } from "../standing.ts";

const CANCELLED = {
  status: "CANCELLED",
  reason: {
    code: "turn_cancelled",
    detail: "This turn was withdrawn. To play it after all, send it with a new turn_id.",
  },
} as const;

export function turnRoutes(router: Router, { db: { queries } }: Services, desk: TurnDesk, playing: Playing): void {
  router.on(endpoints.playTurn, async (call) => playing.request(call, await call.body()));

  router.on(endpoints.getTurn, async (call) => {
    const { campaignId, caller } = call;
    const turnId = call.param("turn_id");
    const standing = await standingOf(
      queries,
      campaignId,
      turnId,
      await requireAttempt(queries, campaignId, turnId),
      caller,
    );
    const runs = isGm(caller) ? await listRuns(queries, campaignId, { turnId, limit: 1000 }) : [];
    return runs.length === 0
      ? standing
      : { ...standing, tokens: runs.reduce((sum, run) => sum + run.inputTokens + run.outputTokens, 0) };
  });

  router.on(endpoints.retryTurn, async (call) => {
    const { campaignId } = call;
    const turnId = call.param("turn_id");
    const attempt = await requireAttempt(queries, campaignId, turnId);
    if (attempt.status === "FAILED") return playing.play(call, attempt.turn);
    if (attempt.status === "COMMITTED" || !isOnItsWay(attempt))
      throw new Refusal("already_settled", `Turn ${quote(turnId)} is ${attempt.status}, so there is nothing to retry.`);
    if (attempt.waitingFor)
      throw new Refusal(
        "invalid_request",
        `Turn ${quote(turnId)} is not stuck. It waits for ${attempt.waitingFor === "round" ? "its round" : "the table to resume"}.`,
      );
    await call.requireRoom();
    await playing.ensureSeed(campaignId);
    const outcome = await (attempt.status === "HELD"
      ? desk.release(campaignId, attempt, {}, call.deadline())
      : desk.restart(campaignId, attempt, call.deadline()));
    return playing.answer(call, turnId, outcome?.status === "HELD" ? undefined : outcome);
  });

  router.on(endpoints.withdrawTurn, async (call) => {
    const { campaignId, caller } = call;
    const turnId = call.param("turn_id");
    let attempt = await requireAttempt(queries, campaignId, turnId);
    if (isOnItsWay(attempt)) {
      if (!isGm(caller) && !isOwn(attempt, caller))
        throw new Refusal("forbidden", "Only its own seat or the GM can withdraw a turn.");
      await desk.end({ campaignId, turnId, attempt: attempt.number, unlessStarted: !isGm(caller) }, CANCELLED);
      attempt = await requireAttempt(queries, campaignId, turnId);
    }
    if (attempt.status === "CANCELLED") return stateOf(turnId, attempt, caller);
    const why = isOnItsWay(attempt)
      ? "has begun, so only the GM can withdraw it"
      : `is ${attempt.status} already, so it cannot be withdrawn`;
    throw new Refusal("already_settled", `Turn ${quote(turnId)} ${why}.`);
  });
}
