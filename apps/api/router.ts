import type { IncomingMessage } from "node:http";
import type { Context, Hono } from "hono";
import type * as z from "zod";
import type { Writable } from "../../lib/campaign/json.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { readShape } from "../../lib/campaign/shapes.ts";
import { Client } from "../../lib/client/client.ts";
import type { Endpoint, PathParams } from "../../lib/client/endpoints.ts";
import type { Role } from "../../lib/client/shapes.ts";
import type { Settings } from "../../lib/server/settings.ts";
import { type Incoming, readJsonBody } from "./body.ts";
import type { Caller, Gate } from "./gate.ts";
import { json } from "./responses.ts";

/** A request has come over a socket, or from an adapter in this process, which has found out who is calling. */
export type Env = { Bindings: { incoming?: IncomingMessage; caller?: Caller } };

export const incomingOf = ({ env: { incoming }, req }: Context<Env>): Incoming =>
  incoming
    ? {
        declaredBytes: Number(incoming.headers["content-length"]),
        pieces: incoming.iterator({ destroyOnReturn: false }),
      }
    : { declaredBytes: 0, pieces: req.raw.body ?? [] };

const DEFAULT_WAIT_SECONDS = 30;
const MAX_WAIT_SECONDS = 300;

/** One request from a caller who has been let in. */
export class Call<E extends Endpoint> {
  constructor(
    readonly c: Context<Env>,
    readonly caller: Caller,
    private readonly endpoint: E,
    private readonly router: Router,
  ) {}

  /** Empty on a route that is not a campaign's. */
  get campaignId(): string {
    return this.c.req.param("id") ?? "";
  }

  get incoming(): Incoming {
    return incomingOf(this.c);
  }

  get origin(): string {
    return this.router.originOf(this.c);
  }

  param(name: PathParams<E["path"]>): string {
    return this.c.req.param(name) ?? "";
  }

  query<T>(this: Call<Endpoint & { query: z.ZodType<T> }>): T {
    return readShape<T>(this.endpoint.query, this.c.req.query());
  }

  body<T>(this: Call<Endpoint & { body: z.ZodType<T> }>): Promise<T> {
    return this.router.bodyOf<T>(this.c, this.endpoint.body);
  }

  /** When to stop waiting for a job and answer 202. */
  deadline(): number {
    const asked = this.c.req.header("prefer")?.match(/(?:^|[,;])\s*wait\s*=\s*"?(\d+)/i)?.[1];
    return Date.now() + 1000 * Math.min(Number(asked ?? DEFAULT_WAIT_SECONDS), MAX_WAIT_SECONDS);
  }
}

type Answer<E extends Endpoint> = Response | (E["answer"] extends z.ZodType ? z.output<E["answer"]> : never);

/** The only way to add a route, so each one is behind the access that its endpoint declares. */
export class Router {
  constructor(
    private readonly app: Hono<Env>,
    private readonly gate: Gate,
    private readonly settings: Settings,
  ) {}

  open(endpoint: Endpoint & { access: "anyone" }, handle: (c: Context<Env>) => Promise<Response | Writable>): void {
    this.#add(endpoint, async (c) => {
      const answer = await handle(c);
      return answer instanceof Response ? answer : json(answer, endpoint.status);
    });
  }

  /** Answers a request from inside this process as it would over HTTP. Adapters go through this, so they need no rules of their own. */
  async dispatch(caller: Caller, request: Request): Promise<Response> {
    return this.app.fetch(request, { caller });
  }

  clientFor(caller: Caller, origin = "http://in-process"): Client {
    return new Client({ url: origin, retries: 0, fetch: (request) => this.dispatch(caller, request) });
  }

  /** Where people reach this server. */
  originOf(c: Context<Env>): string {
    return this.settings.publicUrl ?? new URL(c.req.url).origin;
  }

  async bodyOf<T>(c: Context<Env>, shape: z.ZodType<T>): Promise<T> {
    return readShape(shape, await readJsonBody(incomingOf(c), this.settings.limits));
  }

  on<E extends Endpoint & { access: readonly Role[] }>(
    endpoint: E,
    handle: (call: Call<E>) => Promise<Answer<E> & (Response | Writable)>,
  ): void {
    const allowed: readonly Role[] = endpoint.access;
    this.#add(endpoint, async (c) => {
      const campaignId = c.req.param("id");
      const caller = c.env.caller ?? (await this.gate.identify((name) => c.req.header(name), campaignId));
      // The campaign comes before the role, so a stranger cannot tell a campaign from none.
      if (campaignId !== undefined) await this.gate.admit(caller, campaignId);
      if (!allowed.includes(caller.role)) {
        if (caller.outsider && allowed.includes("player"))
          throw new Refusal(
            "forbidden",
            "That is for players. Name the user in Turnkeeper-User, and have them join first.",
          );
        throw new Refusal(
          "forbidden",
          `This needs the role ${allowed.join(" or ")}, and the token's is ${caller.role}.`,
        );
      }
      const answer: Response | Writable = await handle(new Call(c, caller, endpoint, this));
      return answer instanceof Response ? answer : json(answer, endpoint.status);
    });
  }

  #add({ method, path }: Endpoint, handle: (c: Context<Env>) => Promise<Response>): void {
    this.app.on(method, path.replace(/\{(\w+)\}/g, ":$1"), handle);
  }
}
