import type { Services } from "../../lib/server/services.ts";
import { startPackageWorker } from "./packages.ts";
import { Runs, startRunWorker } from "./runs.ts";
import { startTurnWorker } from "./turns.ts";

/** The worker role. Any number can share the stores. */
export async function startWorker(services: Services): Promise<{ stop(): Promise<unknown> }> {
  const runs = new Runs(services);
  const stops = [
    await startTurnWorker(services, runs),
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
