import type { Services } from "../../lib/server/services.ts";
import { channelCarrier } from "./channel.ts";
import { Courier } from "./courier.ts";
import { startPackageWorker } from "./packages.ts";
import { startRunWorker } from "./run-jobs.ts";
import { Runs } from "./runs.ts";
import { startTurnWorker } from "./turns.ts";
import { webhookCarrier } from "./webhooks.ts";

/** The worker role. Any number can share the stores. */
export async function startWorker(services: Services): Promise<{ stop(): Promise<unknown> }> {
  const runs = new Runs(services);
  const courier = new Courier(services, { channel: channelCarrier(services), webhook: webhookCarrier(services) });
  const stops = [
    () => courier.stop(),
    await startTurnWorker(services, runs, (campaignId) => courier.ring(campaignId)),
    await startPackageWorker(services),
    await startRunWorker(services, runs),
  ];
  return {
    async stop() {
      await Promise.all(stops.map((stop) => stop()));
      await runs.stop();
    },
  };
}
