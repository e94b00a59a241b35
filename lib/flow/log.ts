import { type Logger, pino } from "pino";

export type Log = Logger;

/** Drizzle's wrapper repeats a query's parameters, which can be secrets, so only the innermost error is logged. */
export function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause !== undefined ? rootCause(error.cause) : error;
}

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

export const makeLog = (level: string): Log =>
  pino({ level, serializers: { err: describe } }, pino.destination(STDERR));
