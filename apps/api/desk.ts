import { type Attempt, judgeResend, type Outcome, outcomeOf } from "../../lib/campaign/outcome.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import type { Turn } from "../../lib/campaign/turn.ts";
import { batched } from "../../lib/flow/batch.ts";
import type { Notice } from "../../lib/queue/notices.ts";
import type { Services } from "../../lib/server/services.ts";
import { keyOf } from "../../lib/store/database.ts";
import { type Arrival, acceptTurns, cancelTurn, findAttempt } from "../../lib/store/inbox.ts";
import { type Watch, Watches } from "./watch.ts";

type TurnNotice = Notice & { about: "turn" };

export interface Played {
  /** Undefined if the turn is still on its way. It is in Postgres all the same. */
  outcome: Outcome | undefined;
  /** An earlier sending of this turn_id is the one that counts. */
  replay: boolean;
  deltaIgnored: boolean;
}

const CANCELLED = {
  code: "turn_cancelled",
  detail: "This turn was withdrawn. To play it after all, send it with a new turn_id.",
} as const;

/** Where turns are handed in, and their outcomes waited for. */
export class TurnDesk {
  readonly watches = new Watches<TurnNotice>();
  readonly #accept: (arrival: Arrival) => Promise<number | undefined>;

  constructor(private readonly services: Services) {
    this.#accept = batched((arrivals) => acceptTurns(services.db, arrivals, services.limits.waitingTurns));
  }

  hear(notice: TurnNotice): void {
    this.watches.tell(notice.campaignId + notice.turnKey, notice);
  }

  async play(campaignId: string, turn: Turn, deadline: number): Promise<Played> {
    if (this.services.redis.status !== "ready") {
      throw new Refusal(
        "store_unavailable",
        "Redis is not answering, so the turn was not accepted. Send it again shortly.",
      );
    }
    // Opened first, because the outcome can arrive before the database has said that the turn is accepted.
    const watch = this.watches.open(campaignId + keyOf(turn.turn_id));
    try {
      const arrival = { campaignId, turn };
      let seq = await this.#accept(arrival);
      while (seq === undefined) {
        const attempt = await this.#find(arrival);
        const resend = judgeResend(attempt, turn);
        if (resend.as === "new_attempt") {
          seq = await this.#acceptAgain(arrival, attempt);
          continue;
        }
        const outcome = outcomeOf(attempt) ?? (await this.#outcome(watch, arrival, attempt.seq, deadline));
        // A corrected turn that caught up with its faulty first sending gets a try of its own.
        if (outcome?.status === "REJECTED" && !resend.identical) continue;
        return { outcome, replay: true, deltaIgnored: resend.deltaIgnored };
      }
      // If the job is lost, the sweep finds the turn.
      this.services.queues.enqueueTurn({ campaignId, turnId: turn.turn_id, seq }).catch(() => {});
      return { outcome: await this.#outcome(watch, arrival, seq, deadline), replay: false, deltaIgnored: false };
    } finally {
      watch.end();
    }
  }

  /** Does nothing if the attempt has ended first. */
  async withdraw(campaignId: string, turnId: string, seq: number): Promise<void> {
    if (!(await cancelTurn(this.services.db.queries, campaignId, turnId, seq, CANCELLED))) return;
    const outcome = { status: "CANCELLED", reason: CANCELLED } as const;
    this.services.announce({ about: "turn", campaignId, turnKey: keyOf(turnId), seq, outcome });
  }

  /** A turn that was not accepted has a known id, or met a full line. */
  async #find({ campaignId, turn }: Arrival): Promise<Attempt> {
    const attempt = await findAttempt(this.services.db.queries, campaignId, turn.turn_id);
    if (!attempt) throw this.#queueFull();
    return attempt;
  }

  async #acceptAgain(arrival: Arrival, ended: Attempt): Promise<number | undefined> {
    const [seq] = await acceptTurns(this.services.db, [arrival], this.services.limits.waitingTurns, ended.seq);
    if (seq === undefined && (await this.#find(arrival)).seq === ended.seq) throw this.#queueFull();
    return seq;
  }

  #outcome(watch: Watch<TurnNotice>, arrival: Arrival, seq: number, deadline: number): Promise<Outcome | undefined> {
    return this.watches.until(watch, deadline, async (news) => {
      if (news.length > 0) return news.find((notice) => notice.seq === seq)?.outcome;
      const attempt = await this.#find(arrival);
      return attempt.seq === seq ? outcomeOf(attempt) : undefined;
    });
  }

  #queueFull(): Refusal {
    const { waitingTurns } = this.services.limits;
    return new Refusal("queue_full", `This campaign has ${waitingTurns} turns waiting. Send this one again shortly.`);
  }
}
