import type { Decision, Table } from "../../../lib/campaign/decide.ts";
import { field } from "../../../lib/campaign/json.ts";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import type { State } from "../../../lib/campaign/state.ts";
import type { Turn } from "../../../lib/campaign/turn.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Resolution } from "../../../lib/client/table-endpoints.ts";
import { draftIn, proposalFrom } from "../../../lib/dm/docket.ts";
import { checkResolution } from "../../../lib/dm/outside-ruling.ts";
import { type Proposal, rehearse } from "../../../lib/dm/rehearse.ts";
import { strategyFault } from "../../../lib/dm/teams.ts";
import type { Services } from "../../../lib/server/services.ts";
import { getCampaign, noSuchCampaign } from "../../../lib/store/campaigns.ts";
import { peekAtCampaign } from "../../../lib/store/claim.ts";
import { inSnapshot } from "../../../lib/store/database.ts";
import { historyOf } from "../../../lib/store/history.ts";
import { checkSize } from "../body.ts";
import type { TurnDesk } from "../desk.ts";
import type { Playing } from "../playing.ts";
import type { Router } from "../router.ts";
import { requireAttempt, requireHeld, stateOf } from "../standing.ts";

export function heldRoutes(
  router: Router,
  { db: { queries }, limits, groupTeams }: Services,
  desk: TurnDesk,
  playing: Playing,
): void {
  async function checked(campaignId: string, resolution: Resolution): Promise<Resolution> {
    checkSize("narration", resolution.narration, limits.declarationBytes);
    await playing.checkDelta(campaignId, resolution.delta);
    return resolution;
  }

  /** Decides a turn at the present head, and commits nothing. Its rolls are left out, or it would show the dice to come. */
  function tryOut(
    campaignId: string,
    turn: Turn,
    propose: (state: State) => Proposal,
    judge?: (table: Table, decisions: Decision[]) => Promise<void>,
  ) {
    return inSnapshot(queries, async (tx) => {
      const peeked = await peekAtCampaign(tx, campaignId);
      if (!peeked) throw noSuchCampaign();
      const proposal = propose(peeked.state);
      const table = { ...peeked, history: historyOf(tx, campaignId, new Set()) };
      const decisions = await rehearse(table, [turn], () => ({
        ...proposal,
        delta: { ...proposal.delta, rolls: undefined },
      }));
      await judge?.(table, decisions);
      return { head: peeked.state.tip.head, proposal, changes: decisions.flatMap(({ changes }) => changes) };
    });
  }

  router.on(endpoints.previewTurn, async (call) => {
    const { campaignId } = call;
    const resolution = await checked(campaignId, await call.body());
    const { turn, draft } = await requireHeld(queries, campaignId, call.param("turn_id"));
    const { head, proposal, changes } = await tryOut(
      campaignId,
      turn,
      (state) => proposalFrom(state, turn, resolution, draftIn({ draft })),
      (table, decisions) => checkResolution(table, turn, resolution, decisions, draftIn({ draft })),
    );
    return {
      state_head: head,
      delta: proposal.delta,
      narration: proposal.narration,
      changes: changes.map(({ kind, id, before, after }) => ({
        kind,
        id,
        sealed: (after ?? before)?.sealed ?? false,
        before: before?.body ?? null,
        after: after?.body ?? null,
      })),
    };
  });

  router.on(endpoints.resolveTurn, async (call) => {
    const { campaignId } = call;
    const resolution = await checked(campaignId, await call.body());
    const held = await requireHeld(queries, campaignId, call.param("turn_id"));
    await call.requireRoom();
    if (field(resolution.delta, "rolls")) await playing.ensureSeed(campaignId);
    return playing.answer(
      call,
      held.turn.turn_id,
      await desk.release(campaignId, held, { resolution, draft: held.draft }, call.deadline()),
    );
  });

  router.on(endpoints.draftTurn, async (call) => {
    const { campaignId, caller } = call;
    const held = await requireHeld(queries, campaignId, call.param("turn_id"));
    const { settings, paused } = await getCampaign(queries, campaignId);
    const { catalog } = await groupTeams.forCampaign(campaignId);
    const fault = paused ? "the scene is paused" : strategyFault(catalog, settings.strategy);
    if (fault) throw new Refusal("invalid_request", `The team cannot draft: ${fault}.`);
    await call.requireRoom();
    await playing.ensureSeed(campaignId);
    await desk.release(campaignId, held, { draft_wanted: true, draft: held.draft }, call.deadline());
    return stateOf(held.turn.turn_id, await requireAttempt(queries, campaignId, held.turn.turn_id), caller);
  });

  router.on(endpoints.rejectTurn, async (call) => {
    const { campaignId, caller } = call;
    const { reason } = await call.body();
    const turnId = call.param("turn_id");
    const { number, turn } = await requireHeld(queries, campaignId, turnId);
    // The player reads the reason, so it is visible text like any other.
    if (reason) await tryOut(campaignId, turn, () => ({ delta: {}, narration: reason }));
    const rejected = {
      code: "turn_rejected",
      detail: `The GM rejected this turn${reason ? `: ${reason}` : "."}`,
    } as const;
    await desk.end(
      { campaignId, turnId, attempt: number, unlessStarted: false },
      { status: "REJECTED", reason: rejected },
    );
    return stateOf(turnId, await requireAttempt(queries, campaignId, turnId), caller);
  });
}
