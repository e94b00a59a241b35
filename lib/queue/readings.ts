/** Where each process leaves its metrics, so that a scrape of any API process has them all. */
import type { Redis } from "ioredis";

export const READING_MS = 5000;
const STALE_MS = 3 * READING_MS;

// By Redis's clock, since the processes' own may differ. It also clears away what dead processes left.
const LEAVE = `
  local now = redis.call('TIME')[1] * 1000
  redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
  redis.call('ZADD', KEYS[2], now, ARGV[1])
  for _, gone in ipairs(redis.call('ZRANGEBYSCORE', KEYS[2], '-inf', now - ARGV[3])) do
    redis.call('HDEL', KEYS[1], gone)
    redis.call('ZREM', KEYS[2], gone)
  end
  redis.call('PEXPIRE', KEYS[1], ARGV[3])
  redis.call('PEXPIRE', KEYS[2], ARGV[3])`;

const readingsKey = (prefix: string) => `${prefix}:readings`;

export const leaveReading = (redis: Redis, prefix: string, process: string, reading: string): Promise<unknown> =>
  redis.eval(LEAVE, 2, readingsKey(prefix), `${readingsKey(prefix)}:times`, process, reading, STALE_MS);

/** By process. */
export const allReadings = (redis: Redis, prefix: string): Promise<Record<string, string>> =>
  redis.hgetall(readingsKey(prefix));
