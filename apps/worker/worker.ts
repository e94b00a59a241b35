import type { Services } from "../../lib/server/services.ts";
import { startPackageWorker } from "./packages.ts";
import { startTurnWorker } from "./turns.ts";

/** The worker role. Any number can share the stores. */
export async function startWorker(services: Services): Promise<{ stop(): Promise<unknown> }> {
  const stops = [await startTurnWorker(services), await startPackageWorker(services)];
  return { stop: () => Promise.all(stops.map((stop) => stop())) };
}
