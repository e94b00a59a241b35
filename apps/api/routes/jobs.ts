import { randomUUID } from "node:crypto";
import { ReadableStream } from "node:stream/web";
import { isObject, type JsonObject } from "../../../lib/campaign/json.ts";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { endpoints, pathTo } from "../../../lib/client/endpoints.ts";
import { Exported } from "../../../lib/client/shapes.ts";
import type { Services } from "../../../lib/server/services.ts";
import { recordAudit } from "../../../lib/store/audit.ts";
import { deleteBlob, readBlob, writeBlob } from "../../../lib/store/blobs.ts";
import { type Campaign, getCampaign } from "../../../lib/store/campaigns.ts";
import { listCheckpoints } from "../../../lib/store/checkpoints.ts";
import type { Queries } from "../../../lib/store/database.ts";
import { getGroup } from "../../../lib/store/groups.ts";
import { findAttempt } from "../../../lib/store/inbox.ts";
import {
  ARTIFACT,
  checkRoomForImport,
  createJob,
  findJob,
  type Job,
  type Task,
  UPLOAD,
} from "../../../lib/store/jobs.ts";
import { seqOfHash } from "../../../lib/store/log.ts";
import { checkCampaignQuota, storageFull, storageLeft } from "../../../lib/store/quotas.ts";
import { hashSecret, newSecret } from "../../../lib/store/tokens.ts";
import { bodyWithin, type Incoming } from "../body.ts";
import { type Caller, groupOf, isGm, viewerOf } from "../caller.ts";
import { type Gate, isUuid } from "../gate.ts";
import { accepted, download, json, problem } from "../responses.ts";
import type { Router } from "../router.ts";
import type { Watches } from "../watch.ts";

async function mayRead({ task }: Job, caller: Caller, gate: Gate): Promise<boolean> {
  if (caller.role === "operator") return true;
  if (task.kind === "import") return caller.role === "owner" && task.groupId === groupOf(caller);
  if (!(await gate.find(caller, task.campaignId))) return false;
  return isGm(caller) || (task.kind !== "fork" && task.audience === "player");
}

function answer(jobId: string, ended: Job["ended"], status = 200, besides: JsonObject = {}): Response {
  if (!ended)
    return accepted({ status: "QUEUED", job_id: jobId, ...besides }, pathTo(endpoints.getJob, { job_id: jobId }));
  return "result" in ended
    ? json({ ...(isObject(ended.result) && ended.result), ...besides }, status)
    : problem(ended.reason);
}

