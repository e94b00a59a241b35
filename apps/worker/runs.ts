import { repeat } from "../../lib/flow/repeat.ts";
import { durableHost } from "../../lib/server/durable.ts";
import type { Services } from "../../lib/server/services.ts";
import {
  CANCELLED_BY_GM,
  childrenOf,
  cutOff,
  endRun,
  outcomeOfRun,
  pulseRuns,
  type StoredRun,
  saveChildren,
} from "../../lib/store/runs.ts";
import { activate } from "../../lib/teams/durable/activation.ts";
import { TeamsError } from "../../lib/teams/error.ts";
import { type ChildRecord, type Outcome, RunId } from "../../lib/teams/run/outcome.ts";
import type { RunOptions } from "../../lib/teams/run/run.ts";

const PULSE_MS = 500;

interface Live {
  stop: AbortController;
  children: Map<string, ChildRecord>;
  unsaved: boolean;
  ended: Promise<unknown>;
}

export interface Ran {
  outcome: Outcome;
  children: ChildRecord[];
}

/** A member that is tried again is another child. */
const keyOf = ({ stage, index, startedAt }: ChildRecord) => `${stage} ${index} ${startedAt}`;

/** The run is in other hands, or Redis is away. Either way it is for a later try. */
function leaseGone(error: unknown): "busy" {
  if (error instanceof TeamsError && ["LEASE_LOST", "LEGION_DURABLE_COORDINATION_UNAVAILABLE"].includes(error.code))
    return "busy";
  throw error;
}

/** This worker's Team Runs. Each has a row that shows its progress, and through which it can be cancelled. */
export class Runs {
  readonly #live = new Map<string, Live>();
  readonly #stopPulse: () => Promise<void>;
  #stopped = false;

  constructor(private readonly services: Services) {
    this.#stopPulse = repeat(
      PULSE_MS,
      () => this.#pulse(),
      (error) => services.log.warn({ err: error }, "could not pulse runs"),
    );
  }

  /** Carries out an ordinary run whose row is there already. */
  carry(runId: RunId, signal: AbortSignal | undefined, run: (options: RunOptions) => Promise<Outcome>): Promise<Ran> {
    return this.#tend(runId, signal, [], async (options, children) => this.#end(await run(options), children()));
  }

  /** Activates a durable run for as long as this worker can take it further. Undefined if it has not ended. */
  async advance(run: StoredRun, signal?: AbortSignal, onText?: RunOptions["onText"]): Promise<Ran | undefined> {
    const { db, groupTeams, announce } = this.services;
    const outcome = outcomeOfRun(run);
    if (outcome) return { outcome, children: childrenOf(run) };
    const teams = await groupTeams.forCampaign(run.campaignId);
    if (this.#live.has(run.id) || this.#stopped) return undefined;
    return this.#tend(RunId.parse(run.id), signal, childrenOf(run).map(cutOff), async (options, children) => {
      let reached: Awaited<ReturnType<typeof activate>> = "open";
      while (reached === "open" && !options.signal?.aborted)
        reached = await activate(teams.catalog, teams.host, await durableHost(this.services), {
          ...options,
          onText,
        }).catch(leaseGone);
      if (typeof reached === "object") return this.#end(reached, children());
      if (reached !== "busy") await saveChildren(db.queries, run.id, children(), true);
      announce({ about: "job", jobId: run.id });
      return undefined;
    });
  }

  async #end(outcome: Outcome, children: ChildRecord[]): Promise<Ran> {
    await endRun(this.services.db.queries, outcome, children);
    this.services.announce({ about: "job", jobId: outcome.runId });
    return { outcome, children };
  }

  #tend<T>(
    runId: RunId,
    signal: AbortSignal | undefined,
    earlier: ChildRecord[],
    work: (options: RunOptions, children: () => ChildRecord[]) => Promise<T>,
  ): Promise<T> {
    const { db, log } = this.services;
    const live: Live = {
      stop: new AbortController(),
      children: new Map(earlier.map((child) => [keyOf(child), child])),
      unsaved: false,
      ended: Promise.resolve(),
    };
    const children = () => [...live.children.values()];
    const onRecord = (record: ChildRecord) => {
      live.children.set(keyOf(record), record);
      live.unsaved = true;
      // A cleanup that was pending at the end is still watched.
      if (!this.#live.has(runId))
        saveChildren(db.queries, runId, children()).catch((error) =>
          log.warn({ err: error }, "could not save a late cleanup"),
        );
    };
    this.#live.set(runId, live);
    const options = {
      runId,
      onRecord,
      signal: signal ? AbortSignal.any([signal, live.stop.signal]) : live.stop.signal,
    };
    const tended = work(options, children).finally(() => this.#live.delete(runId));
    live.ended = tended.catch(() => {});
    return tended;
  }

  /** Resolves once the runs that are under way now have ended. */
  ended(): Promise<unknown> {
    return Promise.all([...this.#live.values()].map(({ ended }) => ended));
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await this.#stopPulse();
    for (const { stop } of this.#live.values()) stop.abort("The worker is shutting down.");
    await this.ended();
  }

  async #pulse(): Promise<void> {
    const runs = [...this.#live];
    if (runs.length === 0) return;
    const { queries } = this.services.db;
    const wanted = await pulseRuns(
      queries,
      runs.map(([id]) => id),
    );
    for (const [id, live] of runs) {
      if (!wanted.has(id)) live.stop.abort(CANCELLED_BY_GM);
      if (!live.unsaved) continue;
      live.unsaved = false;
      await saveChildren(queries, id, [...live.children.values()], true);
    }
  }
}
