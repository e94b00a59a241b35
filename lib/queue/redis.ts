import { Redis } from "ioredis";
import type { Log } from "../flow/log.ts";

/** A connection that owes an answer for this long is half-open, and is made anew. */
const SILENCE_MS = 5000;
/** A BullMQ worker's blocking read is rightly silent for 5 s. */
const BLOCKING_SILENCE_MS = 7000;
const PING_MS = 1000;

/** One Redis, and this installation's prefix for its keys and channels. */
export interface RedisPlace {
  url: string;
  prefix: string;
}

/**
 * A `patient` connection holds its commands until Redis is back, as a BullMQ worker needs. Any other fails them at
 * once, since Postgres can rebuild whatever was not said.
 */
export async function connectRedis({ url }: RedisPlace, log: Log, { patient = false } = {}): Promise<Redis> {
  const redis = new Redis(url, {
    lazyConnect: true,
    keepAlive: 5000,
    retryStrategy: (attempt) => Math.min(attempt * 100, 1000),
    socketTimeout: patient ? BLOCKING_SILENCE_MS : SILENCE_MS,
    ...(patient ? { maxRetriesPerRequest: null } : { maxRetriesPerRequest: 0, enableOfflineQueue: false }),
  });
  let lastError: Error | undefined;
  let ready = false;
  redis.on("error", (error) => {
    if (ready) log.warn({ err: error }, "lost Redis");
    ready = false;
    lastError = error;
  });
  redis.on("ready", () => {
    ready = true;
  });
  await redis.connect().catch((error) => {
    redis.disconnect();
    throw new Error(`Redis did not answer (${(lastError ?? error).message}). Check REDIS_URL.`);
  });
  return redis;
}

export async function subscribe(place: RedisPlace, log: Log, channel: string, hear: (message: string) => void) {
  const redis = await connectRedis(place, log, { patient: true });
  redis.on("message", (_, message) => hear(message));
  await redis.subscribe(channel);
  // A subscriber only listens, so it would never learn that its connection is dead.
  const pinging = setInterval(() => redis.status === "ready" && redis.ping().catch(() => {}), PING_MS);
  return () => {
    clearInterval(pinging);
    redis.disconnect();
  };
}
