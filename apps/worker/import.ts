import { createReadStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isBook, VERSIONS } from "../../lib/campaign/files.ts";
import { Keys } from "../../lib/campaign/keys.ts";
import { DEFAULT_SETTINGS } from "../../lib/campaign/settings.ts";
import { BEFORE_GENESIS } from "../../lib/campaign/state.ts";
import { campaignView } from "../../lib/client/views.ts";
import { adopt } from "../../lib/package/adopt.ts";
import { DEFAULT_PACKAGE_LIMITS } from "../../lib/package/members.ts";
import { CampaignPackage } from "../../lib/package/package.ts";
import { unzipPackage } from "../../lib/package/unzip.ts";
import type { Limits } from "../../lib/server/settings.ts";
import { readBlob } from "../../lib/store/blobs.ts";
import { getCampaign } from "../../lib/store/campaigns.ts";
import type { Queries } from "../../lib/store/database.ts";
import { foundCampaign, newKey } from "../../lib/store/founding.ts";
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
    const key = newKey();
    const { warnings, ...adopted } = await adopt(opened, new Keys(key).salt(BEFORE_GENESIS));
    const metadata = opened.metadata();
    const carried = [...(await opened.carriedFiles(scratch))];
    const logged = new Map(
      adopted.rows.flatMap((row) => (row.kind === "file" ? [[row.id, row.body.sha256] as const] : [])),
    );
    const founding = {
      ...adopted,
      // The campaign takes the job's id, which is new, so an import can never land on another campaign.
      id: jobId,
      groupId: task.groupId ?? null,
      key,
      title: task.title ?? opened.ours()?.title ?? metadata.campaign_id,
      settings: opened.ours()?.settings ?? DEFAULT_SETTINGS,
      metadata,
      manifestExtras: opened.manifestExtras(),
      checkpoints: opened.checkpoints(),
      seats: opened.seats(),
      files: carried
        .filter(([path]) => !isBook(path) && !path.startsWith(VERSIONS))
        .map(([path, { sha256 }]) => ({ path, sha256, loggedAs: logged.get(path) ?? null })),
      blobs: new Map(carried.map(([, { file, sha256 }]) => [sha256, () => createReadStream(file)])),
    };
    await finishJob(db, jobId, async (tx) => {
      await foundCampaign(tx, founding);
      return { result: { ...campaignView(await getCampaign(tx, jobId)), warnings } };
    });
  } finally {
    opened.close();
  }
}
