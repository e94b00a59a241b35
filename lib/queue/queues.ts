import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { batched } from "../flow/batch.ts";

export const TURN_QUEUE = "turns";
export const PACKAGE_QUEUE = "packages";
export const RUN_QUEUE = "runs";

/** A turn's job only says that the turn is in the inbox. The turn itself never leaves Postgres. */
export interface TurnJob {
  campaignId: string;
  seq: number;
}

/** `request` is the turn as the inbox holds it, if this is a new attempt. It goes no further than this process. */
export type Enqueued = TurnJob & { turnId: string; request?: string };

export interface PackageJob {
  jobId: string;
}

export interface RunJob {
  runId: string;
}

export interface Queues {
  enqueueTurn(turn: Enqueued): Promise<unknown>;
  /** Removes the jobs of a campaign that no worker has taken yet. */
  dropTurns(campaignId: string): Promise<unknown>;
  /** Tells a worker in this process of each turn at once, ahead of its job. */
  onTurnNearby(hear: (turn: Enqueued) => void): void;
  /** Does nothing for a job that is waiting or running already. */
  enqueuePackageJobs(jobIds: string[]): Promise<unknown>;
  enqueueRuns(runIds: string[]): Promise<unknown>;
  close(): Promise<unknown>;
}

export function openQueues(connection: Redis, prefix: string): Queues {
  const options = {
    connection,
    prefix,
    defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    streams: { events: { maxLen: 100 } },
  };
  // The connection reports its own errors.
  const turns = new Queue<TurnJob>(TURN_QUEUE, options).on("error", () => {});
  const packages = new Queue<PackageJob>(PACKAGE_QUEUE, options).on("error", () => {});
  const runs = new Queue<RunJob>(RUN_QUEUE, options).on("error", () => {});
  let nearby: ((turn: Enqueued) => void) | undefined;
  const addJob = batched((arrivals: Enqueued[]) =>
    turns.addBulk(
      arrivals.map(({ campaignId, turnId, seq }) => ({
        name: "turn",
        data: { campaignId, seq },
        // BullMQ ignores an id that it still has, so each attempt at a turn_id needs its own.
        opts: { jobId: `${campaignId}.${encodeURIComponent(turnId)}.${seq}` },
      })),
    ),
  );
  return {
    enqueueTurn(turn) {
      nearby?.(turn);
      return addJob(turn);
    },
    onTurnNearby(hear) {
      nearby = hear;
    },
    async dropTurns(campaignId) {
      const ids = (await turns.getRanges(["waiting"], 0, -1)).filter((id) => id.startsWith(`${campaignId}.`));
      return Promise.all(ids.map((id) => turns.remove(id)));
    },
    enqueuePackageJobs: (jobIds) =>
      packages.addBulk(jobIds.map((jobId) => ({ name: "package", data: { jobId }, opts: { jobId } }))),
    enqueueRuns: (runIds) =>
      runs.addBulk(runIds.map((runId) => ({ name: "run", data: { runId }, opts: { jobId: runId } }))),
    close: () => Promise.all([turns.close(), packages.close(), runs.close()]),
  };
}
