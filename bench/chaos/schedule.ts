/** The faults, and when each strikes. The seed fixes their order, their moments and their victims. */
import { setTimeout as sleep } from "node:timers/promises";
import { LOCK_MS } from "../../lib/queue/locks.ts";
import type { Clients } from "./clients.ts";
import type { Cluster } from "./cluster.ts";
import { type History, WORKER_DEATH } from "./history.ts";
import type { Outside } from "./outside.ts";
import type { StoreProxy } from "./proxy.ts";
import { pick, type Random, seeded } from "./random.ts";

interface Stage {
  cluster: Cluster;
  clients: Clients;
  outside: Outside;
  history: History;
}

/** Processes fail first in a round, so that a takeover can be timed before the stores begin to fail. */
const EARLY = { fromMs: 0, spreadMs: 500 };
const LATE = { fromMs: 7000, spreadMs: 2500 };
/** How long a half-open connection is counted as an outage. It never heals: the product has to leave it. */
const HALF_OPEN_MS = 4000;
const REST_MS = 1000;

async function lasting(ms: number, set: (on: boolean) => void): Promise<void> {
  set(true);
  await sleep(ms);
  set(false);
}

/** Every kind of fault once, overlapping. */
export async function playRound({ cluster, clients, outside, history }: Stage, seed: string): Promise<void> {
  const { apis, workers, postgres, redis } = cluster;
  const random = seeded(seed);
  const victim = pick(workers, random());
  const sleeper = pick(
    workers.filter((worker) => worker !== victim),
    random(),
  );

  async function strike(
    kind: string,
    when: typeof EARLY,
    act: (random: Random) => unknown,
    { outage = when === LATE, possible = (): boolean => true } = {},
  ): Promise<void> {
    const own = seeded(`${seed}/${kind}`);
    await sleep(when.fromMs + own() * when.spreadMs);
    // A fault that hits nothing must not be counted.
    for (const deadline = Date.now() + 60_000; !possible(); await sleep(50))
      if (Date.now() > deadline) throw new Error(`There was nothing to hit with "${kind}".`);
    const from = performance.now();
    await act(own);
    history.faults.push({ kind, outage, from, to: performance.now() });
  }
  const halfOpen = (name: string, proxy: StoreProxy) =>
    strike(
      `${name} half-open`,
      LATE,
      (own) => {
        let first = true;
        proxy.halfOpen(() => {
          const chosen = first || own() < 0.25;
          first = false;
          return chosen;
        });
        return sleep(HALF_OPEN_MS);
      },
      { possible: () => proxy.links() > 0 },
    );

  const struck = await Promise.allSettled([
    strike(WORKER_DEATH, EARLY, () => victim.signal("SIGKILL")),
    strike("API killed", EARLY, (own) => pick(apis, own()).signal("SIGKILL")),
    strike("worker frozen", EARLY, (own) =>
      lasting(LOCK_MS + 1200 + own() * 1000, (on) => sleeper.signal(on ? "SIGSTOP" : "SIGCONT")),
    ),
    strike("duplicate storm", EARLY, () => lasting(1000, (storm) => Object.assign(clients, { storm }))),
    strike("provider down", LATE, () => lasting(2000, (down) => Object.assign(outside.model, { down }))),
    // While both stores work, so that two workers can each believe that a campaign is theirs.
    strike("Redis flushed", { fromMs: LATE.fromMs - 500, spreadMs: 300 }, cluster.flushRedis, { outage: true }),
    strike("Redis restarted", LATE, (own) => (own() < 0.5 ? redis.kill() : redis.restart())),
    strike("Redis cut off", LATE, (own) => sleep(300 + own() * 700).then(redis.proxy.cutOff())),
    strike("Postgres killed", LATE, postgres.kill),
    strike("Postgres restarted", LATE, postgres.restart),
    halfOpen("Postgres", postgres.proxy),
    halfOpen("Redis", redis.proxy),
  ]);
  for (const outcome of struck) if (outcome.status === "rejected") throw outcome.reason;
  await cluster.up();
  await sleep(REST_MS);
}

/** Under load, a campaign's next turn makes up for a lost job. So the last turns lose theirs, with none behind them. */
export async function loseLastJobs({ cluster, clients }: Stage): Promise<void> {
  for (const worker of cluster.workers) worker.signal("SIGSTOP");
  await clients.lastTurns();
  // A job is added after the answer has gone.
  await sleep(500);
  await cluster.flushRedis();
  for (const worker of cluster.workers) worker.signal("SIGCONT");
}
