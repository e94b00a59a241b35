import { Worker } from "bullmq";
import { batched } from "../../lib/flow/batch.ts";
import { repeat } from "../../lib/flow/repeat.ts";
import { LOCK_MS, Locks } from "../../lib/queue/locks.ts";
import { TURN_QUEUE, type TurnJob } from "../../lib/queue/queues.ts";
import { connectRedis, subscribe } from "../../lib/queue/redis.ts";
import type { Services } from "../../lib/server/services.ts";
import { campaignsGathering, releaseDue } from "../../lib/store/aside.ts";
import { commitChains } from "../../lib/store/commit.ts";
import { isOutage } from "../../lib/store/database.ts";
import { campaignsLeftWaiting, newlyWaiting, type WaitingTurn, waitingTurns } from "../../lib/store/inbox.ts";
import { refreshStory } from "../../lib/store/story.ts";
import { Adjudication } from "./adjudication.ts";
import { Keeper, type Workshop } from "./keeper.ts";
import type { Runs } from "./runs.ts";
import { Sittings } from "./sittings.ts";

const SWEEP_MS = 1000;
/** How long a quiet campaign's lock and state are kept. */
const WARM_MS = 10_000;
const MAX_KNOWN_PHRASES = 100_000;

/** Takes turn jobs, and keeps a Keeper for each campaign that has had one lately. Gives a function that stops it. */
export async function startTurnWorker(
  services: Services,
  runs: Runs,
  afterCommit: Workshop["afterCommit"],
): Promise<(grace: Promise<unknown>) => Promise<void>> {
  const { db, log, place, metrics } = services;
  const locks = new Locks(services.redis, place.prefix);
  const knownPublic = new Set<string>();
  const sittings = new Sittings(services, runs);
  const staleStories = new Set<string>();
  // The last campaign to be rung, and when another last was.
  const rung = { last: "", lastAt: 0, otherAt: 0 };
  const shop: Workshop = {
    services,
    adjudication: new Adjudication(services, sittings),
    afterRuling: (campaignId) => staleStories.add(campaignId),
    afterCommit,
    hasCompany: (campaignId) => Date.now() - (campaignId === rung.last ? rung.otherAt : rung.lastAt) < 1000,
    locks,
    readLine: batched((asks) => waitingTurns(db, asks)),
    commit: batched((chains) => commitChains(db, chains).finally(metrics.commits.startTimer())),
    knownPublic: (campaignId) => ({
      has: (key) => knownPublic.has(campaignId + key),
      add(key) {
        if (knownPublic.size === MAX_KNOWN_PHRASES) knownPublic.clear();
        knownPublic.add(campaignId + key);
      },
    }),
  };
  const keepers = new Map<string, Keeper>();
  let stopping = false;

  function ring(campaignId: string, seq?: number, turn?: WaitingTurn): void {
    if (stopping) return;
    if (campaignId !== rung.last) [rung.last, rung.otherAt] = [campaignId, rung.lastAt];
    rung.lastAt = Date.now();
    const keeper = keepers.get(campaignId) ?? new Keeper(campaignId, shop);
    keepers.set(campaignId, keeper);
    keeper.ring(seq, turn);
  }

  async function tendLocks(): Promise<void> {
    // One that is stopping hands each campaign on as soon as it can, while a slow ruling holds up only its own.
    const idleSince = stopping ? Infinity : Date.now() - WARM_MS;
    const idle = [...keepers.values()].filter((keeper) => !keeper.working && keeper.lastWorkedAt < idleSince);
    for (const { campaignId } of idle) keepers.delete(campaignId);
    await locks.release(idle.map(({ campaignId }) => campaignId));
    const held = [...keepers.values()].filter((keeper) => keeper.holdsLock || keeper.working);
    for (const lost of await locks.renew(held.map(({ campaignId }) => campaignId))) keepers.get(lost)?.forgetClaim();
  }

  async function sweep(): Promise<void> {
    for (const campaignId of await campaignsLeftWaiting(db.queries)) ring(campaignId);
    for (const campaignId of await campaignsGathering(db.queries))
      if ((await releaseDue(db.queries, campaignId)).length > 0) ring(campaignId);
  }

  const warnOfStory = (error: unknown) => log.warn({ err: error }, "could not bring a Story So Far up to date");
  // A story waits out one whole pause between passes, by when the turn that made it stale has committed.
  let due: string[] = [];
  async function retell(): Promise<void> {
    const now = due;
    due = [...staleStories];
    staleStories.clear();
    for (const campaignId of now) {
      if (stopping) return;
      await refreshStory(db.queries, campaignId).catch((error) => {
        if (isOutage(error)) staleStories.add(campaignId);
        warnOfStory(error);
      });
    }
  }

  services.queues.onTurnNearby(({ campaignId, seq, turnId, request }) =>
    ring(campaignId, seq, request ? newlyWaiting(seq, turnId, request) : undefined),
  );
  const stopHearing = await subscribe(place, log, locks.bell, ring);
  const connection = await connectRedis(place, log, { patient: true });
  // The job is done once the campaign's keeper knows of the turn. From there on the inbox and the sweep answer for it.
  const worker = new Worker<TurnJob>(TURN_QUEUE, async ({ data }) => ring(data.campaignId, data.seq), {
    connection,
    prefix: place.prefix,
    concurrency: 32,
  }).on("error", (error) => log.debug({ err: error }, "turn queue"));
  const stopTending = repeat(LOCK_MS / 3, tendLocks, (error) => log.debug({ err: error }, "could not renew locks"));
  const stopSweeping = repeat(SWEEP_MS, sweep, (error) => log.warn({ err: error }, "could not sweep"));
  const stopRetelling = repeat(SWEEP_MS, retell, warnOfStory);

  return async (grace) => {
    stopping = true;
    stopHearing();
    const finished = Promise.all([...keepers.values()].map((keeper) => keeper.stop()));
    await Promise.all([
      worker.close(true),
      stopSweeping(),
      stopRetelling(),
      finished,
      Promise.race([finished, grace]).then(() => sittings.close()),
    ]);
    await stopTending();
    await locks.release([...keepers.keys()]).catch(() => {});
    connection.disconnect();
  };
}
