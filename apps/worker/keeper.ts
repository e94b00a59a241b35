import { setTimeout as sleep } from "node:timers/promises";
import { type Decision, decide } from "../../lib/campaign/decide.ts";
import type { History } from "../../lib/campaign/history.ts";
import { field } from "../../lib/campaign/json.ts";
import { committedOutcome } from "../../lib/campaign/outcome.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { STORY_KINDS } from "../../lib/campaign/rows.ts";
import { type Reason, reasonOf } from "../../lib/campaign/shapes.ts";
import { idTaken } from "../../lib/campaign/story.ts";
import { timestamp, tipOf } from "../../lib/campaign/transaction.ts";
import { checkProse } from "../../lib/dm/outside-ruling.ts";
import type { Locks } from "../../lib/queue/locks.ts";
import type { Services } from "../../lib/server/services.ts";
import { anyPaused, releaseDue } from "../../lib/store/aside.ts";
import { getCampaign } from "../../lib/store/campaigns.ts";
import { type Claim, claimCampaign } from "../../lib/store/claim.ts";
import type { Chain, Committed, Settlement } from "../../lib/store/commit.ts";
import { idOfKey, isOutage } from "../../lib/store/database.ts";
import { historyOf } from "../../lib/store/history.ts";
import { type Line, parseTurn, type WaitingTurn } from "../../lib/store/inbox.ts";
import { hasDigest } from "../../lib/store/story.ts";
import type { Adjudication } from "./adjudication.ts";
import { abandonedIn, Interrupted } from "./sittings.ts";

/** What all of one worker's keepers share. `readLine` and `commit` are batched across campaigns. */
export interface Workshop {
  services: Services;
  locks: Locks;
  readLine(ask: { campaignId: string; after: number }): Promise<Line>;
  commit(chain: Chain): Promise<Committed>;
  knownPublic(campaignId: string): History["knownPublic"];
  adjudication: Adjudication;
  /** Whether another campaign has been playing on this worker within the last second. */
  hasCompany(campaignId: string): boolean;
  afterCommit(campaignId: string): void;
  /** Background work that follows an adjudicated turn, or one that takes something back. */
  afterRuling(campaignId: string): void;
}

const FAULT: Reason = {
  code: "internal_error",
  detail: "The server could not commit this turn, and nothing was changed. It is safe to send it again.",
};

const MAX_STRIKES = 3;
const GIVE_WAY_MS = 20;

class NotCommitted extends Error {
  constructor(readonly failure: Exclude<Committed, "done">) {
    super("a chain of turns was not committed");
  }
}

/** Plays one campaign's turns in inbox order, keeping its lock and its state from one turn to the next. */
export class Keeper {
  #claim: Claim | undefined;
  /** After the database refuses a chain, its turns go one at a time, and one that keeps being refused fails. */
  #suspicion: { throughSeq: number; strikes: number } | undefined;
  #rung = false;
  #rungThrough = 0;
  #stopped = false;
  /** Set while there is work under way. It never rejects. */
  working: Promise<void> | undefined;
  lastWorkedAt = Date.now();

  constructor(
    readonly campaignId: string,
    private readonly shop: Workshop,
  ) {}

  get holdsLock(): boolean {
    return this.#claim !== undefined;
  }

