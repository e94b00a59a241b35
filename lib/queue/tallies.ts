/** Counts that every API process shares, each over a window that opens with its first. */
import type { Redis } from "ioredis";
import * as z from "zod";
import { batched } from "../flow/batch.ts";
import { within } from "../flow/within.ts";

// One script for a whole batch of requests, where a rate limiting library would spend a round trip on each.
const ADD = `
  local tallies = {}
  for i, key in ipairs(KEYS) do
    local count = redis.call('INCRBY', key, ARGV[2 * i - 1])
    local left = redis.call('PTTL', key)
    if left < 0 then
      left = tonumber(ARGV[2 * i])
      redis.call('PEXPIRE', key, left)
    end
    tallies[i] = { count, left }
  end
  return tallies`;

const Tallies = z.array(z.tuple([z.number(), z.number()]));
const PATIENCE_MS = 500;

export interface Tally {
  count: number;
  leftMs: number;
}

export type AddToTally = (add: { key: string; by: number; windowMs: number }) => Promise<Tally>;

/** While Redis is away every count is nothing, so that reading goes on. No turn is accepted then anyway. */
export const openTallies = (redis: Redis, prefix: string): AddToTally =>
  batched(async (adds) => {
    const keys = adds.map(({ key }) => `${prefix}:tally:${key}`);
    const amounts = adds.flatMap(({ by, windowMs }) => [by, windowMs]);
    const answer = await within(PATIENCE_MS, redis.eval(ADD, keys.length, ...keys, ...amounts)).catch(() =>
      adds.map(() => [0, 0]),
    );
    return Tallies.parse(answer).map(([count, leftMs]) => ({ count, leftMs }));
  }, 256);
