import { Refusal } from "../../../lib/campaign/refusal.ts";
import type { Settings } from "../../../lib/campaign/settings.ts";
import { seenSettings } from "../../../lib/campaign/view.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { clip } from "../../../lib/dm/context.ts";
import { draftIn, parseDocket } from "../../../lib/dm/docket.ts";
import { adjudicatorOf, strategyFault } from "../../../lib/dm/teams.ts";
import type { Services } from "../../../lib/server/services.ts";
import { openTurns, releaseDue, releaseRound, setPaused } from "../../../lib/store/aside.ts";
import { getCampaign, saveSettings } from "../../../lib/store/campaigns.ts";
import { rowsOfKinds } from "../../../lib/store/rows.ts";
import { requireSeat } from "../../../lib/store/seats.ts";
import { type Caller, isGm, viewerOf } from "../caller.ts";
import type { TurnDesk } from "../desk.ts";
import type { Router } from "../router.ts";
import { stateOf } from "../standing.ts";

const SHOWN_TURNS = 100;

export function tableRoutes(router: Router, { db: { queries }, groupTeams, announce }: Services, desk: TurnDesk): void {
  const shown = async (campaignId: string, caller: Caller, settings: Settings, version: number) => ({
    ...seenSettings(viewerOf(caller), settings),
    ruling: adjudicatorOf((await groupTeams.forCampaign(campaignId)).catalog, settings),
    version,
  });

  router.on(endpoints.getSettings, async ({ campaignId, caller }) => {
    const { settings, settingsVersion } = await getCampaign(queries, campaignId);
    return shown(campaignId, caller, settings, settingsVersion);
  });

  router.on(endpoints.changeSettings, async (call) => {
    const { campaignId, caller } = call;
    const { version, ...change } = await call.body();
    const { settings: before, settingsVersion } = await getCampaign(queries, campaignId);
    const settings = { ...before, ...change };
    const { catalog } = await groupTeams.forCampaign(campaignId);
    const fault = (change.adjudicator === "team" || change.strategy) && strategyFault(catalog, settings.strategy);
    if (fault) throw new Refusal("invalid_request", `The team could not rule: ${fault}.`);
    for (const seat of new Set([...(change.initiative ?? []), ...(change.absent ?? [])]))
      await requireSeat(queries, campaignId, seat);
    if (
      (version ?? settingsVersion) !== settingsVersion ||
      !(await saveSettings(queries, campaignId, settings, settingsVersion))
    ) {
      throw new Refusal(
        "stale_settings",
        "Somebody else has changed the settings since you read them. Read them again.",
      );
    }
    desk.enqueue(await releaseDue(queries, campaignId));
    return shown(campaignId, caller, settings, settingsVersion + 1);
  });

  router.on(endpoints.getQueue, async ({ campaignId, caller }) => {
    const { paused } = await getCampaign(queries, campaignId);
    const turns = (await openTurns(queries, campaignId, SHOWN_TURNS)).flatMap((attempt, index) => {
      const { turn, docket } = attempt;
      // What a GM sends has not met the leak check yet, its id included.
      if (!isGm(caller) && turn.entered_by !== "player") return [];
      const draft = isGm(caller) ? draftIn(parseDocket(docket)) : undefined;
      const state = stateOf(turn.turn_id, attempt, caller);
      return {
        ...state,
        place: state.status === "HELD" || state.waiting_for ? undefined : index + 1,
        seat: turn.seat ?? null,
        declaration: clip(turn.declaration, 4000),
        draft: draft && { narration: draft.narration, reasoning: draft.reasoning, rolls: draft.rolls },
      };
    });
    const requests = await rowsOfKinds(queries, campaignId, ["request"]);
    return {
      paused,
      turns,
      roll_requests: requests.flatMap((row) => (row.kind === "request" ? [{ id: row.id, ...row.body }] : [])),
    };
  });

  for (const [endpoint, paused] of [
    [endpoints.pause, true],
    [endpoints.resume, false],
  ] as const) {
    router.on(endpoint, async ({ campaignId }) => {
      desk.enqueue(await setPaused(queries, campaignId, paused));
      announce({ about: "events", campaignId });
      return { paused };
    });
  }

  router.on(endpoints.playRound, async ({ campaignId }) => {
    const released = await releaseRound(queries, campaignId, (await getCampaign(queries, campaignId)).settings);
    desk.enqueue(released);
    return { turn_ids: released.map(({ turnId }) => turnId) };
  });
}
