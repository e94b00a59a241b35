/** This server as the Host of durable runs. A lease is a Redis lock and a fence in Postgres, as a campaign's is. */
import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { repeat } from "../flow/repeat.ts";
import { LOCK_MS, Locks } from "../queue/locks.ts";
import type { Queries } from "../store/database.ts";
import {
  checkpointStore,
  isFlushed,
  journalStore,
  leaseIsWanted,
  raiseFence,
  receiptStore,
  wantLease,
} from "../store/journals.ts";
import { type NewRun, openDurableRun } from "../store/runs.ts";
import type { Catalog } from "../teams/catalog/compiled.ts";
import { createRun } from "../teams/durable/control.ts";
import type { Pace } from "../teams/durable/milestones.ts";
import { type DurableHost, type LeaseStore, requireCapabilities } from "../teams/durable/ports.ts";
import type { Plan } from "../teams/plan.ts";
import type { Services } from "./services.ts";

const BOOT = randomUUID();
const ASK_EVERY_MS = 100;

function leaseStore({ db: { queries }, redis, place, teams }: Services, askUntil: number): LeaseStore {
  return {
    async acquire(runId, how) {
      const locks = new Locks(redis, place.prefix);
      while (how !== "seize" && !(await locks.takeOrRing(runId))) {
        if (how === "try" || Date.now() >= askUntil) return undefined;
        await wantLease(queries, runId);
        await sleep(ASK_EVERY_MS);
      }
      if (how === "seize") await locks.seize(runId);
      const unlock = () => locks.release([runId]).catch(() => {});
      const fence = await raiseFence(queries, runId, how !== "try");
      if (fence === undefined) return unlock().then(() => undefined);
      const lost = new AbortController();
      // While Redis is away the work goes on, since it is the fence that keeps it safe.
      const stopRenewing = repeat(
        LOCK_MS / 3,
        async () => (await locks.takeOrRing(runId)) || lost.abort(),
        () => {},
      );
      return {
        fence,
        owner: {
          hostInstanceId: hostname(),
          processBootId: BOOT,
          pluginGeneration: teams.catalog.generationId,
          anchorSessionId: runId,
          activationId: `activation-${fence}`,
        },
        lost: lost.signal,
        isWanted: () => leaseIsWanted(queries, runId),
        release: () => stopRenewing().then(unlock),
      };
    },
  };
}

/** What the stores can offer at this moment. `askUntil` is how long a controller waits for a lease. */
export async function durableHost(
  services: Services,
  askUntil = 0,
  db: Queries = services.db.queries,
): Promise<Partial<DurableHost>> {
  return {
    journals: (await isFlushed(db)) ? journalStore(db) : undefined,
    checkpoints: checkpointStore(db),
    leases: services.redis.status === "ready" ? leaseStore(services, askUntil) : undefined,
    receipts: receiptStore(db),
  };
}

/** The run's row and its first events go in together, or neither does. A run that is there already is left as it is. */
export function beginDurableRun(
  services: Services,
  catalog: Catalog,
  run: NewRun & { turnId?: string; turnSeq?: number },
  plan: Plan,
  asked: { pace?: Pace; stableLength?: number },
): Promise<void> {
  return services.db.queries.transaction(async (tx) => {
    const host = requireCapabilities(await durableHost(services, 0, tx));
    if (await openDurableRun(tx, run)) await createRun(catalog, plan, host, { runId: run.id, ...asked });
  });
}
