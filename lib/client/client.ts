/** The API as typed calls. It uses only what browsers and Node share. */
import * as z from "zod";
import { canonical, type Json, type Writable } from "../campaign/json.ts";
import { AnyJson } from "../campaign/shapes.ts";
import { type Endpoint, endpoints, type PathParams, pathTo } from "./endpoints.ts";
import { ApiError, UnexpectedAnswerError } from "./errors.ts";
import { type EventOptions, followEvents, type TableEvent } from "./events.ts";
import { Forked, TurnResult, TurnState } from "./shapes.ts";
import {
  AnyProblem,
  type Connection,
  type Exchange,
  pause,
  type Reply,
  readReply,
  send,
  wholeReply,
} from "./transport.ts";
import { problemView } from "./views.ts";

type Params<E extends Endpoint> = Record<PathParams<E["path"]>, string>;
type Query<E> = E extends { query: infer Shape extends z.ZodType } ? Partial<z.output<Shape>> : never;
type Body<E> = E extends { body: infer Shape } ? { body: Shape extends z.ZodType ? z.output<Shape> : Blob } : unknown;

interface Options extends Pick<Exchange, "signal" | "onWait"> {
  query?: Record<string, string | number | undefined>;
  body?: Writable | Blob;
  /** Seconds that the server may hold a job's request before the client starts to poll. */
  wait?: number;
  /** Given a fork's GM token as soon as a 202 brings it, so that it outlives a wait that fails. */
  onToken?: (token: string) => void;
}

/** The path's parameters by name, beside the query and body that the endpoint declares. */
export type Input<E extends Endpoint> = Params<E> & Body<E> & Options & { query?: Query<E> };

const FIRST_POLL_MS = 50;
const SLOWEST_POLL_MS = 1000;
const UNDER_WAY: readonly TurnState["status"][] = ["QUEUED", "ADJUDICATING", "HELD"];
const PolledTurn = TurnState.extend({ problem: AnyProblem.optional() });
const SubmittedTurn = z.union([TurnResult, TurnState.omit({ problem: true })]);
const AcceptedFork = Forked.pick({ token: true });

export class Client {
  constructor(private readonly connection: Connection) {}

  /** Calls an endpoint that answers in JSON. A job is followed to its end, or until `signal` aborts. */
  async call<E extends Endpoint & { answer: z.ZodType }>(endpoint: E, input: Input<E>): Promise<z.output<E["answer"]>> {
    const exchange = exchangeFor(endpoint, input);
    let reply = await send(this.connection, exchange, wholeReply);
    if (reply.response.status === 202) {
      // The server never repeats a fork's token, so it is carried over to the job's result.
      const token = isFork(endpoint) ? readReply(AcceptedFork, reply).token : undefined;
      if (token) input.onToken?.(token);
      reply = await this.follow(reply, exchange, isTurn(endpoint));
      if (token) reply = { ...reply, text: canonical({ ...readReply(Forked, reply), token }) };
    }
    return readReply<E["answer"]>(endpoint.answer, reply);
  }

  /** Sends a turn and gives its state as the server first answers, without following one that is queued or held. */
  async submit<E extends Endpoint & { answer: typeof TurnResult }>(endpoint: E, input: Input<E>) {
    const exchange = exchangeFor(endpoint, input);
    return readReply(SubmittedTurn, await send(this.connection, exchange, wholeReply));
  }

  /** Starts a job and waits no longer than `wait`. One that is still under way gives the path to poll. */
  async start<E extends Endpoint & { answer: z.ZodType; job: true }>(
    endpoint: E,
    input: Input<E>,
  ): Promise<{ result: z.output<E["answer"]> } | { accepted: Json; location: string | undefined }> {
    const reply = await send(this.connection, exchangeFor(endpoint, input), wholeReply);
    return reply.response.status === 202
      ? { accepted: readReply(AnyJson, reply), location: locationOf(reply.response) }
      : { result: readReply<E["answer"]>(endpoint.answer, reply) };
  }

