import { Worker } from "bullmq";
import { repeat } from "../../lib/flow/repeat.ts";
import { RUN_QUEUE, type RunJob } from "../../lib/queue/queues.ts";
import { connectRedis } from "../../lib/queue/redis.ts";
import { durableHost } from "../../lib/server/durable.ts";
import type { Services } from "../../lib/server/services.ts";
import { endRun, failRun, isStopped, runById, sweepRuns, takeRun, untendedRuns } from "../../lib/store/runs.ts";
import { control } from "../../lib/teams/durable/control.ts";
import { CONTINUATION_MS } from "../../lib/teams/durable/milestones.ts";
import { TeamsError } from "../../lib/teams/error.ts";
import { readRequest } from "../../lib/teams/request.ts";
import { RunId } from "../../lib/teams/run/outcome.ts";
import { planDigestOf, runRequest } from "../../lib/teams/run/run.ts";
import type { Runs } from "./runs.ts";

/** Takes the runs that callers ask for. Gives a function that stops it. */
export async function startRunWorker(services: Services, runs: Runs): Promise<() => Promise<void>> {
  const { db, place, log, queues, groupTeams } = services;

  async function takeDurable(runId: string): Promise<void> {
    const run = await runById(db.queries, runId);
    if (!run?.state || run.endedAt) return;
    if (run.orphaned) {
      const { catalog } = await groupTeams.forCampaign(run.campaignId);
      const outcome = await control(catalog, await durableHost(services), runId, {
        action: "cancel",
        reason: "Its turn was withdrawn or paused, or went on without it.",
      });
      if (outcome) await endRun(db.queries, outcome);
    } else if (isStopped(run) ? Date.now() - Number(run.journaledAt) > CONTINUATION_MS : run.turnSeq === null)
      await runs.advance(run);
  }

  async function take({ runId }: RunJob): Promise<void> {
    const run = await takeRun(db.queries, runId);
    // The lease and the sweep answer for a durable run, so its job ends here, and its id is free for the next.
    if (!run)
      return void takeDurable(runId).catch((error) => log.warn({ err: error, run: runId }, "left a run to the sweep"));
    const teams = await groupTeams.forCampaign(run.campaignId);
    try {
      const request = readRequest(teams.catalog, JSON.parse(run.request ?? "null"));
      if (planDigestOf(teams.catalog, request) !== run.planDigest)
        throw new TeamsError("PLAN_INVALID", "The plan is of another generation.");
      await runs.carry(RunId.parse(runId), undefined, (options) =>
        runRequest(teams.catalog, request, teams.host, options),
      );
    } catch (error) {
      if (!(error instanceof TeamsError)) throw error;
      await failRun(db.queries, run, `${error.message} Give the API and its workers the same config and providers.`);
    }
  }

  const connection = await connectRedis(place, log, { patient: true });
  const worker = new Worker<RunJob>(RUN_QUEUE, ({ data }) => take(data), {
    connection,
    prefix: place.prefix,
    concurrency: 256,
    lockDuration: 5000,
    stalledInterval: 2500,
  })
    .on("failed", (job, error) => log.error({ err: error, run: job?.id }, "a run broke off"))
    .on("error", (error) => log.debug({ err: error }, "run queue"));
  const sweep = async () => queues.enqueueRuns([...(await sweepRuns(db.queries)), ...(await untendedRuns(db.queries))]);
  const stopSweeping = repeat(1000, sweep, (error) => log.debug({ err: error }, "could not sweep runs"));

  return async () => {
    await Promise.all([stopSweeping(), worker.close(true)]);
    connection.disconnect();
  };
}
