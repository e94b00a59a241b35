import { readDelta } from "../../../lib/campaign/delta.ts";
import { type Attempt, outcomeOf } from "../../../lib/campaign/outcome.ts";
import { quote, Refusal } from "../../../lib/campaign/refusal.ts";
import type { Reason } from "../../../lib/campaign/shapes.ts";
import type { Turn, TurnRequest } from "../../../lib/campaign/turn.ts";
import { endpoints, pathTo } from "../../../lib/client/endpoints.ts";
import type { TurnState } from "../../../lib/client/shapes.ts";
import { problemView } from "../../../lib/client/views.ts";
import type { Services } from "../../../lib/server/services.ts";
import type { Limits } from "../../../lib/server/settings.ts";
import { findAttempt } from "../../../lib/store/inbox.ts";
import { requireSeat } from "../../../lib/store/tokens.ts";
import { checkSize } from "../body.ts";
import type { TurnDesk } from "../desk.ts";
import { type Caller, isGm } from "../gate.ts";
import { accepted, problem } from "../responses.ts";
import type { Router } from "../router.ts";

const GM_FIELDS = ["delta", "narration", "seat", "phase_after", "campaign_time_after"] as const;

/** A refusal can quote the delta that it refuses, so only the turn's sender and the GM read its reason. */
const WITHHELD: Reason = { code: "not_committed", detail: "This turn was not committed. The GM can see why." };

function turnFrom(request: TurnRequest, caller: Caller, limits: Limits): Turn {
  const overreach = isGm(caller) ? undefined : GM_FIELDS.find((name) => (request[name] ?? null) !== null);
  if (overreach)
    throw new Refusal("forbidden", `Only the GM may send ${overreach}. Leave it out, and send the declaration.`);
  for (const name of ["declaration", "narration", "phase_after", "campaign_time_after", "expected_head"] as const) {
    checkSize(name, request[name], limits.declarationBytes);
  }
  checkSize("delta", request.delta, limits.deltaBytes);
  // A delta that could never commit is refused before it takes a place in line.
  readDelta(request.delta ?? {});
  if (caller.role === "gm" || caller.role === "operator") return { ...request, entered_by: caller.role };
  return { ...request, seat: caller.seat, entered_by: "player" };
}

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

export function turnRoutes(router: Router, { db: { queries }, limits }: Services, desk: TurnDesk): void {
  async function find(campaignId: string, turnId: string): Promise<Attempt> {
    const attempt = await findAttempt(queries, campaignId, turnId);
    if (!attempt) throw new Refusal("not_found", `This campaign has no turn ${quote(turnId)}.`);
    return attempt;
  }

  router.on(endpoints.playTurn, async (call) => {
    const campaignId = call.param("id");
    const request = await call.body();
    const turn = turnFrom(request, call.caller, limits);
    if (request.seat) await requireSeat(queries, campaignId, request.seat);
    const { outcome, replay, deltaIgnored } = await desk.play(campaignId, turn, call.deadline());
    const ignored = deltaIgnored || undefined;
    if (!outcome) {
      const location = pathTo(endpoints.getTurn, { id: campaignId, turn_id: turn.turn_id });
      return accepted({ status: "QUEUED", turn_id: turn.turn_id, delta_ignored: ignored }, location);
    }
    if (outcome.status !== "COMMITTED") return problem(outcome.reason);
    if (replay) return { ...outcome, status: "IDEMPOTENT_REPLAY" as const, mutated: false, delta_ignored: ignored };
    return { ...outcome, mutated: true, validation: "PASS" as const };
  });

  router.on(endpoints.getTurn, async (call) => {
    const turnId = call.param("turn_id");
    return stateOf(turnId, await find(call.param("id"), turnId), call.caller);
  });

  router.on(endpoints.withdrawTurn, async (call) => {
    const [campaignId, turnId, { caller }] = [call.param("id"), call.param("turn_id"), call];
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
