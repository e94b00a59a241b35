/** The child process that runs package jobs. BullMQ calls the default export. */

import { setPriority } from "node:os";
import type { SandboxedJob } from "bullmq";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { reasonOf } from "../../lib/campaign/shapes.ts";
import { flushLog, makeLog } from "../../lib/flow/log.ts";
import { PackageError } from "../../lib/package/error.ts";
import { withScratch } from "../../lib/package/scratch.ts";
import type { PackageJob } from "../../lib/queue/queues.ts";
import { readSettings } from "../../lib/server/settings.ts";
import { isOutage, openDatabase } from "../../lib/store/database.ts";
import { finishJob, type Job, startJob } from "../../lib/store/jobs.ts";
import { runExport } from "./export.ts";
import { runFork } from "./fork.ts";
import { runImport } from "./import.ts";
import { runVerify } from "./verify.ts";

const MAX_STARTS = 3;
const FAULT = { code: "internal_error", detail: "The server could not finish this job, and stored nothing." } as const;

const settings = readSettings(process.env);
const log = makeLog(settings.logLevel);
if (!settings.databaseUrl) throw new Error("DATABASE_URL is not set");
const db = openDatabase(settings.databaseUrl).queries;

// Turns come first when the cores are busy.
setPriority(10);
process.on("disconnect", () => flushLog(log).then(() => process.exit()));

function run({ id, task }: Job): Promise<void> {
  if (task.kind === "verify") return runVerify(db, id, task);
  if (task.kind === "fork") return runFork(db, id, task);
  return withScratch((scratch) =>
    task.kind === "import" ? runImport(db, id, task, scratch, settings.limits) : runExport(db, id, task, scratch),
  );
}

export default async function runJob({ data: { jobId } }: SandboxedJob<PackageJob>): Promise<void> {
  try {
    const job = await startJob(db, jobId);
    if (job && job.starts > MAX_STARTS) throw new Error(`the job broke off ${MAX_STARTS} times`);
    if (job) await run(job);
  } catch (error) {
    const refusal = error instanceof PackageError ? new Refusal("package_invalid", error.message) : error;
    if (!(refusal instanceof Refusal)) {
      log.error({ err: error, job: jobId }, "a package job failed");
      // The sweep starts it again.
      if (isOutage(error)) return;
    }
    await finishJob(db, jobId, async () => ({ reason: refusal instanceof Refusal ? reasonOf(refusal) : FAULT }));
  }
}
