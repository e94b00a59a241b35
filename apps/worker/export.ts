import { createReadStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import {
  FIRST_FILES,
  STORY_SO_FAR,
  VERSIONS,
  type Version,
  versionsIn,
  versionsInRows,
} from "../../lib/campaign/files.ts";
import { hashText } from "../../lib/campaign/hash.ts";
import { stampOf } from "../../lib/campaign/projections.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { type Audience, seenSettings } from "../../lib/campaign/view.ts";
import { endpoints, pathTo } from "../../lib/client/endpoints.ts";
import type { Exported } from "../../lib/client/shapes.ts";
import { DATABASE } from "../../lib/package/layout.ts";
import { PackageWriter } from "../../lib/package/writer.ts";
import { blobNames, readBlob, writeBlob } from "../../lib/store/blobs.ts";
import { listCheckpoints } from "../../lib/store/checkpoints.ts";
import { inSnapshot, type Queries } from "../../lib/store/database.ts";
import { fileDigests } from "../../lib/store/files.ts";
import { ARTIFACT, dropSurplusExports, finishJob, type Task } from "../../lib/store/jobs.ts";
import { rowsOfKinds } from "../../lib/store/rows.ts";
import { listSeats } from "../../lib/store/seats.ts";
import { readAs } from "../../lib/store/seen.ts";
import { storyForTable } from "../../lib/store/story.ts";

const STAND_INS = new Map([...FIRST_FILES.values()].map((text) => [hashText(text), text]));

export async function runExport(db: Queries, jobId: string, task: Task & { kind: "export" }, scratch: string) {
  const { campaignId, audience } = task;
  const zipFile = join(scratch, "export.zip");
  const { tip, zip, warnings } = await inSnapshot(db, (tx) =>
    writePackage(tx, campaignId, audience, join(scratch, DATABASE), zipFile),
  );
  await finishJob(db, jobId, async (tx) => {
    await dropSurplusExports(tx, task);
    await writeBlob(tx, jobId, ARTIFACT, createReadStream(zipFile));
    const result: Exported = {
      export_id: jobId,
      audience,
      warnings,
      ...stampOf(tip),
      artifact_sha256: zip.sha256,
      artifact_bytes: zip.size,
      download_url: pathTo(endpoints.downloadExport, { id: campaignId, export_id: jobId }),
    };
    return { result };
  });
}

/** A player's package is written into an empty database from the player's view, so nothing has to be scrubbed from it. */
async function writePackage(
  tx: Queries,
  campaignId: string,
  audience: Audience,
  databaseFile: string,
  zipFile: string,
) {
  const { campaign, base, snapshot, log, rows } = await readAs(tx, campaignId, { audience });
  const forGm = audience === "gm";
  const everyFile = await fileDigests(tx, campaignId);
  const { digests, warnings } = forGm
    ? { digests: everyFile, warnings: [] }
    : await playerFiles(tx, campaignId, everyFile);
  // An import's unknown tables are kept as a database of their own, and the contract's are added to it.
  const carried = digests.get(DATABASE);
  if (carried) await writeFile(databaseFile, readBlob(tx, campaignId, carried));
  digests.delete(DATABASE);

  const writer = new PackageWriter(databaseFile);
  try {
    const versions = versionsInRows(snapshot);
    for await (const { whole, seen } of log()) {
      if (!seen) throw withheld(whole.seq);
      writer.addTransaction(seen);
      if (seen.seq > (base.snapshot_seq ?? -1)) versions.push(...versionsIn(seen));
    }
    for await (const page of rows()) for (const row of page) writer.addRow(row);
    addEarlierVersions(digests, versions, await blobNames(tx, campaignId));
    const contents = {
      ...campaign,
      settings: seenSettings({ audience }, campaign.settings),
      base,
      snapshot,
      digests,
      checkpoints: await listCheckpoints(tx, campaignId),
      manifestExtras: forGm ? campaign.manifestExtras : {},
      seats: forGm ? await listSeats(tx, campaignId) : [],
    };
    const read = (sha256: string) => {
      const standIn = STAND_INS.get(sha256);
      return Readable.from(standIn ? [Buffer.from(standIn)] : readBlob(tx, campaignId, sha256));
    };
    return { tip: campaign.tip, warnings, zip: await writer.finish(contents, read, zipFile) };
  } finally {
    writer.close();
  }
}

const withheld = (seq: number) =>
  new Refusal(
    "sealed_leak",
    `A player's package cannot be made: another engine wrote a secret into transaction ${seq}, and the chain would not verify without it. It can be made once the GM reveals that secret.`,
  );

function addEarlierVersions(digests: Map<string, string>, versions: Version[], stored: Set<string>): void {
  const current = new Set(digests.values());
  for (const { sha256 } of versions)
    if (!current.has(sha256) && stored.has(sha256)) digests.set(VERSIONS + sha256, sha256);
}

/** The list of what may go in: stand-ins, the Story So Far if it holds no secret, and what the GM has made public. */
async function playerFiles(tx: Queries, campaignId: string, everyFile: Map<string, string>) {
  const digests = new Map([...FIRST_FILES].map(([path, text]) => [path, hashText(text)]));
  for (const row of await rowsOfKinds(tx, campaignId, ["file"])) {
    if (row.kind === "file" && !row.sealed && row.body.sha256 === everyFile.get(row.id))
      digests.set(row.id, row.body.sha256);
  }
  const story = everyFile.get(STORY_SO_FAR);
  if (!story) return { digests, warnings: [] };
  if ((await storyForTable(tx, campaignId)) === undefined)
    return { digests, warnings: ["The Story So Far is left blank, because it repeats a secret."] };
  return { digests: digests.set(STORY_SO_FAR, story), warnings: [] };
}
