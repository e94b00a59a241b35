import { endpoints } from "../../../lib/client/endpoints.ts";
import { campaignView } from "../../../lib/client/views.ts";
import { anyWorker } from "../../../lib/queue/locks.ts";
import type { Services } from "../../../lib/server/services.ts";
import { getCampaign } from "../../../lib/store/campaigns.ts";
import { addGroup, listGroups, moveCampaign } from "../../../lib/store/groups.ts";
import { failedDeliveries, failedTurns, longestLines, queueTotals } from "../../../lib/store/overview.ts";
import type { Router } from "../router.ts";

export function consoleRoutes(router: Router, { db: { queries }, redis, place }: Services): void {
  router.on(endpoints.getOverview, async () => ({
    worker: await anyWorker(redis, place.prefix),
    ...(await queueTotals(queries)),
    lines: await longestLines(queries),
    failed_turns: await failedTurns(queries),
    failed_deliveries: await failedDeliveries(queries),
  }));

  router.on(endpoints.listGroups, async () => ({ groups: await listGroups(queries) }));

  router.on(endpoints.createGroup, async (call) => {
    const { name } = await call.body();
    return { group_id: await addGroup(queries, name), name, campaigns: 0 };
  });

  router.on(endpoints.moveCampaign, async (call) => {
    await moveCampaign(queries, call.campaignId, (await call.body()).group);
    return campaignView(await getCampaign(queries, call.campaignId));
  });
}
