/** Ends every request the same way: an id, a problem document for whatever was thrown, a line in the log, and its metrics. */
import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Context } from "hono";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { Code, reasonOf } from "../../lib/campaign/shapes.ts";
import type { Services } from "../../lib/server/services.ts";
import { isOutage } from "../../lib/store/database.ts";
import { TeamsError } from "../../lib/teams/error.ts";
import type { Caller } from "./caller.ts";
import { Throttled } from "./limiter.ts";
import { codeOf, problem } from "./responses.ts";

/** A request has come over a socket, or from an adapter in this process, which has found out who is calling. */
export type Env = { Bindings: { incoming?: IncomingMessage; outgoing?: ServerResponse; caller?: Caller } };

/** All that the log is told. It has no path or query, which can hold story text, and no caller, since a pause is anonymous. */
export interface Trace {
  request_id: string;
  route: string;
  campaign?: string;
  turn_id?: string;
}

const ID_HEADER = "x-request-id";

function refusalFor(error: unknown): Response | undefined {
  if (error instanceof Refusal)
    return problem(reasonOf(error), { retryAfter: error instanceof Throttled ? error.seconds : undefined });
  const code = error instanceof TeamsError && Code.safeParse(error.code).data;
  return code ? problem({ code, detail: error.message }) : undefined;
}

export function traced(
  { log, metrics }: Services,
  route: string,
  handle: (c: Context<Env>, trace: Trace) => Promise<Response>,
): (c: Context<Env>) => Promise<Response> {
  function faulted(error: unknown, trace: Trace): Response {
    log.error({ ...trace, err: error }, "a request failed");
    return problem(
      isOutage(error)
        ? { code: "store_unavailable", detail: "A store is not answering. Send the same request again shortly." }
        : {
            code: "internal_error",
            detail: `The server met a fault of its own, and has logged it as ${trace.request_id}.`,
          },
    );
  }

  return async (c) => {
    const began = performance.now();
    const given = c.req.header(ID_HEADER);
    const trace: Trace = { request_id: given && /^[\w.:-]{1,100}$/.test(given) ? given : randomUUID(), route };
    c.env.outgoing?.setHeader(ID_HEADER, trace.request_id);
    const response = await handle(c, trace).catch((error) => refusalFor(error) ?? faulted(error, trace));
    const [ms, code] = [performance.now() - began, codeOf(response)];
    metrics.requests.observe({ route }, ms / 1000);
    if (code) metrics.refusals.inc({ code });
    // Pages poll, and probes do.
    const level = code || c.req.method !== "GET" ? "info" : "debug";
    log[level]({ ...trace, status: response.status, code, ms: Math.round(ms) }, "request");
    return response;
  };
}
