import { randomUUID } from "node:crypto";
import { genesis } from "../../../lib/campaign/decide.ts";
import { FIRST_FILES } from "../../../lib/campaign/files.ts";
import { hashText } from "../../../lib/campaign/hash.ts";
import { Keys } from "../../../lib/campaign/keys.ts";
import { newMetadata } from "../../../lib/campaign/record.ts";
import { DEFAULT_SETTINGS } from "../../../lib/campaign/settings.ts";
import { timestamp } from "../../../lib/campaign/transaction.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { campaignView, checkpointView } from "../../../lib/client/views.ts";
import type { Services } from "../../../lib/server/services.ts";
import { getCampaign, listCampaigns } from "../../../lib/store/campaigns.ts";
import { listCheckpoints, saveCheckpoint } from "../../../lib/store/checkpoints.ts";
import { foundCampaign, newKey } from "../../../lib/store/founding.ts";
import { readManifest } from "../../../lib/store/manifest.ts";
import { checkSize } from "../body.ts";
import { isGm } from "../gate.ts";
import type { Router } from "../router.ts";

export function campaignRoutes(router: Router, { db: { queries }, limits, announce }: Services): void {
  router.on(endpoints.createCampaign, async (call) => {
    const { title, genesis: delta, adjudicator = null } = await call.body();
    checkSize("genesis", delta, limits.deltaBytes);
    const id = randomUUID();
    const key = newKey();
    const { transaction, changes } = await genesis(
      { campaign_id: id, title },
      delta ?? {},
      new Keys(key),
      timestamp(new Date()),
    );
    const files = [...FIRST_FILES].map(([path, text]) => ({ path, text, sha256: hashText(text) }));
    return queries.transaction(async (tx) => {
      await foundCampaign(tx, {
        id,
        title,
        settings: { ...DEFAULT_SETTINGS, adjudicator },
        key,
        metadata: newMetadata(id, transaction),
        manifestExtras: {},
        base: { sealed_from: 0 },
        snapshot: [],
        log: [transaction],
        rows: changes.flatMap(({ after }) => after ?? []),
        checkpoints: [],
        seats: [],
        files: files.map(({ path, sha256 }) => ({ path, sha256, loggedAs: null })),
        blobs: new Map(files.map(({ sha256, text }) => [sha256, () => [Buffer.from(text)]])),
      });
      return campaignView(await getCampaign(tx, id));
    });
  });

  router.on(endpoints.listCampaigns, async (call) => {
    const { limit, after } = call.query();
    const found = await listCampaigns(queries, { only: call.caller.campaignId ?? undefined, after, limit: limit + 1 });
    const campaigns = found.slice(0, limit).map(campaignView);
    return { campaigns, next: found.length > limit ? (campaigns.at(-1)?.id ?? null) : null };
  });

  router.on(endpoints.getCampaign, async (call) => campaignView(await getCampaign(queries, call.campaignId)));

  router.on(endpoints.getManifest, async (call) => {
    const { manifest, extras } = await readManifest(queries, call.campaignId);
    // Nobody knows what an unknown field holds, so it is the GM's.
    return isGm(call.caller) ? { ...manifest, ...extras } : manifest;
  });

  router.on(endpoints.saveCheckpoint, async (call) => {
    const campaignId = call.campaignId;
    const checkpoint = await saveCheckpoint(queries, campaignId);
    announce({ about: "events", campaignId });
    return { ...checkpointView(checkpoint), gameplay_head_advanced: false as const };
  });

  router.on(endpoints.listCheckpoints, async (call) => ({
    checkpoints: (await listCheckpoints(queries, call.campaignId)).map(checkpointView),
  }));
}
