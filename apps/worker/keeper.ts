import { idTaken } from "../../lib/campaign/apply.ts";
import { type Decision, decide } from "../../lib/campaign/decide.ts";
import { committedOutcome } from "../../lib/campaign/outcome.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { STORY_KINDS } from "../../lib/campaign/rows.ts";
import { type Reason, reasonOf } from "../../lib/campaign/shapes.ts";
import { timestamp, tipOf } from "../../lib/campaign/transaction.ts";
import type { Locks } from "../../lib/queue/locks.ts";
import type { Services } from "../../lib/server/services.ts";
import { type Chain, type Claim, type Committed, claimCampaign, type Settlement } from "../../lib/store/commit.ts";
import { isOutage } from "../../lib/store/database.ts";
import { type Line, parseTurn, type WaitingTurn } from "../../lib/store/inbox.ts";
import { findStoryRows } from "../../lib/store/rows.ts";

/** What all of one worker's keepers share. `readLine` and `commit` are batched across campaigns. */
export interface Workshop {
  services: Services;
  locks: Locks;
  readLine(ask: { campaignId: string; after: number }): Promise<Line>;
  commit(chain: Chain): Promise<Committed>;
}

const FAULT: Reason = {
  code: "internal_error",
  detail: "The server could not commit this turn, and nothing was changed. It is safe to send it again.",
};

/** After the database refuses a chain: its turns go one at a time, and one that keeps being refused fails. */
interface Suspicion {
  throughSeq: number;
  refusals: number;
}
const MAX_REFUSALS = 3;

/** Plays one campaign's turns in inbox order, keeping its lock and its state from one turn to the next. */
export class Keeper {
  #claim: Claim | undefined;
  #suspicion: Suspicion | undefined;
  #rung = false;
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

  /** Has the keeper look at the inbox, unless it is already past the turn at `seq`. */
  ring(seq = Number.POSITIVE_INFINITY): void {
    if (this.#claim && seq <= this.#claim.settledSeq) return;
    this.#rung = true;
    this.working ??= this.#work();
  }

  forgetClaim(): void {
    this.#claim = undefined;
  }

  stop(): Promise<void> | undefined {
    this.#stopped = true;
    return this.working;
  }

  async #work(): Promise<void> {
    try {
      do {
        this.#rung = false;
        await this.#takeTurns();
      } while (this.#rung && !this.#stopped);
    } catch (error) {
      // Nobody knows whether a commit that was cut off went through. The sweep rings again, and Postgres will say.
      this.forgetClaim();
      this.shop.services.log.warn({ err: error, campaign: this.campaignId }, "left a campaign's turns to the sweep");
    }
    this.lastWorkedAt = Date.now();
    this.working = undefined;
  }

  async #takeTurns(): Promise<void> {
    const { campaignId, shop } = this;
    if (!this.#claim && (await shop.locks.takeOrRing(campaignId))) {
      this.#claim = await claimCampaign(shop.services.db.queries, campaignId);
    }
    const claim = this.#claim;
    if (!claim) return;
    const { turns, more } = await shop.readLine({ campaignId, after: claim.settledSeq });
    const [first] = turns;
    if (!first) return;
    if (this.#suspicion && first.seq > this.#suspicion.throughSeq) this.#suspicion = undefined;
    this.#rung ||= more || this.#suspicion !== undefined;

    const from = claim.state.tip;
    const settlements: Settlement[] = [];
    for (const turn of this.#suspicion ? [first] : turns) {
      settlements.push(await this.#settle(claim, turn));
      claim.settledSeq = turn.seq;
    }
    const { nextPosition } = claim.state;
    const committed = await shop.commit({ campaignId, fence: claim.fence, from, nextPosition, settlements });
    if (committed === "done") this.#tell(settlements);
    else this.#recover(committed, claim.settledSeq);
  }

  /** Decides a turn and moves the warm state on, ahead of the commit. If that fails, the state is read afresh. */
  async #settle({ state }: Claim, { seq, turnKey, request }: WaitingTurn): Promise<Settlement> {
    if (this.#suspicion && this.#suspicion.refusals >= MAX_REFUSALS)
      return { seq, turnKey, status: "FAILED", reason: FAULT };
    try {
      const decision = decide(state, parseTurn(request), timestamp(new Date()));
      if (this.#suspicion) await this.#checkIdsAreFree(decision);
      state.advance(tipOf(decision.transaction), decision.changes);
      return { seq, turnKey, status: "COMMITTED", decision };
    } catch (error) {
      if (error instanceof Refusal) return { seq, turnKey, status: "REJECTED", reason: reasonOf(error) };
      if (isOutage(error)) throw error;
      this.shop.services.log.error({ err: error, campaign: this.campaignId, seq }, "could not decide a turn");
      return { seq, turnKey, status: "FAILED", reason: FAULT };
    }
  }

  /** The primary key catches a story row's id that is taken. Asking first would cost every turn a query. */
  async #checkIdsAreFree({ changes }: Decision): Promise<void> {
    for (const kind of STORY_KINDS) {
      const ids = changes.filter((change) => change.kind === kind && !change.before).map(({ id }) => id);
      const [taken] = await findStoryRows(this.shop.services.db.queries, this.campaignId, kind, ids);
      if (taken) throw idTaken(kind, taken.id);
    }
  }

  #tell(settlements: Settlement[]): void {
    if (this.#suspicion) this.#suspicion.refusals = 0;
    for (const turn of settlements) {
      const { seq, turnKey, status } = turn;
      const outcome =
        status === "COMMITTED" ? committedOutcome(turn.decision.transaction) : { status, reason: turn.reason };
      this.shop.services.announce({ about: "turn", campaignId: this.campaignId, turnKey, seq, outcome });
    }
  }

  #recover(failure: Exclude<Committed, "done">, throughSeq: number): void {
    this.forgetClaim();
    if (failure !== "overtaken") {
      const suspicion = this.#suspicion ?? { throughSeq, refusals: -1 };
      // Even the record of a failure was refused, so trying again at once would only spin.
      if (isOutage(failure.error) || suspicion.refusals >= MAX_REFUSALS) throw failure.error;
      this.#suspicion = { ...suspicion, refusals: suspicion.refusals + 1 };
      if (suspicion.refusals >= 0)
        this.shop.services.log.error({ err: failure.error, campaign: this.campaignId }, "a commit was refused");
    }
    this.#rung = true;
  }
}
