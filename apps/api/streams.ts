import type { SSEStreamingApi } from "hono/streaming";
import { canonical } from "../../lib/campaign/json.ts";
import { checkpointView, transactionView } from "../../lib/client/views.ts";
import { repeat } from "../../lib/flow/repeat.ts";
import type { Services } from "../../lib/server/services.ts";
import { latestEvents } from "../../lib/store/campaigns.ts";
import { type CampaignEvent, EVENT_PAGE, readEvents } from "../../lib/store/events.ts";
import { liveTokens } from "../../lib/store/tokens.ts";
import type { Caller } from "./gate.ts";
import { type Watch, Watches } from "./watch.ts";

const PATROL_MS = 400;
const KEEP_ALIVE_MS = 15_000;

interface Follower {
  campaignId: string;
  caller: Caller;
  after: number;
  watch: Watch<true>;
  stream: SSEStreamingApi;
}

const dataOf = (event: CampaignEvent) =>
  event.type === "turn_committed" ? transactionView(event.transaction) : checkpointView(event.checkpoint);

/** The open event streams. Each reads from Postgres at its own cursor; a notice only says when to look. */
export class EventStreams {
  readonly watches = new Watches<true>();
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

  async follow(campaignId: string, caller: Caller, after: number, stream: SSEStreamingApi): Promise<void> {
    const follower = { campaignId, caller, after, stream, watch: this.watches.open(campaignId) };
    this.#followers.add(follower);
    stream.onAbort(() => follower.watch.nudge());
    try {
      while (!stream.aborted && !this.watches.closing) {
        const events = await readEvents(this.services.db.queries, campaignId, follower.after);
        for (const event of events) {
          if (stream.aborted) return;
          const data = canonical({ type: event.type, ...dataOf(event) });
          await stream.writeSSE({ id: `${event.seq}`, event: event.type, data });
          follower.after = event.seq;
        }
        if (events.length === EVENT_PAGE) continue;
        while (!stream.aborted && (await follower.watch.next(KEEP_ALIVE_MS)).length === 0) await stream.write(":\n\n");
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

  /** Ends the streams of revoked tokens, and wakes those that missed a notice. */
  async #patrol(): Promise<void> {
    const followers = [...this.#followers];
    if (followers.length === 0) return;
    const { queries } = this.services.db;
    const [tokens, latest] = await Promise.all([
      liveTokens(queries, [...new Set(followers.map(({ caller }) => caller.tokenHash))]),
      latestEvents(queries, [...new Set(followers.map(({ campaignId }) => campaignId))]),
    ]);
    for (const { caller, campaignId, after, watch, stream } of followers) {
      if (caller.role !== "operator" && !tokens.has(caller.tokenHash)) stream.abort();
      else if ((latest.get(campaignId) ?? 0) > after) watch.hear(true);
    }
  }

  #endAll(): void {
    for (const { stream } of this.#followers) stream.abort();
  }
}
