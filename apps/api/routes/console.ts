import { Registry } from "prom-client";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { anyWorker } from "../../../lib/queue/locks.ts";
import type { Services } from "../../../lib/server/services.ts";
import {
  failedDeliveries,
  failedTurns,
  type ListedTurn,
  longestLines,
  queueTotals,
  stuckTurns,
} from "../../../lib/store/overview.ts";
import type { Caller } from "../caller.ts";
import type { Router } from "../router.ts";
import type { Trace } from "../trace.ts";

export function consoleRoutes(router: Router, { db: { queries }, redis, place, metrics }: Services): void {
  /** Why a ruling failed can quote a secret. */
  async function withCauses({ caller, trace }: { caller: Caller; trace: Trace }, turns: ListedTurn[]) {
    for (const { campaign, reason } of turns)
      if (reason?.gm_detail) await router.secretReads.note(caller, campaign, trace.route);
    return turns.map(({ reason, ...turn }) => ({ ...turn, cause: reason?.gm_detail ?? reason?.detail ?? "" }));
  }

  router.on(
    endpoints.metrics,
    async () => new Response(await metrics.scrape(), { headers: { "content-type": Registry.PROMETHEUS_CONTENT_TYPE } }),
  );

  router.on(endpoints.getOverview, async (call) => ({
    worker: await anyWorker(redis, place.prefix),
    ...(await queueTotals(queries)),
    lines: await longestLines(queries),
    failed_turns: await withCauses(call, await failedTurns(queries)),
    failed_deliveries: await failedDeliveries(queries),
  }));

  router.on(endpoints.listStuckTurns, async (call) => {
    const { older_than, limit } = call.query();
    const found = await stuckTurns(queries, older_than, limit + 1);
    return { turns: await withCauses(call, found.slice(0, limit)), more: found.length > limit };
  });
}
