import type { Context } from "hono";
import type * as z from "zod";
import { readShape } from "../../lib/campaign/shapes.ts";
import type { AuditAction, AuditDetail } from "../../lib/client/audit-endpoints.ts";
import type { Endpoint, PathParams } from "../../lib/client/endpoints.ts";
import type { Services } from "../../lib/server/services.ts";
import type { Settings } from "../../lib/server/settings.ts";
import { recordAudit } from "../../lib/store/audit.ts";
import type { Standing } from "../../lib/store/campaigns.ts";
import type { Queries } from "../../lib/store/database.ts";
import { type Incoming, readJsonBody } from "./body.ts";
import type { Caller } from "./caller.ts";
import type { Room } from "./room.ts";
import type { Env, Trace } from "./trace.ts";

export const incomingOf = ({ env: { incoming }, req }: Context<Env>): Incoming =>
  incoming
    ? {
        declaredBytes: Number(incoming.headers["content-length"]),
        pieces: incoming.iterator({ destroyOnReturn: false }),
      }
    : { declaredBytes: 0, pieces: req.raw.body ?? [] };

/** Where people reach this server. */
export const originOf = (c: Context<Env>, { publicUrl }: Settings): string => publicUrl ?? new URL(c.req.url).origin;

export const bodyOf = async <T>(c: Context<Env>, shape: z.ZodType<T>, { limits }: Settings): Promise<T> =>
  readShape(shape, await readJsonBody(incomingOf(c), limits));

const DEFAULT_WAIT_SECONDS = 30;
const MAX_WAIT_SECONDS = 300;

/** One request from a caller who has been let in. */
export class Call<E extends Endpoint> {
  constructor(
    readonly c: Context<Env>,
    readonly caller: Caller,
    readonly trace: Trace,
    private readonly endpoint: E,
    private readonly standing: Standing | undefined,
    private readonly around: { services: Services; room: Room },
  ) {}

  /** Empty on a route that is not a campaign's. */
  get campaignId(): string {
    return this.standing?.id ?? "";
  }

  get incoming(): Incoming {
    return incomingOf(this.c);
  }

  get origin(): string {
    return originOf(this.c, this.around.services.settings);
  }

  param(name: PathParams<E["path"]>): string {
    return this.c.req.param(name) ?? "";
  }

  query<T>(this: Call<Endpoint & { query: z.ZodType<T> }>): T {
    return readShape<T>(this.endpoint.query, this.c.req.query());
  }

  body<T>(this: Call<Endpoint & { body: z.ZodType<T> }>): Promise<T> {
    return bodyOf<T>(this.c, this.endpoint.body, this.around.services.settings);
  }

  /** When to stop waiting for a job and answer 202. */
  deadline(): number {
    const asked = this.c.req.header("prefer")?.match(/(?:^|[,;])\s*wait\s*=\s*"?(\d+)/i)?.[1];
    return Date.now() + 1000 * Math.min(Number(asked ?? DEFAULT_WAIT_SECONDS), MAX_WAIT_SECONDS);
  }

  /** Refuses if the campaign is archived, or its group cannot store this much more. */
  async requireRoom(bytes?: number): Promise<void> {
    const objection = this.standing && (await this.around.room.objection(this.standing, bytes));
    if (objection) throw objection;
  }

  /** Enters what the caller did to the route's campaign or group. Give the transaction that does it, if there is one. */
  audit(action: AuditAction, detail?: AuditDetail, db: Queries = this.around.services.db.queries): Promise<void> {
    const scene = { campaignId: this.standing?.id, groupId: this.c.req.param("group_id") };
    return recordAudit(db, this.caller, action, scene, detail);
  }
}
