import { createHash } from "node:crypto";

/** Gives a number from 0 up to 1. */
export type Random = () => number;

export function seeded(seed: string): Random {
  let drawn = 0;
  return () => createHash("sha256").update(`${seed}/${drawn++}`).digest().readUInt32BE() / 2 ** 32;
}

export function pick<T>(items: T[], draw: number): T {
  const item = items[Math.floor(draw * items.length)];
  if (item === undefined) throw new Error("There is nothing to pick from.");
  return item;
}
