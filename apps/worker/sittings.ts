/** Gives a team what it needs to rule on a turn, and stops it when the turn is withdrawn or the table pauses. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Table } from "../../lib/campaign/decide.ts";
import { hashJson } from "../../lib/campaign/hash.ts";
import type { Settings } from "../../lib/campaign/settings.ts";
import type { Turn } from "../../lib/campaign/turn.ts";
import { latestTurns } from "../../lib/dm/context.ts";
import { type Cast, NoRuling, type Sitting } from "../../lib/dm/sitting.ts";
import { repeat } from "../../lib/flow/repeat.ts";
import { beginDurableRun } from "../../lib/server/durable.ts";
import type { CampaignTeams } from "../../lib/server/group-teams.ts";
import type { Services } from "../../lib/server/services.ts";
import { markStarted, stillWanted, type UnderWay } from "../../lib/store/aside.ts";
import { type Claim, keepCasts } from "../../lib/store/claim.ts";
import type { WaitingTurn } from "../../lib/store/inbox.ts";
import { recallFor } from "../../lib/store/recall.ts";
import { beginRun, checkTokenCap, isStopped, runById } from "../../lib/store/runs.ts";
import { TeamsError } from "../../lib/teams/error.ts";
import { compilePlan } from "../../lib/teams/plan.ts";
import { newRunId, runIdOf } from "../../lib/teams/run/outcome.ts";
import { type RunOptions, runPlan } from "../../lib/teams/run/run.ts";
import type { Ran, Runs } from "./runs.ts";

const WATCH_MS = 200;

export interface Hearing {
  campaignId: string;
  claim: Claim;
  table: Table;
}

export type Declared = WaitingTurn & { turn: Turn };

/** The sitting was stopped. Its turns are as they were, and the inbox says what is to become of them. */
export class Interrupted extends Error {}

function explain(error: unknown): never {
  if (!(error instanceof TeamsError)) throw error;
  // Redis will be back, and the turn can wait for it.
  throw error.code === "LEGION_DURABLE_COORDINATION_UNAVAILABLE"
    ? new Interrupted()
    : new NoRuling(`${error.code}: ${error.message}.`);
}

