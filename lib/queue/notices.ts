/** News of what has been committed. It is only a hint: whoever misses it finds the same in Postgres. */
import type { Redis } from "ioredis";
import type { Outcome } from "../campaign/outcome.ts";
import { batched } from "../flow/batch.ts";
import type { Log } from "../flow/log.ts";
import { type RedisPlace, subscribe } from "./redis.ts";

export type Notice =
  | { about: "turn"; campaignId: string; turnKey: string; attempt: number; outcome: Outcome }
  | { about: "narration"; campaignId: string; turnId: string; text: string | undefined }
  | { about: "events"; campaignId: string }
  | { about: "job"; jobId: string };

const channelOf = (prefix: string) => `${prefix}:notices`;

export function announcer(redis: Redis, prefix: string): (notice: Notice) => Promise<unknown> {
  return batched(async (notices: Notice[]) => {
    await redis.publish(channelOf(prefix), JSON.stringify(notices)).catch(() => {});
    return notices;
  }, 1024);
}

export function hearNotices(place: RedisPlace, log: Log, hear: (notice: Notice) => void): Promise<() => void> {
  return subscribe(place, log, channelOf(place.prefix), (message) => {
    const notices: Notice[] = JSON.parse(message);
    for (const notice of notices) hear(notice);
  });
}
