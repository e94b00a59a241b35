import { randomUUID } from "node:crypto";
import { ReadableStream } from "node:stream/web";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { endpoints, pathTo } from "../../../lib/client/endpoints.ts";
import { Exported } from "../../../lib/client/shapes.ts";
import type { Services } from "../../../lib/server/services.ts";
import { deleteBlob, readBlob, writeBlob } from "../../../lib/store/blobs.ts";
import { ARTIFACT, createJob, findJob, type Job, type Task, UPLOAD } from "../../../lib/store/jobs.ts";
import { bodyWithin } from "../body.ts";
import { type Caller, isGm, isUuid } from "../gate.ts";
import { accepted, json, PRIVATE, problem } from "../responses.ts";
import type { Router } from "../router.ts";
import type { Watches } from "../watch.ts";

function mayRead({ task }: Job, caller: Caller): boolean {
  if (caller.role === "operator") return true;
  if (task.kind === "import" || task.campaignId !== caller.campaignId) return false;
  return isGm(caller) || task.kind === "verify";
}

function answer(jobId: string, ended: Job["ended"], status = 200): Response {
  if (!ended) return accepted({ status: "QUEUED", job_id: jobId }, pathTo(endpoints.getJob, { job_id: jobId }));
  return "result" in ended ? json(ended.result, status) : problem(ended.reason);
}

export function jobRoutes(router: Router, { db: { queries }, queues, limits }: Services, watches: Watches<true>): void {
  async function run(task: Task, deadline: number, jobId: string = randomUUID()): Promise<Response> {
    const watch = watches.open(jobId);
    try {
      await createJob(queries, jobId, task);
      // If this is lost, the sweep finds the job.
      queues.enqueuePackageJobs([jobId]).catch(() => {});
      const ended = await watches.until(watch, deadline, async () => (await findJob(queries, jobId))?.ended);
      return answer(jobId, ended, task.kind === "import" ? 201 : 200);
    } finally {
      watch.end();
    }
  }

  async function find(jobId: string, caller: Caller): Promise<Job | undefined> {
    const job = isUuid(jobId) ? await findJob(queries, jobId) : undefined;
    return job && mayRead(job, caller) ? job : undefined;
  }

  router.on(endpoints.importCampaign, async (call) => {
    const { title } = call.query();
    const jobId = randomUUID();
    try {
      await writeBlob(queries, jobId, UPLOAD, bodyWithin(call.c.env.incoming, limits.packageBytes));
    } catch (error) {
      await deleteBlob(queries, jobId, UPLOAD);
      throw error;
    }
    return run({ kind: "import", title }, call.deadline(), jobId);
  });

  router.on(endpoints.exportCampaign, async (call) => {
    const { audience } = await call.body();
    return run({ kind: "export", campaignId: call.param("id"), audience: audience ?? "gm" }, call.deadline());
  });

  router.on(endpoints.verifyCampaign, (call) => run({ kind: "verify", campaignId: call.param("id") }, call.deadline()));

  router.on(endpoints.getJob, async (call) => {
    const job = await find(call.param("job_id"), call.caller);
    if (!job) throw new Refusal("not_found", "There is no such job for this token. A finished job is kept for a day.");
    return answer(job.id, job.ended);
  });

  router.on(endpoints.downloadExport, async (call) => {
    const job = await find(call.param("export_id"), call.caller);
    const ours = job?.task.kind === "export" && job.task.campaignId === call.param("id");
    if (!ours || !job.ended || !("result" in job.ended)) {
      throw new Refusal("not_found", "There is no such finished export. One is kept for a day; ask for another.");
    }
    const { artifact_bytes, state_head } = Exported.parse(job.ended.result);
    const headers = {
      ...PRIVATE,
      "content-type": "application/zip",
      "content-length": `${artifact_bytes}`,
      "content-disposition": `attachment; filename="campaign-${state_head.slice(-12)}.zip"`,
    };
    return new Response(ReadableStream.from(readBlob(queries, job.id, ARTIFACT)), { headers });
  });
}
