import { APICallError, InvalidResponseDataError, JSONParseError, TypeValidationError } from "ai";
import { z } from "zod";
import type { ChildFault } from "../ports.ts";

/** The message follows the route's name. `said` is in the provider's words, and is not safe until scrubbed. */
export class Failure extends Error {
  constructor(
    readonly fault: ChildFault,
    message: string,
    readonly said = "",
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

const report = z.object({
  message: z.string(),
  type: z.string().nullish(),
  code: z.union([z.string(), z.number()]).nullish(),
});
type Report = z.infer<typeof report>;

const errorBody = z.union([
  z.object({ error: report }).transform(({ error }) => error),
  z.object({ error: z.string() }).transform(({ error }): Report => ({ message: error })),
  report,
]);

/** An error inside a stream comes after a 200, so its type has to stand in for a status. */
const STATUS_OF_TYPE = new Map([
  ["invalid_request_error", 400],
  ["authentication_error", 401],
  ["billing_error", 402],
  ["rate_limit_error", 429],
  ["rate_limit_exceeded", 429],
]);

export function describeFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (APICallError.isInstance(error) && error.statusCode !== undefined) {
    if (error.statusCode < 300) return new Failure("outage", "broke off its answer");
    return classify(error.statusCode, readBody(error.responseBody ?? ""), error.responseHeaders);
  }
  if (InvalidResponseDataError.isInstance(error)) return new Failure("outage", "broke off its answer");
  // These two quote the chunk, which may be reasoning.
  if (JSONParseError.isInstance(error) || TypeValidationError.isInstance(error)) {
    return new Failure("outage", "sent something that is not in its protocol");
  }
  if (error instanceof Error) {
    const code = "code" in error && typeof error.code === "string" ? error.code : "";
    return new Failure("outage", "could not be reached, or dropped the connection", error.message || code);
  }
  const said = errorBody.safeParse(error).data ?? { message: "" };
  return classify(statusOf(said) ?? 500, said);
}

function statusOf({ code, type }: Report): number | undefined {
  if (typeof code === "number" && code >= 400) return code;
  return STATUS_OF_TYPE.get(String(code)) ?? STATUS_OF_TYPE.get(String(type));
}

function readBody(body: string): Report {
  try {
    return errorBody.parse(JSON.parse(body));
  } catch {
    // A gateway's HTML page says nothing that its status does not.
    return { message: body.trimStart().startsWith("<") ? "" : body };
  }
}

function classify(status: number, { message, type, code }: Report, headers: Record<string, string> = {}): Failure {
  const is = (...labels: string[]) => labels.some((label) => label === type || label === code);
  if (status < 400) return new Failure("bad_request", `answered with a redirect (${status}), which is not followed`);
  if (status === 402 || is("insufficient_quota", "billing_error") || /credit balance is too low/i.test(message)) {
    return new Failure("quota", "is out of credit", message);
  }
  if (is("content_filter", "content_policy_violation") || (status === 403 && /flagged|moderation/i.test(message))) {
    return new Failure("refused", "refused to answer", message);
  }
  if (status === 401 || status === 403) return new Failure("credential", "did not accept the key", message);
  if (status === 429) return new Failure("rate_limit", "is limiting the rate of calls", message, retryAfter(headers));
  if (status === 408 || status >= 500) return new Failure("outage", `failed (${status})`, message, retryAfter(headers));
  return new Failure("bad_request", `rejected the request (${status})`, message);
}

function retryAfter(headers: Record<string, string>): number | undefined {
  const after = headers["retry-after"] || undefined;
  const ms = [
    Number(headers["retry-after-ms"] || undefined),
    Number(after) * 1000,
    Date.parse(after ?? "") - Date.now(),
  ];
  const found = ms.find(Number.isFinite);
  return found === undefined ? undefined : Math.max(0, Math.ceil(found));
}

const MAX_SAID = 500;

/** Makes a provider's words one short line with no key in it, whether echoed whole, escaped or half masked. */
export function scrub(said: string, key: string | undefined): string {
  // The key goes before the text is cut, or the cut could leave half of it.
  let text = said;
  if (key) {
    const forms = [key, encodeURIComponent(key), JSON.stringify(key).slice(1, -1)];
    for (const form of new Set(forms)) text = text.split(form).join("[key]");
  }
  return text
    .slice(0, MAX_SAID * 4)
    .replace(/\bsk-[\w*.-]{7,}[\w*]|[\w-]+\*{4,}[\w-]*/g, "[key]")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .slice(0, MAX_SAID);
}
