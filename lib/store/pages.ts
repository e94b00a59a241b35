import { type Column, type SQL, sql } from "drizzle-orm";

/** A page ends early once it holds this much, so that a thousand very large rows are never in memory at once. */
export const PAGE_BYTES = 8 * 1024 * 1024;

/** For each row, the size of `column` in the rows ahead of it. */
export const bytesBefore = (column: Column, order: SQL) =>
  sql<number>`sum(octet_length(${column})) OVER (ORDER BY ${order} ROWS UNBOUNDED PRECEDING) - octet_length(${column})`.as(
    "bytes_before",
  );

export function* chunksOf<T>(items: Iterable<T>, size: number): Generator<T[]> {
  let chunk: T[] = [];
  for (const item of items) {
    if (chunk.push(item) < size) continue;
    yield chunk;
    chunk = [];
  }
  if (chunk.length > 0) yield chunk;
}

/** Reads page after page, each from where the last one ended, until one is empty. */
export async function* pages<T>(start: number, read: (after: number) => Promise<T[]>, placeOf: (item: T) => number) {
  for (let after = start; ; ) {
    const page = await read(after);
    const last = page.at(-1);
    if (last === undefined) return;
    yield page;
    after = placeOf(last);
  }
}