/** Without their labels, which may tell of a secret that the lost ruling would have revealed. */
export const abandonedIn = (casts: Cast[]) =>
  casts
    .flatMap(({ rolled }) => rolled)
    .filter(({ rolls }) => rolls.length > 0)
    .map(({ turn_id, rolls }) => ({
      turn_id,
      rolls: rolls.map(({ label, ...roll }) => ({ ...roll, dice: roll.dice.replace(/\s*#.*/s, "") })),
    }));

export class Sittings {
  readonly #underWay = new Map<UnderWay, AbortController>();
  readonly #stopWatching: () => Promise<void>;
  #closed = false;

  constructor(
    private readonly services: Services,
    private readonly runs: Runs,
  ) {
    this.#stopWatching = repeat(
      WATCH_MS,
      () => this.#watch(),
      (error) => services.log.warn({ err: error }, "could not watch sittings"),
    );
  }

  /** With `live`, narration may stream to the table. */
  async hold<T>(
    hearing: Hearing & { teams: CampaignTeams },
    declared: Declared[],
    settings: Settings,
    live: boolean,
    sit: (sitting: Sitting) => Promise<T>,
  ): Promise<T> {
    const { campaignId, claim } = hearing;
    const { queries } = this.services.db;
    if (!(await markStarted(queries, campaignId, declared)) || this.#closed) throw new Interrupted();
    const underWay = { campaignId, fence: claim.fence, seqs: declared.map(({ seq }) => seq) };
    const stop = new AbortController();
    const sitting = this.#sitting(hearing, declared, settings, live, stop.signal);
    this.#underWay.set(underWay, stop);
    try {
      const result = await sit(sitting);
      // A pause in the last moments counts too.
      if ((await stillWanted(queries, [underWay]))[0]) return result;
      sitting.show?.();
      throw new Interrupted();
    } catch (error) {
      throw stop.signal.aborted ? new Interrupted() : error;
    } finally {
      this.#underWay.delete(underWay);
    }
  }

  close(): Promise<void> {
    this.#closed = true;
    for (const stop of this.#underWay.values()) stop.abort("The worker is shutting down.");
    return this.#stopWatching();
  }

  async #watch(): Promise<void> {
    const sittings = [...this.#underWay];
    if (sittings.length === 0) return;
    const wanted = await stillWanted(
      this.services.db.queries,
      sittings.map(([underWay]) => underWay),
    );
    for (const [index, [, stop]] of sittings.entries())
      if (!wanted[index]) stop.abort("The turn was withdrawn or paused, or another worker took it.");
  }

  /** Waits out another holder's lease, and a stop for the GM. */
  async #seeThrough(runId: string, signal: AbortSignal, onText: RunOptions["onText"]): Promise<Ran> {
    for (;;) {
      const run = await runById(this.services.db.queries, runId);
      const ran = run && !isStopped(run) ? await this.runs.advance(run, signal, onText) : undefined;
      signal.throwIfAborted();
      if (ran) return ran;
      await sleep(WATCH_MS, undefined, { signal });
    }
  }

  #sitting(
    { campaignId, claim, table, teams }: Hearing & { teams: CampaignTeams },
    declared: Declared[],
    settings: Settings,
    live: boolean,
    signal: AbortSignal,
  ): Sitting {
    const { db, limits, announce } = this.services;
    const { queries } = db;
    const { catalog, host, group } = teams;
    const turns = declared.map(({ turn }) => turn);
    // By what was said, so that sending a failed turn again does not roll it again.
    const subject = hashJson(turns.map(({ turn_id, declaration, seat }) => ({ turn_id, declaration, seat })));
    const cast = claim.casts.slice(-1).find((last) => last.subject === subject);
    const others = claim.casts.filter((one) => one !== cast);
    // The narration goes with the last of a round, and so do its runs.
    const turnId = turns.at(-1)?.turn_id ?? "";
    // With a stage after the narrator's, such as a review, nothing is shown until all have passed it.
    const streams = live && catalog.strategies.get(`${settings.strategy}-telling`)?.stages.length === 1;
    const asked: string[] = [];
    let latest: string[] | undefined;
    return {
      table: { ...table, abandoned: abandonedIn(others) },
      turns,
      settings,
      cast,
      promptBudget: limits.promptChars,
      async recall(audience) {
        latest ??= await latestTurns(table.history.backFrom(table.state.tip.seq));
        return { latest, ...(await recallFor(queries, campaignId, audience, turns)) };
      },
      run: async (strategy, { text, stableLength }, onText) => {
        await checkTokenCap(queries, campaignId, settings.daily_token_cap, group);
        signal.throwIfAborted();
        const plan = compilePlan(catalog, { strategy, objective: text });
        const run = { campaignId, name: strategy, planDigest: plan.planDigest };
        const hear = onText && ((_: string, piece: string) => onText(piece));
        if (catalog.enableDurableRuns) {
          const [turnSeq, nth] = [declared.at(-1)?.seq, asked.filter((digest) => digest === plan.planDigest).length];
          asked.push(plan.planDigest);
          // Whoever takes the turn over asks the same things in the same order, and so finds these runs.
          const id = runIdOf([campaignId, turnSeq, plan.planDigest, nth]);
          await beginDurableRun(this.services, catalog, { ...run, id, turnId, turnSeq }, plan, { stableLength }).catch(
            explain,
          );
          return this.#seeThrough(id, signal, hear);
        }
        const id = newRunId();
        await beginRun(queries, { ...run, id }, turnId);
        const ran = await this.runs.carry(id, signal, (options) =>
          runPlan(catalog, plan, host, { ...options, stableLength, onText: hear }),
        );
        signal.throwIfAborted();
        return ran;
      },
      async keep(rolled) {
        const casts = [...others, { ...rolled, subject }];
        if (!(await keepCasts(queries, campaignId, claim, casts))) throw new Interrupted();
        claim.casts = casts;
      },
      show: streams ? (text) => void announce({ about: "narration", campaignId, turnId, text }) : undefined,
      wait: (ms) => sleep(ms, undefined, { signal }),
    };
  }
}
