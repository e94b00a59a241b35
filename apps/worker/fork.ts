import { Audit } from "../../lib/campaign/audit.ts";
import { STORY_SO_FAR, versionsIn, versionsInRows } from "../../lib/campaign/files.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { campaignView } from "../../lib/client/views.ts";
import { type Bytes, blobNames, readBlob } from "../../lib/store/blobs.ts";
import { getCampaign } from "../../lib/store/campaigns.ts";
import { listCheckpoints } from "../../lib/store/checkpoints.ts";
import type { Queries } from "../../lib/store/database.ts";
import { foundedFiles } from "../../lib/store/files.ts";
import { foundCampaign, newKey } from "../../lib/store/founding.ts";
import { finishJob, type Task } from "../../lib/store/jobs.ts";
import { listSeats } from "../../lib/store/seats.ts";
import { readAs } from "../../lib/store/seen.ts";
import { refreshStory, storyForFork } from "../../lib/store/story.ts";
import { storeToken } from "../../lib/store/tokens.ts";

/** A fork is the log up to a turn, and the rows that replaying it gives. That much of a log never changes. */
export async function runFork(db: Queries, jobId: string, task: Task & { kind: "fork" }): Promise<void> {
  const { campaignId, seq, title, tokenHash } = task;
  const { campaign, base, snapshot, log } = await readAs(db, campaignId, { audience: "gm" });
  async function* logSoFar() {
    for await (const { whole } of log()) {
      if (whole.seq > seq) return;
      yield whole;
    }
  }

  const audit = new Audit({ base, snapshot, trustSnapshot: true });
  const hashes = new Set<string>();
  const versions = versionsInRows(snapshot);
  for await (const transaction of logSoFar()) {
    audit.transaction(transaction);
    hashes.add(transaction.hash);
    versions.push(...versionsIn(transaction));
  }
  if (!audit.replayedToTip)
    throw new Refusal("internal_error", "The log does not replay, so it cannot be forked. Run verify to see why.");

  const { state } = audit.replay;
  const story = await storyForFork(db, campaignId, seq);
  const files = (await foundedFiles(db, campaignId)).map((file) =>
    file.path === STORY_SO_FAR ? { ...file, sha256: story.sha256 } : file,
  );
  const stored = await blobNames(db, campaignId);
  const digests = [...files, ...versions].map(({ sha256 }) => sha256).filter((sha256) => stored.has(sha256));
  const blobs = new Map<string, () => Bytes>(digests.map((sha256) => [sha256, () => readBlob(db, campaignId, sha256)]));
  blobs.set(story.sha256, () => [story.bytes]);
  const checkpoints = (await listCheckpoints(db, campaignId)).filter(({ transaction_hash }) =>
    hashes.has(transaction_hash),
  );
  const seats = (await listSeats(db, campaignId)).map((seat) => ({
    ...seat,
    character: state.get("record", seat.character ?? "")?.sealed === false ? seat.character : null,
  }));
  await finishJob(db, jobId, async (tx) => {
    await foundCampaign(tx, {
      ...campaign,
      id: jobId,
      title,
      key: newKey(),
      base: { ...base, sealed_from: Math.min(base.sealed_from, seq + 1) },
      snapshot,
      log: logSoFar(),
      rows: state.everyRow(),
      checkpoints,
      seats,
      files,
      blobs,
    });
    if (story.hasDigest) await refreshStory(tx, jobId);
    await storeToken(tx, jobId, { role: "gm", name: null, seat: null, hash: tokenHash });
    return { result: campaignView(await getCampaign(tx, jobId)) };
  });
}
