/** Takes each campaign's events to its outlets: in order, at least once, and each outlet at its own pace. */
import { randomUUID } from "node:crypto";
import type { CampaignEvent } from "../../lib/campaign/record.ts";
import { repeat } from "../../lib/flow/repeat.ts";
import type { Services } from "../../lib/server/services.ts";
import { isOutage } from "../../lib/store/database.ts";
import { readEvents } from "../../lib/store/events.ts";
import {
  advanceOutlet,
  LEASE_MS,
  leaseOutlets,
  type Outlet,
  type Release,
  releaseOutlet,
  renewLeases,
} from "../../lib/store/outlets.ts";

/** One visit to one outlet. Either step fails by throwing. */
export interface Visit {
  deliver(event: CampaignEvent): Promise<void>;
  /** Work that is not an event's, done once the events are. It may say in how many ms to come again. */
  tend(): Promise<number | undefined>;
}

export type Carrier = (outlet: Outlet, signal: AbortSignal) => Promise<Visit>;

/** The other end did not take it. The campaign's GM reads the message. */
export class Undelivered extends Error {
  constructor(
    message: string,
    /** The least time to wait, or "never" if the other end is gone for good. */
    readonly retryInMs: number | "never" = 0,
  ) {
    super(message);
  }
}

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
/** After the last of these, about three days in all, the outlet is disabled. */
const BACKOFF = [
  SECOND,
  5 * SECOND,
  30 * SECOND,
  2 * MINUTE,
  10 * MINUTE,
  30 * MINUTE,
  ...[2, 5, 10, 14, 20, 24].map((n) => n * HOUR),
];

/** A visit that waits on a dead endpoint costs only a socket, so there is room for many. */
const MAX_VISITS = 1000;
/** Rings gather this long, so that busy campaigns with no outlet cost few queries. */
const RING_MS = 25;

export class Courier {
  readonly #holder = randomUUID();
  readonly #visits = new Map<
    string,
    { campaignId: string; stop: AbortController; ended: Promise<void>; rung: boolean }
  >();
  readonly #rung = new Set<string>();
  readonly #stopPatrol: () => Promise<void>;
  #stopped = false;

  constructor(
    private readonly services: Services,
    private readonly carriers: Record<Outlet["kind"], Carrier>,
  ) {
    this.#stopPatrol = repeat(LEASE_MS / 3, () => this.#patrol(), this.#warn);
  }

  /** Only a hint: the patrol finds whatever no ring told of. */
  ring(campaignId: string): void {
    if (this.#rung.size === 0) setTimeout(() => this.#answerRings().catch(this.#warn), RING_MS).unref();
    this.#rung.add(campaignId);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await this.#stopPatrol();
    for (const { stop } of this.#visits.values()) stop.abort();
    await Promise.all([...this.#visits.values()].map(({ ended }) => ended));
  }

  readonly #warn = (error: unknown) => this.services.log.warn({ err: error }, "could not tend outlets");

  async #answerRings(): Promise<void> {
    for (const visit of this.#visits.values()) visit.rung ||= this.#rung.has(visit.campaignId);
    const rung = [...this.#rung];
    this.#rung.clear();
    await this.#lease(rung);
  }

  async #patrol(): Promise<void> {
    const visits = [...this.#visits];
    if (visits.length > 0) {
      const kept = await renewLeases(
        this.services.db.queries,
        this.#holder,
        visits.map(([id]) => id),
      );
      for (const [id, { stop }] of visits) if (!kept.has(id)) stop.abort();
    }
    await this.#lease();
  }

  async #lease(rung?: string[]): Promise<void> {
    const room = MAX_VISITS - this.#visits.size;
    if (this.#stopped || room <= 0) return;
    for (const outlet of await leaseOutlets(this.services.db.queries, this.#holder, room, rung)) {
      // A visit that outlived its lease may hold a cursor that has since been moved.
      const stale = this.#visits.get(outlet.id);
      stale?.stop.abort();
      if (this.#stopped || stale) continue;
      const { id, campaignId } = outlet;
      const stop = new AbortController();
      const ended = this.#visit(outlet, stop.signal)
        .then((release) => releaseOutlet(this.services.db.queries, this.#holder, id, release))
        .catch(this.#warn)
        .finally(() => {
          if (this.#visits.get(id)?.rung) this.ring(campaignId);
          this.#visits.delete(id);
        });
      this.#visits.set(id, { campaignId, stop, ended, rung: false });
    }
  }

  async #visit(outlet: Outlet, signal: AbortSignal): Promise<Release> {
    const { db, log, metrics } = this.services;
    const { kind } = outlet;
    let { cursor, failures } = outlet;
    try {
      const visit = await this.carriers[kind](outlet, signal);
      for (;;) {
        const events = await readEvents(db.queries, outlet.campaignId, cursor);
        if (events.length === 0) return { lookInMs: await visit.tend() };
        for (const event of events) {
          signal.throwIfAborted();
          await visit.deliver(event);
          metrics.deliveries.inc({ kind, result: "delivered" });
          [cursor, failures] = [event.seq, 0];
          if (!(await advanceOutlet(db.queries, this.#holder, outlet.id, cursor))) return "interrupted";
        }
      }
    } catch (error) {
      // Our own trouble is not held against the outlet.
      if (signal.aborted || (!(error instanceof Undelivered) && isOutage(error))) return "interrupted";
      if (!(error instanceof Undelivered)) log.error({ err: error, outlet: outlet.id }, "a delivery broke off");
      const { message, retryInMs } =
        error instanceof Undelivered ? error : new Undelivered("The server met a fault of its own.");
      metrics.deliveries.inc({ kind, result: "failed" });
      const backoff = BACKOFF[failures];
      return {
        error: message,
        failures: failures + 1,
        retryInMs:
          backoff === undefined || retryInMs === "never"
            ? "never"
            : Math.max(Math.min(retryInMs, 24 * HOUR), backoff * (0.8 + 0.4 * Math.random())),
      };
    }
  }
}
