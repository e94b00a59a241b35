import type { SSEStreamingApi } from "hono/streaming";
import { canonical } from "../../lib/campaign/json.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { eventView } from "../../lib/client/views.ts";
import { repeat } from "../../lib/flow/repeat.ts";
import type { Notice } from "../../lib/queue/notices.ts";
import type { Services } from "../../lib/server/services.ts";
import { standingsOf } from "../../lib/store/campaigns.ts";
import { EVENT_PAGE, readEvents } from "../../lib/store/events.ts";
import { type Caller, holdersOf, reaches } from "./caller.ts";
import { type Watch, Watches } from "./watch.ts";

const PATROL_MS = 400;
const KEEP_ALIVE_MS = 15_000;
const STREAMS_A_TOKEN = 100;

/** Either a provisional piece of narration, or word that there is something new in Postgres. */
type News = true | (Notice & { about: "narration" });

interface Follower {
  campaignId: string;
  caller: Caller;
  after: number;
  watch: Watch<News>;
  stream: SSEStreamingApi;
  hints: boolean;
}

/** Passes narration on until there is something to read from Postgres. It has no id, since it is never sent again. */
async function relay({ stream, watch, hints }: Follower, told: ReadonlySet<string>): Promise<void> {
  while (!stream.aborted) {
    const heard = await watch.next(KEEP_ALIVE_MS);
    if (heard.length === 0) await stream.write(":\n\n");
    const last = heard.findLastIndex((news) => news !== true);
    for (const [index, news] of heard.entries()) {
      if (news === true) {
        // Narration that came after the word belongs after the events.
        if (last > index) watch.putBack(heard.slice(index + 1));
        if (hints) await stream.writeSSE({ event: "stirred", data: canonical({ type: "stirred" }) });
        return;
      }
      // A read of Postgres can overtake a turn's last sentences.
      if (told.has(news.turnId)) continue;
      const type = news.text === undefined ? "narration_withdrawn" : "narration";
      await stream.writeSSE({ event: type, data: canonical({ type, turn_id: news.turnId, text: news.text }) });
    }
  }
}

/** The open event streams. Each reads from Postgres at its own cursor; a notice only says when to look. */
export class EventStreams {
  readonly watches = new Watches<News>();
  readonly #followers = new Set<Follower>();
  readonly #stopPatrol: () => Promise<void>;

  constructor(private readonly services: Services) {
    // Without Postgres a revoked token cannot be told from a good one. Clients resume where they were.
    this.#stopPatrol = repeat(
      PATROL_MS,
      () => this.#patrol(),
      () => this.#endAll(),
    );
  }

  /** The rate limit slows the opening of streams, but not how many stay open. */
  requireRoomFor({ role, tokenHash }: Caller): void {
    const open = [...this.#followers].filter(({ caller }) => caller.tokenHash === tokenHash).length;
    if (open >= STREAMS_A_TOKEN && role !== "operator")
      throw new Refusal("rate_limited", `This token has ${STREAMS_A_TOKEN} event streams open. Close one first.`);
  }

  async follow(
    campaignId: string,
    caller: Caller,
    after: number,
    stream: SSEStreamingApi,
    hints: boolean,
  ): Promise<void> {
    const follower = { campaignId, caller, after, stream, hints, watch: this.watches.open(campaignId) };
    this.#followers.add(follower);
    stream.onAbort(() => follower.watch.nudge());
    try {
      while (!stream.aborted && !this.watches.closing) {
        const events = await readEvents(this.services.db.queries, campaignId, follower.after);
        for (const event of events) {
          if (stream.aborted) return;
          const data = canonical(eventView(event));
          await stream.writeSSE({ id: `${event.seq}`, event: event.type, data });
          follower.after = event.seq;
        }
        if (events.length === EVENT_PAGE) continue;
        await relay(
          follower,
          new Set(
            events.flatMap((event) => (event.type === "turn_committed" ? [event.transaction.entry.turn_id] : [])),
          ),
        );
      }
    } catch (error) {
      this.services.log.warn({ err: error, campaign: campaignId }, "an event stream broke off");
    } finally {
      follower.watch.end();
      this.#followers.delete(follower);
    }
  }

  close(): Promise<void> {
    this.watches.close();
    this.#endAll();
    return this.#stopPatrol();
  }

  /** Ends the streams of those who may no longer follow, and wakes those that missed a notice. */
  async #patrol(): Promise<void> {
    const followers = [...this.#followers];
    if (followers.length === 0) return;
    const { queries } = this.services.db;
    const [holders, standings] = await Promise.all([
      holdersOf(queries, [...new Set(followers.map(({ caller }) => caller.tokenHash))]),
      standingsOf(queries, [...new Set(followers.map(({ campaignId }) => campaignId))]),
    ]);
    for (const { caller, campaignId, after, watch, stream } of followers) {
      const standing = standings.get(campaignId);
      const isLive = caller.reach === "all" || holders.has(caller.tokenHash);
      if (!standing || !isLive || !reaches(caller, standing)) stream.abort();
      else if (standing.eventSeq > after) watch.hear(true);
    }
  }

  #endAll(): void {
    for (const { stream } of this.#followers) stream.abort();
  }
}
