import { createReadStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { stampOf } from "../../lib/campaign/projections.ts";
import { endpoints, pathTo } from "../../lib/client/endpoints.ts";
import type { Exported } from "../../lib/client/shapes.ts";
import { DATABASE } from "../../lib/package/layout.ts";
import { PackageWriter } from "../../lib/package/writer.ts";
import { readBlob, writeBlob } from "../../lib/store/blobs.ts";
import { fileDigests, getCampaign } from "../../lib/store/campaigns.ts";
import { listCheckpoints } from "../../lib/store/checkpoints.ts";
import { inSnapshot, type Queries } from "../../lib/store/database.ts";
import { ARTIFACT, finishJob, type Task } from "../../lib/store/jobs.ts";
import { wholeLog } from "../../lib/store/log.ts";
import { allRows } from "../../lib/store/rows.ts";

export async function runExport(db: Queries, jobId: string, task: Task & { kind: "export" }, scratch: string) {
  const { campaignId, audience } = task;
  const zipFile = join(scratch, "export.zip");
  const { tip, zip } = await inSnapshot(db, async (snapshot) => {
    const campaign = await getCampaign(snapshot, campaignId);
    const digests = await fileDigests(snapshot, campaignId);
    const databaseFile = join(scratch, DATABASE);
    // An import's unknown tables are kept as a database of their own, and the contract's are added to it.
    const carried = digests.get(DATABASE);
    if (carried) await writeFile(databaseFile, readBlob(snapshot, campaignId, carried));
    digests.delete(DATABASE);

    const writer = new PackageWriter(databaseFile);
    try {
      for await (const page of wholeLog(snapshot, campaignId)) writer.addTransactions(page);
      for await (const page of allRows(snapshot, campaignId)) writer.addRows(page);
      const checkpoints = await listCheckpoints(snapshot, campaignId);
      const read = (sha256: string) => Readable.from(readBlob(snapshot, campaignId, sha256));
      return { tip: campaign.tip, zip: await writer.finish({ ...campaign, checkpoints, digests }, read, zipFile) };
    } finally {
      writer.close();
    }
  });
  await finishJob(db, jobId, async (tx) => {
    await writeBlob(tx, jobId, ARTIFACT, createReadStream(zipFile));
    const result: Exported = {
      export_id: jobId,
      audience,
      ...stampOf(tip),
      artifact_sha256: zip.sha256,
      artifact_bytes: zip.size,
      download_url: pathTo(endpoints.downloadExport, { id: campaignId, export_id: jobId }),
    };
    return { result };
  });
}
