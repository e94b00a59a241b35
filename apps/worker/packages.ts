import { Worker } from "bullmq";
import { repeat } from "../../lib/flow/repeat.ts";
import { PACKAGE_QUEUE, type PackageJob } from "../../lib/queue/queues.ts";
import { connectRedis } from "../../lib/queue/redis.ts";
import type { Services } from "../../lib/server/services.ts";
import { unfinishedJobs } from "../../lib/store/jobs.ts";

/**
 * Takes imports, exports and verifications. They run in child processes: SQLite blocks its thread, and this one must
 * keep renewing locks. Gives a function that stops it.
 */
export async function startPackageWorker({ db, databaseUrl, queues, announce, place, log }: Services) {
  const connection = await connectRedis(place, log, { patient: true });
  const worker = new Worker<PackageJob>(PACKAGE_QUEUE, new URL("package-process.js", import.meta.url), {
    connection,
    prefix: place.prefix,
    concurrency: 2,
    lockDuration: 5000,
    stalledInterval: 2500,
    // Left to itself, V8 lets a long campaign's heap grow to several times what is in use.
    workerForkOptions: { env: { ...process.env, DATABASE_URL: databaseUrl }, execArgv: ["--heap-growing-percent=20"] },
  })
    .on("completed", ({ data }) => announce({ about: "job", jobId: data.jobId }))
    .on("failed", (job, error) => log.warn({ err: error, job: job?.id }, "a package job broke off"))
    .on("error", (error) => log.debug({ err: error }, "package queue"));

  const sweep = async () => queues.enqueuePackageJobs(await unfinishedJobs(db.queries));
  const stopSweeping = repeat(2000, sweep, (error) => log.debug({ err: error }, "could not sweep jobs"));

  return async () => {
    await stopSweeping();
    // A job that is cut off stores nothing, and the sweep starts it again.
    await worker.close(true);
    connection.disconnect();
  };
}
