import type * as z from "zod";
import type { Report } from "../error.ts";

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "is required";
  if (issue.input === null) return "must not be null";
  return undefined;
}

/** Parses by a shape, and reports each fault at its own path. */
export function parse<T>(shape: z.ZodType<T>, given: unknown, report: Report): T | undefined {
  const parsed = shape.safeParse(given, { error: wording });
  for (const issue of parsed.error?.issues ?? []) {
    if (issue.code === "unrecognized_keys") for (const key of issue.keys) report([...issue.path, key], "unknown field");
    else if (issue.code === "invalid_key") report(issue.path, issue.issues[0]?.message ?? issue.message);
    else report(issue.path, issue.message);
  }
  return parsed.data;
}

/** The positions of values that came before. */
export const repeats = (values: readonly string[]): number[] =>
  values.flatMap((value, at) => (values.indexOf(value) < at ? [at] : []));
