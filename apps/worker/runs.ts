import { Worker } from "bullmq";
import { repeat } from "../../lib/flow/repeat.ts";
import { RUN_QUEUE, type RunJob } from "../../lib/queue/queues.ts";
import { connectRedis } from "../../lib/queue/redis.ts";
import type { Services } from "../../lib/server/services.ts";
import { CANCELLED_BY_GM, endRun, failRun, pulseRuns, saveChildren, sweepRuns, takeRun } from "../../lib/store/runs.ts";
import { TeamsError } from "../../lib/teams/error.ts";
import { readRequest } from "../../lib/teams/request.ts";
import { type ChildRecord, type Outcome, RunId } from "../../lib/teams/run/outcome.ts";
import { planDigestOf, type RunOptions, runRequest } from "../../lib/teams/run/run.ts";

const PULSE_MS = 500;

interface Live {
  stop: AbortController;
  children: Map<string, ChildRecord>;
  unsaved: boolean;
  ended: Promise<unknown>;
}

/** This worker's Team Runs. Each has a row that shows its progress, and through which it can be cancelled. */
export class Runs {
  readonly #live = new Map<string, Live>();
  readonly #stopPulse: () => Promise<void>;

  constructor(private readonly services: Services) {
    this.#stopPulse = repeat(
      PULSE_MS,
      () => this.#pulse(),
      (error) => services.log.warn({ err: error }, "could not pulse runs"),
    );
  }

  /** Carries out a run whose row is there already. */
  carry(runId: RunId, signal: AbortSignal | undefined, run: (options: RunOptions) => Promise<Outcome>) {
    const { db, log, announce } = this.services;
    const live: Live = { stop: new AbortController(), children: new Map(), unsaved: false, ended: Promise.resolve() };
    const onRecord = (record: ChildRecord) => {
      live.children.set(`${record.stage} ${record.index}`, record);
      live.unsaved = true;
      // A cleanup that was pending at the end is still watched.
      if (!this.#live.has(runId))
        saveChildren(db.queries, runId, [...live.children.values()]).catch((error) =>
          log.warn({ err: error }, "could not save a late cleanup"),
        );
    };
    this.#live.set(runId, live);
    const carried = (async () => {
      try {
        const outcome = await run({
          runId,
          onRecord,
          signal: signal ? AbortSignal.any([signal, live.stop.signal]) : live.stop.signal,
        });
        const children = [...live.children.values()];
        live.unsaved = false;
        await endRun(db.queries, outcome, children);
        announce({ about: "job", jobId: runId });
        return { outcome, children };
      } finally {
        this.#live.delete(runId);
      }
    })();
    live.ended = carried.catch(() => {});
    return carried;
  }

  async stop(): Promise<void> {
    await this.#stopPulse();
    for (const { stop } of this.#live.values()) stop.abort("The worker is shutting down.");
    await Promise.all([...this.#live.values()].map(({ ended }) => ended));
  }

  async #pulse(): Promise<void> {
    const runs = [...this.#live];
    if (runs.length === 0) return;
    const { queries } = this.services.db;
    const wanted = await pulseRuns(
      queries,
      runs.map(([id]) => id),
    );
    for (const [id, live] of runs) {
      if (!wanted.has(id)) live.stop.abort(CANCELLED_BY_GM);
      if (!live.unsaved) continue;
      live.unsaved = false;
      await saveChildren(queries, id, [...live.children.values()], true);
    }
  }
}

/** Takes the runs that callers ask for. Gives a function that stops it. */
export async function startRunWorker(services: Services, runs: Runs): Promise<() => Promise<void>> {
  const { db, place, log, queues, teams } = services;

  async function take({ runId }: RunJob): Promise<void> {
    const run = await takeRun(db.queries, runId);
    if (!run) return;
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
  })
    .on("failed", (job, error) => log.error({ err: error, run: job?.id }, "a run broke off"))
    .on("error", (error) => log.debug({ err: error }, "run queue"));
  const sweep = async () => queues.enqueueRuns(await sweepRuns(db.queries));
  const stopSweeping = repeat(2000, sweep, (error) => log.debug({ err: error }, "could not sweep runs"));

  return async () => {
    await Promise.all([stopSweeping(), worker.close(true)]);
    connection.disconnect();
  };
}
