/** News of what has been committed. It is only a hint: whoever misses it finds the same in Postgres. */
import { randomUUID } from "node:crypto";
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

export interface Notices {
  announce(notice: Notice): Promise<unknown>;
  /** Gives a function that stops it. A process has one hearer. */
  hear(hearer: (notice: Notice) => void): Promise<() => void>;
}

/** A process hears its own notices at once, and the others' through Redis. */
export function openNotices(redis: Redis, place: RedisPlace, log: Log): Notices {
  const [channel, origin] = [channelOf(place.prefix), randomUUID()];
  const publish = batched(async (notices: Notice[]) => {
    await redis.publish(channel, origin + JSON.stringify(notices)).catch(() => {});
    return notices;
  }, 1024);
  let nearby: ((notice: Notice) => void) | undefined;
  return {
    announce(notice) {
      nearby?.(notice);
      return publish(notice);
    },
    hear(hearer) {
      nearby = hearer;
      return subscribe(place, log, channel, (message) => {
        if (message.startsWith(origin)) return;
        const notices: Notice[] = JSON.parse(message.slice(origin.length));
        for (const notice of notices) hearer(notice);
      });
    },
  };
}
