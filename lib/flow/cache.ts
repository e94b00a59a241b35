import { batched } from "./batch.ts";

/** Remembers what a batched lookup found, for at most `ms` from when it was asked. What it did not find is asked again. */
export function brieflyCached<T>(
  ms: number,
  find: (keys: string[]) => Promise<Map<string, T>>,
  worthKeeping: (found: T) => boolean = () => true,
): (key: string) => Promise<T | undefined> {
  const lookUp = batched(async (keys: string[]) => {
    const found = await find(keys);
    return keys.map((key) => found.get(key));
  }, 1024);
  let cache = new Map<string, T>();
  let since = 0;
  return async (key) => {
    const now = performance.now();
    if (now - since > ms) [cache, since] = [new Map(), now];
    const asked = cache;
    const found = asked.get(key) ?? (await lookUp(key));
    if (found !== undefined && worthKeeping(found)) asked.set(key, found);
    return found;
  };
}
