/** Makes one request to a webhook, and says how it went in words that its GM may read. */
import { rootCause } from "../../lib/flow/cause.ts";
import { Forbidden, type GuardedFetch } from "../../lib/flow/outbound.ts";
import { Undelivered } from "./courier.ts";
import type { Post } from "./webhook-formats.ts";

const TIMEOUT_SECONDS = 15;

/** Retry-After is either seconds or a date. */
function waitOf(header: string | null): number {
  const ms = Number(header) * 1000 || Date.parse(header ?? "") - Date.now();
  return Math.max(ms || 0, 0);
}

function refusalOf(status: number, retryAfter: string | null): Undelivered | undefined {
  if (status >= 200 && status < 300) return undefined;
  if (status === 410)
    return new Undelivered("The endpoint answered 410 Gone. Enable the webhook if it is back.", "never");
  if (status >= 300 && status < 400)
    return new Undelivered(
      `The endpoint answered ${status}, and redirects are not followed. Add the final URL instead.`,
    );
  return new Undelivered(`The endpoint answered ${status}.`, waitOf(retryAfter));
}

/** Only an error's code is repeated, since its message can hold the URL or what the other end sent. */
function unreached(error: unknown): string {
  if (error instanceof Forbidden) return error.message;
  const cause = rootCause(error);
  const code = cause instanceof Error && "code" in cause && typeof cause.code === "string" ? ` (${cause.code})` : "";
  return `The endpoint could not be reached${code}. Check its address, and that it is up.`;
}

/** Throws only if `signal` aborts. `restMs` is how long a rate limit that is now used up has to run. */
export async function post(
  fetch: GuardedFetch,
  { url, headers, body }: Post,
  signal: AbortSignal,
): Promise<{ status: number | null; failure: Undelivered | undefined; restMs: number }> {
  const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", "user-agent": "Turnkeeper", ...headers },
      body,
      signal: AbortSignal.any([signal, timeout]),
    });
    // The status says it all, and a body could be endless.
    await response.body?.cancel().catch(() => {});
    const { status, headers: heard } = response;
    const restMs = heard.get("x-ratelimit-remaining") === "0" ? waitOf(heard.get("x-ratelimit-reset-after")) : 0;
    return { status, failure: refusalOf(status, heard.get("retry-after")), restMs };
  } catch (error) {
    signal.throwIfAborted();
    const message = timeout.aborted ? `The endpoint did not answer in ${TIMEOUT_SECONDS} seconds.` : unreached(error);
    return { status: null, failure: new Undelivered(message), restMs: 0 };
  }
}
