/** Ctrl-C, a supervisor's request to stop, and a terminal that has closed. */
export const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Turns Ctrl-C into an abort, so that `work` can stop the programs that it started. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = () => controller.abort(new Error("interrupted"));
  for (const signal of SIGNALS) process.on(signal, abort);
  try {
    return await work(controller.signal);
  } catch (error) {
    throw controller.signal.reason ?? error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, abort);
  }
}
