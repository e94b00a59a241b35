import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import * as z from "zod";

export const LOCK_MS = 3000;

// Ringing the holder inside the script leaves no gap: either the lock is ours, or its holder hears of the turn, even
// one that lets go a moment later.
const TAKE_OR_RING = `
  local holder = redis.call('GET', KEYS[1])
  if holder and holder ~= ARGV[1] then
    redis.call('PUBLISH', holder, ARGV[3])
    return 0
  end
  redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
  return 1`;

// An expiry of zero deletes the key, so this also releases.
const EXTEND = `
  local held = {}
  for i, key in ipairs(KEYS) do
    held[i] = redis.call('GET', key) == ARGV[1] and redis.call('PEXPIRE', key, ARGV[2]) or 0
  end
  return held`;

const Held = z.array(z.number());

const pulseKey = (prefix: string) => `${prefix}:pulse`;

const lockKey = (prefix: string, id: string) => `${prefix}:lock:${id}`;

/** Whoever holds it. */
export const dropLock = (redis: Redis, prefix: string, id: string): Promise<number> => redis.del(lockKey(prefix, id));

/** True if some worker has tended its locks lately. */
export const anyWorker = async (redis: Redis, prefix: string): Promise<boolean> =>
  (await redis.exists(pulseKey(prefix))) === 1;

/** One holder's locks, on campaigns or on a run. They keep work in order and state warm; it is the fence that makes a commit safe. */
export class Locks {
  /** This worker's name as a holder, and the channel on which it is rung with a campaign's id. */
  readonly bell: string;

  constructor(
    private readonly redis: Redis,
    private readonly prefix: string,
  ) {
    this.bell = `${prefix}:worker:${randomUUID()}`;
  }

  async takeOrRing(campaignId: string): Promise<boolean> {
    return (await this.redis.eval(TAKE_OR_RING, 1, this.#key(campaignId), this.bell, LOCK_MS, campaignId)) === 1;
  }

  /** Whoever holds it. */
  async seize(id: string): Promise<void> {
    await this.redis.set(this.#key(id), this.bell, "PX", LOCK_MS);
  }

  /** Gives the campaigns whose lock is no longer ours. */
  async renew(campaignIds: string[]): Promise<string[]> {
    const [held] = await Promise.all([
      this.#extend(campaignIds, LOCK_MS),
      this.redis.set(pulseKey(this.prefix), 1, "PX", LOCK_MS),
    ]);
    return campaignIds.filter((_, index) => held[index] !== 1);
  }

  async release(campaignIds: string[]): Promise<void> {
    await this.#extend(campaignIds, 0);
  }

  async #extend(campaignIds: string[], ms: number): Promise<number[]> {
    if (campaignIds.length === 0) return [];
    const keys = campaignIds.map((id) => this.#key(id));
    return Held.parse(await this.redis.eval(EXTEND, keys.length, ...keys, this.bell, ms));
  }

  #key(campaignId: string): string {
    return lockKey(this.prefix, campaignId);
  }
}
