import { endpoints } from "../../../lib/client/endpoints.ts";
import { latestTurns, promptFor } from "../../../lib/dm/context.ts";
import type { Services } from "../../../lib/server/services.ts";
import { getCampaign, noSuchCampaign } from "../../../lib/store/campaigns.ts";
import { peekAtCampaign } from "../../../lib/store/claim.ts";
import { inSnapshot } from "../../../lib/store/database.ts";
import { logBackFrom } from "../../../lib/store/log.ts";
import { recallFor } from "../../../lib/store/recall.ts";
import { requireSeat } from "../../../lib/store/seats.ts";
import { checkSize } from "../body.ts";
import type { Router } from "../router.ts";
import { requireHeld } from "../standing.ts";

export function contextRoutes(router: Router, { db: { queries }, limits }: Services): void {
  router.on(endpoints.getContext, async (call) => {
    const { campaignId } = call;
    const { turn_id, declaration = "", seat } = await call.body();
    checkSize("declaration", declaration, limits.declarationBytes);
    const turn = turn_id
      ? (await requireHeld(queries, campaignId, turn_id)).turn
      : { declaration, seat_character: seat && (await requireSeat(queries, campaignId, seat)).character };
    const recalled = await recallFor(queries, campaignId, "gm", [turn]);
    return inSnapshot(queries, async (tx) => {
      const { state } = (await peekAtCampaign(tx, campaignId)) ?? {};
      if (!state) throw noSuchCampaign();
      const { settings } = await getCampaign(tx, campaignId);
      const latest = await latestTurns(logBackFrom(tx, campaignId, state.tip.seq));
      const material = { ...recalled, latest, settings, turns: [turn], rows: state.everyRow() };
      return { state_head: state.tip.head, text: promptFor({ audience: "gm" }, material, limits.promptChars).text };
    });
  });
}
