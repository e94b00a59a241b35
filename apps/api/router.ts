import type { Context, Hono } from "hono";
import type * as z from "zod";
import type { Writable } from "../../lib/campaign/json.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { Client } from "../../lib/client/client.ts";
import type { Endpoint } from "../../lib/client/endpoints.ts";
import type { Role } from "../../lib/client/shapes.ts";
import type { Services } from "../../lib/server/services.ts";
import { Call } from "./call.ts";
import type { Caller } from "./caller.ts";
import type { Gate } from "./gate.ts";
import type { Limiter } from "./limiter.ts";
import { json } from "./responses.ts";
import { archived, Room } from "./room.ts";
import { SecretReads } from "./secret-reads.ts";
import { type Env, type Trace, traced } from "./trace.ts";

type Answer<E extends Endpoint> = Response | (E["answer"] extends z.ZodType ? z.output<E["answer"]> : never);

function requireRole(caller: Caller, allowed: readonly Role[]): void {
  if (allowed.includes(caller.role)) return;
  throw new Refusal(
    "forbidden",
    caller.outsider && allowed.includes("player")
      ? "That is for players. Name the user in Turnkeeper-User, and have them join first."
      : `This needs the role ${allowed.join(" or ")}, and the token's is ${caller.role}.`,
  );
}

/** The only way to add a route, so each one is behind the access that its endpoint declares. */
export class Router {
  readonly secretReads: SecretReads;
  readonly #around: { services: Services; room: Room };

  constructor(
    private readonly app: Hono<Env>,
    private readonly gate: Gate,
    readonly limiter: Limiter,
    services: Services,
  ) {
    this.secretReads = new SecretReads(services.db.queries);
    this.#around = { services, room: new Room(services.db.queries) };
  }

  open(endpoint: Endpoint & { access: "anyone" }, handle: (c: Context<Env>) => Promise<Response | Writable>): void {
    this.#add(endpoint, handle);
  }

  /** Answers a request from inside this process as it would over HTTP. Adapters go through this, so they need no rules of their own. */
  async dispatch(caller: Caller, request: Request): Promise<Response> {
    return this.app.fetch(request, { caller });
  }

  clientFor(caller: Caller, origin = "http://in-process"): Client {
    return new Client({ url: origin, retries: 0, fetch: (request) => this.dispatch(caller, request) });
  }

  on<E extends Endpoint & { access: readonly Role[] }>(
    endpoint: E,
    handle: (call: Call<E>) => Promise<Answer<E> & (Response | Writable)>,
  ): void {
    const { gate, limiter } = this;
    this.#add(endpoint, async (c, trace) => {
      const { id, group_id, turn_id } = c.req.param();
      const caller = c.env.caller ?? (await this.#identify(c, id));
      await limiter.countRequest(caller);
      // The campaign comes before the role, so a stranger cannot tell a campaign from none.
      const standing = id === undefined ? undefined : await gate.admit(caller, id);
      requireRole(caller, endpoint.access);
      if (group_id !== undefined) await gate.admitToGroup(caller, group_id);
      Object.assign(trace, { campaign: standing?.id, turn_id: turn_id?.slice(0, 200) });
      if (standing?.archived && endpoint.plays) throw archived();
      if (standing && endpoint.secrets) await this.secretReads.note(caller, standing.id, trace.route);
      return handle(new Call(c, caller, trace, endpoint, standing, this.#around));
    });
  }

  #identify(c: Context<Env>, campaignId: string | undefined): Promise<Caller> {
    const identify = () => this.gate.identify((name) => c.req.header(name), campaignId);
    // No token is no guess, and nor is a page that has been signed out.
    return c.req.header("authorization") ? this.limiter.signingIn(c.env.incoming, identify) : identify();
  }

  #add(endpoint: Endpoint, handle: (c: Context<Env>, trace: Trace) => Promise<Response | Writable>): void {
    const { method, path, status } = endpoint;
    const answering = traced(this.#around.services, `${method} ${path}`, async (c, trace) => {
      const answer = await handle(c, trace);
      return answer instanceof Response ? answer : json(answer, status);
    });
    this.app.on(method, path.replace(/\{(\w+)\}/g, ":$1"), answering);
  }
}