  /** A campaign's events as they happen. A dropped connection resumes with no gap or repeat, but for live narration. */
  async *events({ id, ...options }: { id: string } & EventOptions): AsyncGenerator<TableEvent> {
    yield* followEvents(
      this.connection,
      checkedPath(endpoints.streamEvents, { id }) + (options.hints ? "?hints=true" : ""),
      options,
    );
  }

  /** The same server, with another token. */
  as(token: string): Client {
    return new Client({ ...this.connection, token });
  }

  /** For an integration: the same server, acting for one of its users. */
  for(user: string): Client {
    return new Client({ ...this.connection, user });
  }

  /** Streams an endpoint's bytes to `save`, which is called afresh if the connection drops on the way. */
  async download<E extends Endpoint & { answer: string }, T>(
    endpoint: E,
    input: Input<E>,
    save: (bytes: ReadableStream<Uint8Array>) => Promise<T>,
  ): Promise<T> {
    const exchange = exchangeFor(endpoint, input);
    return send(this.connection, exchange, (response) => save(response.body ?? new Blob([]).stream()));
  }

  private async follow(accepted: Reply, first: Exchange, turn: boolean): Promise<Reply> {
    const { signal, onWait } = first;
    const path = locationOf(accepted.response) ?? (first.method === "GET" ? first.path : undefined);
    if (!path) throw new UnexpectedAnswerError(accepted.response.url, 202, "no Location");
    for (let ms = FIRST_POLL_MS; ; ms = Math.min(ms * 2, SLOWEST_POLL_MS)) {
      const reply = await send(this.connection, { method: "GET", path, repeatable: true, signal, onWait }, wholeReply);
      const status = turn ? turnUnderWay(reply) : reply.response.status === 202 && "WORKING";
      if (!status) return reply;
      onWait?.(status);
      await pause(ms, signal);
    }
  }
}

const isTurn = (endpoint: Endpoint): boolean => endpoint.answer === TurnResult;
const isFork = (endpoint: Endpoint): boolean => endpoint.answer === Forked;

/** A URL reads "." and ".." as steps, so revoking the token ".." would send a DELETE to its campaign's own path. */
function checkedPath<E extends Endpoint>(endpoint: E, params: Params<E>): string {
  const path = pathTo(endpoint, params);
  const step = path === "/" ? undefined : /\/(\.{0,2})(?:\/|$)/.exec(path)?.[1];
  if (step === undefined) return path;
  throw new ApiError(problemView({ code: "invalid_request", detail: `An id or a name cannot be "${step}".` }));
}

function exchangeFor<E extends Endpoint>(endpoint: E, input: Input<E>): Exchange {
  const path = checkedPath<E>(endpoint, input);
  const { query = {}, body, wait, signal, onWait }: Options = input;
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value !== undefined) search.set(name, `${value}`);
  const hasTurnId =
    search.has("turn_id") || (typeof body === "object" && body !== null && "turn_id" in body && Boolean(body.turn_id));
  const headers: Record<string, string> = {};
  if (endpoint.body) headers["content-type"] = typeof endpoint.body === "string" ? endpoint.body : "application/json";
  if (wait !== undefined) headers.prefer = `wait=${wait}`;
  return {
    method: endpoint.method,
    path: search.size ? `${path}?${search}` : path,
    headers,
    body: body === undefined || body instanceof Blob ? body : canonical(body),
    // A turn carries its own id, so the server plays it once however often it arrives.
    repeatable: endpoint.method === "GET" || (isTurn(endpoint) && hasTurnId),
    signal,
    onWait,
  };
}

/** Only the path is taken, so the token never goes to another host. */
function locationOf(response: Response): string | undefined {
  const location = response.headers.get("location");
  if (location === null) return undefined;
  const { pathname, search } = new URL(location, "http://any-host");
  return pathname + search;
}

/** A turn's status while it has not ended. Throws the problem of one that ended without a commit. */
function turnUnderWay(reply: Reply): string | false {
  const { status, problem } = readReply(PolledTurn, reply);
  if (UNDER_WAY.includes(status)) return status;
  if (problem) throw new ApiError(problem);
  return false;
}
