import { canonical, type Writable } from "../../lib/campaign/json.ts";
import type { Reason } from "../../lib/campaign/shapes.ts";
import { problemView } from "../../lib/client/views.ts";

const PRIVATE = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

/** Canonical JSON, because any other writer would turn `40.0` into `40`, and hashes could not be checked. */
export const json = (value: Writable, status = 200, headers?: Record<string, string>): Response =>
  new Response(canonical(value), { status, headers: { "content-type": "application/json", ...PRIVATE, ...headers } });

export const accepted = (value: Writable, location: string): Response => json(value, 202, { location });

const codes = new WeakMap<Response, Reason["code"]>();

/** Of a problem document, without reading its body. */
export const codeOf = (response: Response): Reason["code"] | undefined => codes.get(response);

const DAY_SECONDS = 86_400;

/** A day's tokens come back at midnight UTC. */
const usualWait = ({ code }: Reason): number =>
  code === "token_cap" ? DAY_SECONDS - (Math.floor(Date.now() / 1000) % DAY_SECONDS) : 1;

export function problem(reason: Reason, { forGm = false, retryAfter = usualWait(reason) } = {}): Response {
  const document = problemView(reason, forGm);
  const response = json(document, document.status, {
    "content-type": "application/problem+json",
    ...(document.status === 401 && { "www-authenticate": "Bearer" }),
    ...((document.status === 429 || document.status === 503) && { "retry-after": `${retryAfter}` }),
  });
  codes.set(response, reason.code);
  return response;
}

/** As an attachment, so that a browser never shows somebody's file as a page of ours. */
export const download = (bytes: ReadableStream, type: string, headers?: Record<string, string>): Response =>
  new Response(bytes, {
    headers: { ...PRIVATE, "content-type": type, "content-disposition": "attachment", ...headers },
  });
