import { createReadStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { campaignView } from "../../lib/client/views.ts";
import { PackageError } from "../../lib/package/error.ts";
import { DEFAULT_PACKAGE_LIMITS } from "../../lib/package/members.ts";
import { CampaignPackage } from "../../lib/package/package.ts";
import { unzipPackage } from "../../lib/package/unzip.ts";
import { validate } from "../../lib/package/validate.ts";
import type { Limits } from "../../lib/server/settings.ts";
import { readBlob } from "../../lib/store/blobs.ts";
import { getCampaign } from "../../lib/store/campaigns.ts";
import type { Queries } from "../../lib/store/database.ts";
import { foundCampaign } from "../../lib/store/founding.ts";
import { finishJob, type Task, UPLOAD } from "../../lib/store/jobs.ts";

export async function runImport(
  db: Queries,
  jobId: string,
  task: Task & { kind: "import" },
  scratch: string,
  limits: Limits,
) {
  const upload = join(scratch, "upload.zip");
  await writeFile(upload, readBlob(db, jobId, UPLOAD));
  const members = await unzipPackage(upload, scratch, {
    ...DEFAULT_PACKAGE_LIMITS,
    maxUnpackedBytes: limits.packageBytes,
  });
  const opened = new CampaignPackage(members);
  try {
    const { errors, warnings } = validate(opened);
    if (errors.length > 0) throw new PackageError(`The package is not valid: ${errors.join("; ")}`);
    const metadata = opened.metadata();
    const files = [...(await opened.carriedFiles(scratch))].map(
      ([path, { file, sha256 }]) => [path, { sha256, read: () => createReadStream(file) }] as const,
    );
    await finishJob(db, jobId, async (tx) => {
      // The campaign takes the job's id, which is new, so an import can never land on another campaign.
      await foundCampaign(tx, {
        id: jobId,
        title: task.title ?? opened.title() ?? metadata.campaign_id,
        adjudicator: null,
        metadata,
        manifestExtras: opened.manifestExtras(),
        log: opened.log(),
        rows: opened.rows(),
        checkpoints: opened.checkpoints(),
        files: new Map(files),
      });
      return { result: { ...campaignView(await getCampaign(tx, jobId)), warnings } };
    });
  } finally {
    opened.close();
  }
}
