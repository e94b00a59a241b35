import { setTimeout as sleep } from "node:timers/promises";

/** Runs a task again and again, never two at once. The returned function stops it and waits for the last run. */
export function repeat(
  everyMs: number,
  task: (stopping: AbortSignal) => Promise<unknown>,
  onError: (error: unknown) => void,
): () => Promise<void> {
  const stopping = new AbortController();
  const running = (async () => {
    while (!stopping.signal.aborted) {
      await task(stopping.signal).catch(onError);
      await sleep(everyMs, undefined, { signal: stopping.signal }).catch(() => {});
    }
  })();
  return () => {
    stopping.abort();
    return running;
  };
}
