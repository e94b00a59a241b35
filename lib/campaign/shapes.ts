import * as z from "zod";
import { isNumber, type Json, JsonError, type JsonNumber, parseJson } from "./json.ts";
import { REFUSAL_STATUS, Refusal, type RefusalCode } from "./refusal.ts";

/** Passes a value through untouched: Zod's own records would drop a key named `__proto__`. */
export const AnyJson = z.custom<Json>((value) => value !== undefined, "a value is required");

/** A delta as its sender wrote it, which is how the log must have it. A published schema puts the real shape at this id. */
export const GivenDelta = AnyJson.meta({ id: "Delta" });

export const AnyNumber = z.custom<JsonNumber>(isNumber, "expected a number, with no quotes").meta({ type: "number" });

export const Name = z.string().min(1, "must not be empty");

const isRefusalCode = (code: unknown): code is RefusalCode =>
  typeof code === "string" && Object.hasOwn(REFUSAL_STATUS, code);

export const Code = z.custom<RefusalCode>(isRefusalCode).meta({ type: "string", enum: Object.keys(REFUSAL_STATUS) });

/** A refusal as it is stored and passed between processes. */
export const Reason = z.object({
  code: Code,
  detail: z.string(),
  /** The cause in full, where it could tell a player a secret. */
  gm_detail: z.string().optional(),
});
export type Reason = z.infer<typeof Reason>;

/** A player is told only this much. Why a ruling was refused can give a secret away. */
export const HELD: Reason = { code: "held", detail: "This turn is waiting for the GM." };

export const reasonOf = (refusal: Refusal): Reason => ({ code: refusal.code, detail: refusal.message });

export function describeIssues(error: z.ZodError, root = "", most = 3): string {
  const described = error.issues.slice(0, most).map((issue) => {
    const path = z.core.toDotPath(root ? [root, ...issue.path] : issue.path);
    const message = issue.message.slice(0, 400).toWellFormed();
    return path ? `${path}: ${message}` : message;
  });
  return described.join("; ");
}

/** Checks what a caller sent, and refuses it by the name of the field. */
export function readShape<T>(shape: z.ZodType<T>, value: unknown, root = ""): T {
  const result = shape.safeParse(value);
  if (!result.success) throw new Refusal("invalid_request", describeIssues(result.error, root));
  return result.data;
}

/** Reads JSON that a caller sent. */
export function readJson(text: string, what: string, maxDepth?: number): Json {
  try {
    return parseJson(text, maxDepth);
  } catch (error) {
    if (error instanceof JsonError) throw new Refusal("invalid_request", `${what}: ${error.message.toWellFormed()}`);
    throw error;
  }
}
