import { setTimeout as sleep } from "node:timers/promises";
import { repeat } from "../../lib/flow/repeat.ts";
import type { Services } from "../../lib/server/services.ts";
import { dropWhatIsOld } from "../../lib/store/retention.ts";
import { channelCarrier } from "./channel.ts";
import { Courier } from "./courier.ts";
import { startPackageWorker } from "./packages.ts";
import { startRunWorker } from "./run-jobs.ts";
import { Runs } from "./runs.ts";
import { startTurnWorker } from "./turns.ts";
import { webhookCarrier } from "./webhooks.ts";

const TIDY_MS = 3_600_000;

/** The worker role. Any number can share the stores. */
export async function startWorker(services: Services): Promise<{ stop(graceMs: number): Promise<unknown> }> {
  const { db, settings, log } = services;
  const runs = new Runs(services);
  const courier = new Courier(services, { channel: channelCarrier(services), webhook: webhookCarrier(services) });
  const stopTurns = await startTurnWorker(services, runs, (campaignId) => courier.ring(campaignId));
  const stops = [
    () => courier.stop(),
    repeat(
      TIDY_MS,
      (stopping) => dropWhatIsOld(db.queries, settings.retention, stopping),
      (error) => log.warn({ err: error }, "could not drop old records"),
    ),
    await startPackageWorker(services),
    await startRunWorker(services, runs),
  ];
  return {
    /** Takes no more work. A model that is answering has been paid for, so it gets `graceMs` to finish. */
    async stop(graceMs) {
      log.info({ grace_ms: graceMs }, "the worker is stopping");
      const grace = sleep(graceMs, undefined, { ref: false });
      await Promise.all([stopTurns(grace), ...stops.map((stop) => stop())]);
      await Promise.race([runs.ended(), grace]);
      await runs.stop();
    },
  };
}
