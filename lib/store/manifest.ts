import { createHash } from "node:crypto";
import type { JsonObject } from "../campaign/json.ts";
import { ListWriter } from "../campaign/projections.ts";
import { manifestOf } from "../campaign/record.ts";
import { getCampaign } from "./campaigns.ts";
import { listCheckpoints } from "./checkpoints.ts";
import { inSnapshot, type Queries } from "./database.ts";
import { fileDigests } from "./files.ts";
import { visibleStory } from "./rows.ts";

/** The contract's fields of the manifest, and apart from them the ones that an import brought along. */
export function readManifest(db: Queries, campaignId: string): Promise<{ manifest: JsonObject; extras: JsonObject }> {
  return inSnapshot(db, async (snapshot) => {
    const { metadata, tip, updatedAt, manifestExtras } = await getCampaign(snapshot, campaignId);
    // The resume hash covers the whole recap and the head, so it is worked out here and not on every turn.
    const resume = createHash("sha256");
    const recap = new ListWriter("recap", (text) => resume.update(text));
    for await (const page of visibleStory(snapshot, campaignId, "recap")) for (const row of page) recap.add(row);
    recap.end(tip);
    const [latest] = await listCheckpoints(snapshot, campaignId, 1);
    const manifest = manifestOf({
      metadata,
      stamp: tip,
      resumeHash: resume.digest("hex"),
      digests: await fileDigests(snapshot, campaignId),
      lastCheckpointId: latest?.checkpoint_id ?? null,
      updatedAt,
    });
    return { manifest, extras: manifestExtras };
  });
}