  /** Has the keeper look at the inbox, unless it knows of the turn at `seq` already. */
  ring(seq?: number, turn?: WaitingTurn): void {
    if (seq !== undefined && this.#claim) {
      if (seq <= Math.max(this.#claim.settledSeq, this.#rungThrough)) return;
      this.#rungThrough = seq;
    }
    this.#rung = true;
    // The very next turn is the front of the line, so there is no need to read it back.
    this.working ??= this.#work(turn && turn.seq - 1 === this.#claim?.settledSeq ? turn : undefined);
  }

  forgetClaim(): void {
    this.#claim = undefined;
  }

  stop(): Promise<void> | undefined {
    this.#stopped = true;
    return this.working;
  }

  async #work(next: WaitingTurn | undefined): Promise<void> {
    try {
      this.#rung = false;
      await this.#takeTurns(next);
      while (this.#rung && !this.#stopped) {
        this.#rung = false;
        await this.#takeTurns();
      }
    } catch (error) {
      // Nobody knows whether a commit that was cut off went through. The sweep rings again, and Postgres will say.
      this.forgetClaim();
      this.shop.services.log.warn({ err: error, campaign: this.campaignId }, "left a campaign's turns to the sweep");
    }
    this.lastWorkedAt = Date.now();
    this.working = undefined;
  }

  async #takeTurns(next?: WaitingTurn): Promise<void> {
    const { campaignId, shop } = this;
    if (!this.#claim && (await shop.locks.takeOrRing(campaignId))) {
      this.#claim = await claimCampaign(shop.services.db.queries, campaignId);
    }
    const claim = this.#claim;
    if (!claim) return;
    const { turns, more } = next
      ? { turns: [next], more: false }
      : await shop.readLine({ campaignId, after: claim.settledSeq });
    const [first] = turns;
    if (!first) return;
    if (this.#suspicion && first.seq > this.#suspicion.throughSeq) this.#suspicion = undefined;
    this.#rung ||= more || this.#suspicion !== undefined;
    try {
      await this.#play(claim, this.#suspicion ? [first] : turns);
    } catch (error) {
      if (error instanceof Interrupted) this.#recover("overtaken", claim.settledSeq);
      else if (error instanceof NotCommitted) this.#recover(error.failure, claim.settledSeq);
      else throw error;
    }
    // A campaign that floods its line would otherwise keep this process busy, and every other table waiting.
    if (more && shop.hasCompany(campaignId)) await sleep(GIVE_WAY_MS);
  }

  /** Decides each turn on the state that the last one left, ahead of the commit. If that fails, the state is read afresh. */
  async #play(claim: Claim, turns: WaitingTurn[]): Promise<void> {
    const { campaignId, shop } = this;
    const decided: Settlement[] = [];
    let from = claim.state.tip;
    const commit = async () => {
      const settlements = decided.splice(0);
      if (settlements.length === 0) return;
      const committed = await shop.commit({ campaignId, fence: claim.fence, from, settlements });
      if (committed !== "done") throw new NotCommitted(committed);
      from = claim.state.tip;
      this.#tell(settlements);
    };
    // A turn that looks at the past must find the turns before it there.
    const history = historyOf(shop.services.db.queries, campaignId, shop.knownPublic(campaignId), commit);
    for (const turn of turns) {
      // The rest of a round is settled with its first.
      if (turn.seq <= claim.settledSeq || this.#stopped) continue;
      const settlements = await this.#settle(claim, history, turn, commit);
      for (const settlement of settlements) {
        decided.push(settlement);
        claim.settledSeq = Math.max(claim.settledSeq, settlement.seq);
        if (settlement.status !== "COMMITTED") continue;
        claim.state.advance(tipOf(settlement.decision.transaction), settlement.decision.changes);
        claim.casts = [];
      }
      if (!settlements.some(({ status }) => status === "GATHERED" || status === "PAUSED")) continue;
      await commit();
      if ((await releaseDue(shop.services.db.queries, campaignId)).length > 0) this.#rung = true;
    }
    await commit();
  }

  async #settle(
    claim: Claim,
    history: History,
    waiting: WaitingTurn,
    commit: () => Promise<void>,
  ): Promise<Settlement[]> {
    const { campaignId, shop } = this;
    const { seq, attempt, turnKey } = waiting;
    if (this.#suspicion?.strikes === MAX_STRIKES) return [{ seq, attempt, turnKey, status: "FAILED", reason: FAULT }];
    try {
      const turn = parseTurn(waiting.request);
      const table = { history, abandoned: abandonedIn(claim.casts), ...claim };
      if ((turn.delta ?? null) === null) {
        // A ruling can take a while, and the turns before it must not wait for that.
        await commit();
        const settlements = await shop.adjudication.settle({ campaignId, claim, table }, waiting);
        if (settlements.some(({ status }) => status === "COMMITTED")) shop.afterRuling(campaignId);
        return settlements;
      }
      // Or a player who saw a bad roll being narrated could pause, use up the next transaction, and have it rolled again.
      const mayDodge = turn.entered_by === "player" && claim.casts.length > 0;
      const { queries } = shop.services.db;
      if (mayDodge && ((await getCampaign(queries, campaignId)).paused || (await anyPaused(queries, campaignId))))
        return [{ seq, attempt, turnKey, status: "PAUSED" }];
      const decision = await decide(table, turn, timestamp(new Date()));
      if (turn.ruled_by) await checkProse(table, turn, [decision]);
      const rewrites = field(turn.delta, "undo") ?? field(turn.delta, "correction");
      if (rewrites && (await hasDigest(queries, campaignId))) shop.afterRuling(campaignId);
      if (this.#suspicion) await checkIdsAreFree(decision, history);
      return [{ seq, attempt, turnKey, status: "COMMITTED", decision }];
    } catch (error) {
      if (error instanceof Refusal) return [{ seq, attempt, turnKey, status: "REJECTED", reason: reasonOf(error) }];
      if (error instanceof NotCommitted || error instanceof Interrupted || isOutage(error)) throw error;
      shop.services.log.error(
        { err: error, campaign: campaignId, turn_id: idOfKey(turnKey) },
        "could not decide a turn",
      );
      return [{ seq, attempt, turnKey, status: "FAILED", reason: FAULT }];
    }
  }

  #tell(settlements: Settlement[]): void {
    if (this.#suspicion) this.#suspicion.strikes = 0;
    this.shop.afterCommit(this.campaignId);
    for (const turn of settlements) {
      if (turn.status !== "COMMITTED" && !("reason" in turn)) continue;
      const { attempt, turnKey } = turn;
      const outcome =
        turn.status === "COMMITTED"
          ? committedOutcome(turn.decision.transaction)
          : { status: turn.status, reason: turn.reason };
      const { announce, metrics, log } = this.shop.services;
      const { campaignId } = this;
      announce({ about: "turn", campaignId, turnKey, attempt, outcome });
      metrics.turns.inc({ status: turn.status });
      const about = { campaign: campaignId, turn_id: idOfKey(turnKey), status: turn.status };
      if (turn.status === "COMMITTED") log.debug(about, "turn");
      else log.info({ ...about, code: turn.reason.code }, "turn");
    }
  }

  #recover(failure: NotCommitted["failure"], throughSeq: number): void {
    this.forgetClaim();
    if (failure !== "overtaken") {
      // If even the record of a failure was refused, trying again at once would only spin.
      if (isOutage(failure.error) || this.#suspicion?.strikes === MAX_STRIKES) throw failure.error;
      if (this.#suspicion) {
        this.#suspicion.strikes++;
        this.shop.services.log.error({ err: failure.error, campaign: this.campaignId }, "a commit was refused");
      }
      this.#suspicion ??= { throughSeq, strikes: 0 };
    }
    this.#rung = true;
  }
}

/** The primary key catches a story row's id that is taken. Asking first would cost every turn a query. */
async function checkIdsAreFree({ changes }: Decision, history: History): Promise<void> {
  for (const kind of STORY_KINDS) {
    const ids = changes.filter((change) => change.kind === kind && !change.before).map(({ id }) => id);
    const [taken] = await history.storyRows(kind, ids);
    if (taken) throw idTaken(kind, taken.id);
  }
}
