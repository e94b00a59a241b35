/** One HTTP exchange with a server, tried again where that is safe. */
import * as z from "zod";
import { JsonError, parseJson } from "../campaign/json.ts";
import { describeIssues } from "../campaign/shapes.ts";
import { ApiError, UnexpectedAnswerError, UnreachableError } from "./errors.ts";
import { Problem } from "./shapes.ts";

export interface Connection {
  url: string;
  token?: string;
  /** With an integration's token: whom it is acting for, by their id on its own platform. */
  user?: string;
  /** Sent with every request. */
  headers?: Record<string, string>;
  /** How many times a turn or a GET is sent again. */
  retries?: number;
  /** Carries a request in place of the global `fetch`. */
  fetch?: (request: Request) => Promise<Response>;
}

export interface Exchange {
  method: string;
  path: string;
  headers?: Record<string, string>;
  body?: string | Blob;
  /** Sending it twice does no more than sending it once. */
  repeatable: boolean;
  signal?: AbortSignal;
  /** Told the reason for each wait: a job's status, or RETRYING. */
  onWait?: (status: string) => void;
}

export interface Reply {
  response: Response;
  text: string;
}

const DEFAULT_RETRIES = 5;
const FIRST_BACKOFF_MS = 100;
const LONGEST_PAUSE_MS = 30_000;

export const AnyProblem = Problem.extend({ code: z.string() });

export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, ms);
    signal?.addEventListener("abort", abort, { once: true });
  });
}

export function readReply<Shape extends z.ZodType>(shape: Shape, { response, text }: Reply): z.output<Shape> {
  try {
    return z.parse(shape, parseJson(text));
  } catch (error) {
    if (!(error instanceof JsonError || error instanceof z.core.$ZodError)) throw error;
    const fault = error instanceof z.ZodError ? describeIssues(error) : "not JSON";
    throw new UnexpectedAnswerError(response.url, response.status, fault);
  }
}

/** A proxy's answers while the server behind it restarts. */
const GATEWAY = [502, 503, 504];

/** How long to stay away before trying again, or undefined if there is no point. */
function retryAfterMs({ status, headers }: Response): number | undefined {
  const header = headers.get("retry-after");
  if (header === null) return GATEWAY.includes(status) ? 0 : undefined;
  if (status !== 429 && !GATEWAY.includes(status)) return undefined;
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms <= LONGEST_PAUSE_MS ? ms : undefined;
}

function requestFor(
  { url, token, user, headers: always }: Connection,
  { method, path, headers, body, signal }: Exchange,
): Request {
  return new Request(url.replace(/\/+$/, "") + path, {
    method,
    headers: {
      ...always,
      ...headers,
      ...(token && { authorization: `Bearer ${token}` }),
      ...(user && { "turnkeeper-user": encodeURIComponent(user) }),
    },
    body,
    signal,
    // To be able to follow a redirect, Node would keep a whole upload in memory.
    redirect: "error",
    window: null,
  });
}

/** Sends a request and has `take` read a successful answer, so that a connection lost in the body is retried too. */
export async function send<T>(
  connection: Connection,
  exchange: Exchange,
  take: (response: Response) => Promise<T>,
): Promise<T> {
  const retries = exchange.repeatable ? (connection.retries ?? DEFAULT_RETRIES) : 0;
  for (let attempt = 0; ; attempt++) {
    const request = requestFor(connection, exchange);
    let wait = Math.min(FIRST_BACKOFF_MS * 2 ** attempt, LONGEST_PAUSE_MS);
    try {
      const response = await (connection.fetch ?? fetch)(request);
      if (response.ok) return await take(response);
      const reply = await wholeReply(response);
      const asked = retryAfterMs(response);
      if (asked === undefined || attempt >= retries) throw new ApiError(readReply(AnyProblem, reply));
      wait = Math.max(wait, asked);
    } catch (error) {
      // Fetch reports every network failure as a TypeError.
      if (!(error instanceof TypeError)) throw error;
      if (attempt >= retries) throw new UnreachableError(connection.url, error);
    }
    exchange.onWait?.("RETRYING");
    await pause(wait, exchange.signal);
  }
}

export const wholeReply = async (response: Response): Promise<Reply> => ({ response, text: await response.text() });
