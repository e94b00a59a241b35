import { canonical } from "../../lib/campaign/json.ts";
import { type Attempt, judgeResend, type Outcome, outcomeOf } from "../../lib/campaign/outcome.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import type { Turn } from "../../lib/campaign/turn.ts";
import type { Docket } from "../../lib/dm/docket.ts";
import { batched } from "../../lib/flow/batch.ts";
import { dropLock } from "../../lib/queue/locks.ts";
import type { Notice } from "../../lib/queue/notices.ts";
import type { Services } from "../../lib/server/services.ts";
import { type Rejoined, releaseHeld } from "../../lib/store/aside.ts";
import { revokeClaim } from "../../lib/store/claim.ts";
import { keyOf } from "../../lib/store/database.ts";
import { type Arrival, acceptTurns, areInLine, endTurn, findAttempt } from "../../lib/store/inbox.ts";
import { type Watch, Watches } from "./watch.ts";

type TurnNotice = Notice & { about: "turn" };
type Sent = Omit<Arrival, "request">;

export interface Played {
  /** Undefined if the turn is still on its way. It is in Postgres all the same. */
  outcome: Outcome | undefined;
  /** An earlier sending of this turn_id is the one that counts. */
  replay: boolean;
  deltaIgnored: boolean;
}

/** Where turns are handed in, and their outcomes waited for. */
export class TurnDesk {
  readonly watches = new Watches<TurnNotice>();
  readonly #accept: (arrival: Arrival) => Promise<number | undefined>;
  readonly #isInLine: (turn: [campaignId: string, turnKey: string]) => Promise<boolean>;

  constructor(private readonly services: Services) {
    this.#accept = batched((arrivals) => acceptTurns(services.db, arrivals, services.limits.waitingTurns));
    this.#isInLine = batched((turns) => areInLine(services.db, turns), 1024);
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
      const arrival = { campaignId, turn, request: canonical(turn) };
      let seq = await this.#accept(arrival);
      while (seq === undefined) {
        const attempt = await this.#find(arrival);
        const resend = judgeResend(attempt, turn);
        if (resend.as === "new_attempt") {
          seq = await this.#acceptAgain(arrival, attempt);
          continue;
        }
        const outcome = outcomeOf(attempt) ?? (await this.#outcome(watch, arrival, attempt.number, deadline));
        // A corrected turn that caught up with its faulty first sending gets a try of its own.
        if (outcome?.status === "REJECTED" && !resend.identical) continue;
        return { outcome, replay: true, deltaIgnored: resend.deltaIgnored };
      }
      // If the job is lost, the sweep finds the turn.
      this.services.queues
        .enqueueTurn({ campaignId, turnId: turn.turn_id, seq, request: arrival.request })
        .catch(() => {});
      // It may be in line for a while, and the table can see who is.
      if (turn.delta === undefined) this.services.announce({ about: "events", campaignId });
      return { outcome: await this.#outcome(watch, arrival, seq, deadline), replay: false, deltaIgnored: false };
    } finally {
      watch.end();
    }
  }

  /** Ends a turn by a person's word. It does nothing if the attempt has moved on first. */
  async end(turn: Parameters<typeof endTurn>[1], outcome: Parameters<typeof endTurn>[2]): Promise<void> {
    if (!(await endTurn(this.services.db.queries, turn, outcome))) return;
    const { campaignId, turnId, attempt } = turn;
    this.services.announce({ about: "turn", campaignId, turnKey: keyOf(turnId), attempt, outcome });
  }

  enqueue(rejoined: Rejoined): void {
    for (const turn of rejoined) this.services.queues.enqueueTurn(turn).catch(() => {});
  }

  /** Sends a held turn back to the line with what the GM has added, and waits for what comes of it. */
  async release(
    campaignId: string,
    held: Attempt & { seq: number; turn: Turn },
    docket: Docket,
    deadline: number,
  ): Promise<Outcome | undefined> {
    const { turn, seq, number } = held;
    const watch = this.watches.open(campaignId + keyOf(turn.turn_id));
    try {
      const rejoined = await releaseHeld(this.services.db.queries, campaignId, turn.turn_id, seq, docket);
      if (rejoined.length === 0)
        throw new Refusal("already_settled", "Somebody else has just dealt with this turn. Look at it again.");
      // The notice that it was held can arrive late, and that is not the answer.
      await watch.next(0);
      this.enqueue(rejoined);
      return await this.#outcome(watch, { campaignId, turn }, number, deadline);
    } finally {
      watch.end();
    }
  }

  /** Takes the campaign from its worker, so that the line starts again from its front. Dice that were cast stay cast. */
  async restart(
    campaignId: string,
    { turn, seq, number }: Attempt & { seq: number; turn: Turn },
    deadline: number,
  ): Promise<Outcome | undefined> {
    const { db, redis, place } = this.services;
    const watch = this.watches.open(campaignId + keyOf(turn.turn_id));
    try {
      await revokeClaim(db.queries, campaignId);
      await dropLock(redis, place.prefix, campaignId);
      this.enqueue([{ campaignId, seq, turnId: turn.turn_id }]);
      return await this.#outcome(watch, { campaignId, turn }, number, deadline);
    } finally {
      watch.end();
    }
  }

  /** A turn that was not accepted has a known id, or met a full line. */
  async #find({ campaignId, turn }: Sent): Promise<Attempt> {
    const attempt = await findAttempt(this.services.db.queries, campaignId, turn.turn_id);
    if (!attempt) throw this.#queueFull();
    return attempt;
  }

  async #acceptAgain(arrival: Arrival, ended: Attempt): Promise<number | undefined> {
    const [seq] = await acceptTurns(this.services.db, [arrival], this.services.limits.waitingTurns, ended.number);
    if (seq === undefined && (await this.#find(arrival)).number === ended.number) throw this.#queueFull();
    return seq;
  }

  #outcome(watch: Watch<TurnNotice>, arrival: Sent, number: number, deadline: number): Promise<Outcome | undefined> {
    return this.watches.until(watch, deadline, async (news) => {
      if (news.length > 0) return news.find((notice) => notice.attempt === number)?.outcome;
      // One query for all who wait, or a server that had fallen behind would spend its time on asking.
      if (await this.#isInLine([arrival.campaignId, keyOf(arrival.turn.turn_id)])) return undefined;
      const attempt = await this.#find(arrival);
      return attempt.number === number ? outcomeOf(attempt) : undefined;
    });
  }

  #queueFull(): Refusal {
    const { waitingTurns } = this.services.limits;
    return new Refusal("queue_full", `This campaign has ${waitingTurns} turns waiting. Send this one again shortly.`);
  }
}
