import { setTimeout as sleep } from "node:timers/promises";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { campaignView, checkpointView } from "../../../lib/client/views.ts";
import { STARTER } from "../../../lib/dm/starter/starter.ts";
import { dropLock } from "../../../lib/queue/locks.ts";
import type { Services } from "../../../lib/server/services.ts";
import { TRUST_MS } from "../../../lib/server/settings.ts";
import { recordAudit } from "../../../lib/store/audit.ts";
import { getCampaign, listCampaigns, moveCampaign, setArchived } from "../../../lib/store/campaigns.ts";
import { listCheckpoints, saveCheckpoint } from "../../../lib/store/checkpoints.ts";
import { eraseCampaign } from "../../../lib/store/erase.ts";
import { readManifest } from "../../../lib/store/manifest.ts";
import { checkSize } from "../body.ts";
import { isGm } from "../caller.ts";
import { openStarter, startCampaign } from "../founding.ts";
import type { Gate } from "../gate.ts";
import type { Router } from "../router.ts";

export function campaignRoutes(router: Router, services: Services, gate: Gate): void {
  const {
    db: { queries },
    limits,
    announce,
    queues,
    redis,
    place,
  } = services;
  router.on(endpoints.createCampaign, async (call) => {
    const { title = STARTER.title, genesis, adjudicator = null, starter, group } = await call.body();
    checkSize("genesis", genesis, limits.deltaBytes);
    const groupId = await gate.groupFor(call.caller, group);
    const delta = starter ? STARTER.genesis : (genesis ?? {});
    const id = await queries.transaction(async (tx) => {
      const campaignId = await startCampaign(tx, { title, delta, adjudicator, groupId });
      await recordAudit(tx, call.caller, "campaign_created", { campaignId, groupId });
      return campaignId;
    });
    if (starter) await openStarter(router.clientFor(call.caller), id);
    return campaignView(await getCampaign(queries, id));
  });

  router.on(endpoints.listCampaigns, async (call) => {
    const { limit, after, group } = call.query();
    // Or an export of a mistyped group would pass, with nothing in it.
    if (group) await gate.admitToGroup(call.caller, group);
    const found = await listCampaigns(queries, { only: call.caller.reach, group, after, limit: limit + 1 });
    const campaigns = found.slice(0, limit).map(campaignView);
    return { campaigns, next: found.length > limit ? (campaigns.at(-1)?.id ?? null) : null };
  });

  router.on(endpoints.getCampaign, async (call) => campaignView(await getCampaign(queries, call.campaignId)));

  /** By the time of the answer, no process goes by what it had cached. */
  const viewOnceKnown = (id: string) => sleep(TRUST_MS).then(async () => campaignView(await getCampaign(queries, id)));

  router.on(endpoints.moveCampaign, async (call) => {
    const groupId = await gate.groupFor(call.caller, (await call.body()).group ?? undefined);
    // An entry for each group, and neither names the other.
    await queries.transaction(async (tx) => {
      await call.audit("campaign_moved_out", {}, tx);
      await moveCampaign(tx, call.campaignId, groupId);
      await call.audit("campaign_moved_in", {}, tx);
    });
    return viewOnceKnown(call.campaignId);
  });

  for (const [endpoint, archived, action] of [
    [endpoints.archiveCampaign, true, "campaign_archived"],
    [endpoints.unarchiveCampaign, false, "campaign_unarchived"],
  ] as const) {
    router.on(endpoint, async (call) => {
      await queries.transaction(async (tx) => {
        if (await setArchived(tx, call.campaignId, archived)) await call.audit(action, {}, tx);
      });
      return viewOnceKnown(call.campaignId);
    });
  }

  router.on(endpoints.deleteCampaign, async (call) => {
    const { campaignId } = call;
    await call.audit("campaign_deleted");
    await eraseCampaign(queries, campaignId);
    // Every API process trusts its cache for this long. The second pass takes what such a request wrote meanwhile.
    await sleep(TRUST_MS);
    await eraseCampaign(queries, campaignId);
    // A keeper that loses its lock drops its state. If Redis is away, the lock lapses and the jobs find nothing.
    await Promise.allSettled([queues.dropTurns(campaignId), dropLock(redis, place.prefix, campaignId)]);
    announce({ about: "events", campaignId });
    return { id: campaignId, deleted: true as const };
  });

  router.on(endpoints.getManifest, async (call) => {
    const { manifest, extras } = await readManifest(queries, call.campaignId);
    // Nobody knows what an unknown field holds, so it is the GM's.
    return isGm(call.caller) ? { ...manifest, ...extras } : manifest;
  });

  router.on(endpoints.saveCheckpoint, async (call) => {
    const campaignId = call.campaignId;
    await call.requireRoom();
    const checkpoint = await saveCheckpoint(queries, campaignId);
    announce({ about: "events", campaignId });
    return { ...checkpointView(checkpoint), gameplay_head_advanced: false as const };
  });

  router.on(endpoints.listCheckpoints, async (call) => ({
    checkpoints: (await listCheckpoints(queries, call.campaignId)).map(checkpointView),
  }));
}
