import { type Logger, pino } from "pino";
import { rootCause } from "./cause.ts";
import { within } from "./within.ts";

export type Log = Logger;

function describe(error: unknown) {
  const cause = rootCause(error);
  if (!(cause instanceof Error)) return { message: String(cause) };
  return {
    type: cause.name,
    message: cause.message,
    code: "code" in cause ? cause.code : undefined,
    stack: cause.stack,
  };
}

/** Lines gather for a moment and are written off this thread. If nobody reads them they are dropped, and play goes on. */
const STDERR = { dest: 2, sync: false, minLength: 4096, periodicFlush: 250, maxLength: 16 * 1024 * 1024 };

const FLUSH_MS = 1000;

export function makeLog(level: string): Log {
  // A full disk or a closed terminal is no reason to stop play.
  const stderr = pino.destination(STDERR).on("error", () => {});
  // Pino's own flush at exit tries a failed write for ever, as when Ctrl-C has already ended `tee`.
  process.prependListener("exit", () => stderr.destroy());
  return pino({ level, serializers: { err: describe } }, stderr);
}

/** Call it before the process ends, or the last lines are lost. */
export const flushLog = (log: Log): Promise<unknown> =>
  within(FLUSH_MS, new Promise((resolve) => log.flush(resolve))).catch(() => {});