export function jobRoutes(
  router: Router,
  { db: { queries }, queues, limits }: Services,
  gate: Gate,
  watches: Watches<true>,
): void {
  async function run(
    task: Task,
    deadline: number,
    jobId: string = randomUUID(),
    besides?: JsonObject,
  ): Promise<Response> {
    const watch = watches.open(jobId);
    try {
      await createJob(queries, jobId, task);
      // If this is lost, the sweep finds the job.
      queues.enqueuePackageJobs([jobId]).catch(() => {});
      const ended = await watches.until(watch, deadline, async () => (await findJob(queries, jobId))?.ended);
      return answer(jobId, ended, task.kind === "import" || task.kind === "fork" ? 201 : 200, besides);
    } finally {
      watch.end();
    }
  }

  async function find(jobId: string, caller: Caller): Promise<Job | undefined> {
    const job = isUuid(jobId) ? await findJob(queries, jobId) : undefined;
    return job && (await mayRead(job, caller, gate)) ? job : undefined;
  }

  /** What the group has no room for is refused before it is read. */
  async function upload(incoming: Incoming, groupId: string | undefined) {
    if (!groupId) return bodyWithin(incoming, limits.packageBytes);
    const group = await getGroup(queries, groupId);
    await checkCampaignQuota(queries, group, 1);
    await checkRoomForImport(queries, groupId);
    const left = await storageLeft(queries, group);
    return left < limits.packageBytes
      ? bodyWithin(incoming, left, () => storageFull(group))
      : bodyWithin(incoming, limits.packageBytes);
  }

  router.on(endpoints.importCampaign, async (call) => {
    const { title, group } = call.query();
    const groupId = (await gate.groupFor(call.caller, group)) ?? undefined;
    const jobId = randomUUID();
    const bytes = await upload(call.incoming, groupId);
    try {
      await writeBlob(queries, jobId, UPLOAD, bytes);
    } catch (error) {
      await deleteBlob(queries, jobId, UPLOAD);
      throw error;
    }
    // The campaign takes the job's id.
    await recordAudit(queries, call.caller, "import_started", { campaignId: jobId, groupId: groupId ?? null });
    return run({ kind: "import", title, groupId }, call.deadline(), jobId);
  });

  router.on(endpoints.exportCampaign, async (call) => {
    const audience = (await call.body()).audience ?? viewerOf(call.caller).audience;
    if (audience === "gm" && !isGm(call.caller))
      throw new Refusal("forbidden", 'Only the GM may export for the GM. Ask for "player".');
    const jobId = randomUUID();
    await call.audit("exported", { export_id: jobId, audience });
    return run({ kind: "export", campaignId: call.campaignId, audience }, call.deadline(), jobId);
  });

  router.on(endpoints.verifyCampaign, async (call) => {
    const expectHash = (await call.body()).expect_hash ?? undefined;
    return run(
      { kind: "verify", campaignId: call.campaignId, audience: viewerOf(call.caller).audience, expectHash },
      call.deadline(),
    );
  });

  router.on(endpoints.forkCampaign, async (call) => {
    const { campaignId } = call;
    const { title, ...at } = await call.body();
    const campaign = await getCampaign(queries, campaignId);
    const seq = await forkPoint(queries, campaign, at);
    if (campaign.groupId) await checkCampaignQuota(queries, await getGroup(queries, campaign.groupId), 1);
    const jobId = randomUUID();
    await call.audit("forked", { fork: jobId });
    // The secret is only ever in this answer, since a job's result is stored.
    const token = newSecret();
    const task = {
      kind: "fork",
      campaignId,
      seq,
      title: title ?? campaign.title,
      tokenHash: hashSecret(token),
    } as const;
    return run(task, call.deadline(), jobId, { token });
  });

  router.on(endpoints.getJob, async (call) => {
    const job = await find(call.param("job_id"), call.caller);
    if (!job) throw new Refusal("not_found", "There is no such job for this token. A finished job is kept for a day.");
    return answer(job.id, job.ended);
  });

  router.on(endpoints.downloadExport, async (call) => {
    const job = await find(call.param("export_id"), call.caller);
    const ours = job?.task.kind === "export" && job.task.campaignId === call.campaignId;
    if (!ours || !job.ended || !("result" in job.ended)) {
      throw new Refusal("not_found", "There is no such finished export. One is kept for a day; ask for another.");
    }
    const { artifact_bytes, state_head, audience } = Exported.parse(job.ended.result);
    await call.audit("export_downloaded", { export_id: job.id, audience });
    return download(ReadableStream.from(readBlob(queries, job.id, ARTIFACT)), "application/zip", {
      "content-length": `${artifact_bytes}`,
      "content-disposition": `attachment; filename="campaign-${state_head.slice(-12)}.zip"`,
    });
  });
}

async function forkPoint(
  db: Queries,
  { id, base }: Campaign,
  at: { checkpoint_id?: string | null; turn_id?: string | null },
): Promise<number> {
  const checkpoint = at.checkpoint_id
    ? (await listCheckpoints(db, id)).find((saved) => saved.checkpoint_id === at.checkpoint_id)
    : undefined;
  const attempt = at.turn_id ? await findAttempt(db, id, at.turn_id) : undefined;
  const seq = checkpoint
    ? await seqOfHash(db, id, checkpoint.transaction_hash)
    : attempt?.status === "COMMITTED"
      ? attempt.transaction.seq
      : undefined;
  if (seq === undefined)
    throw new Refusal("not_found", `This campaign has no such ${at.turn_id ? "committed turn" : "checkpoint"}.`);
  if (base.snapshot_seq === undefined || seq >= base.snapshot_seq) return seq;
  throw new Refusal(
    "invalid_request",
    `That is transaction ${seq}, from before the import, and another engine's turns cannot be replayed. Fork from transaction ${base.snapshot_seq} or later.`,
  );
}
