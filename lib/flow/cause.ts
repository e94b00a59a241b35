/** Drizzle's wrapper repeats a query's parameters, which can be secrets, so only the innermost error is shown. */
export function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

/** Fetch says only "fetch failed", and a name with several addresses fails with an error for each and no message. */
export function causeOf(error: unknown): string {
  const cause = rootCause(error);
  if (cause instanceof AggregateError) return causeOf(cause.errors[0]);
  return cause instanceof Error ? cause.message : String(cause);
}
