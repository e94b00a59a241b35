/** Sends the user's turns, and says how each stands until it is settled. */
import { randomUUID } from "node:crypto";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { isPassing } from "../../../lib/client/errors.ts";
import type { TurnResult, TurnState } from "../../../lib/client/shapes.ts";
import { pause } from "../../../lib/client/transport.ts";
import type { Table } from "../../../lib/telling/table.ts";
import { messageOf } from "../output.ts";
import type { Feed } from "./feed.ts";
import type { Screen } from "./screen.ts";

type Standing = Pick<TurnState, "place" | "waiting_for"> & Pick<TurnState | TurnResult, "status">;

const FIRST_POLL_MS = 50;
const SLOWEST_POLL_MS = 1000;
/** How long a committed turn may take to come round on the event stream before the game goes on without it. */
const ECHO_MS = 5000;

/** Why a turn waits on people, who may take any time. */
function stalled({ status, waiting_for }: Standing): string | undefined {
  if (status === "HELD") return "Held for the GM. The ruling will appear here, and you can go on meanwhile.";
  if (status !== "QUEUED") return undefined;
  if (waiting_for === "resume") return "Your turn waits until the table resumes.";
  return waiting_for === "round" ? "Your turn is in this round, which plays once the others have spoken." : undefined;
}

export class Turns {
  /** For each turn that the server is working on, a promise that it has been shown, has failed or waits on people. */
  readonly #working = new Set<Promise<void>>();

  constructor(
    private readonly table: Table,
    private readonly feed: Feed,
    private readonly screen: Screen,
    private readonly signal: AbortSignal,
    private readonly onChange: () => void,
  ) {}

  get busy(): boolean {
    return this.#working.size > 0;
  }

  async idle(): Promise<void> {
    await Promise.all(this.#working);
  }

  declare(declaration: string): Promise<void> {
    const { client, id } = this.table;
    return this.#send((turn_id) =>
      client.submit(endpoints.playTurn, { id, body: { turn_id, declaration }, wait: 0, signal: this.signal }),
    );
  }

  roll(roll: { dice: string; difficulty?: number } | { answers: string }): Promise<void> {
    const { client, id } = this.table;
    return this.#send((turn_id) =>
      client.submit(endpoints.roll, { id, body: { turn_id, ...roll }, wait: 0, signal: this.signal }),
    );
  }

  async #send(submit: (turnId: string) => Promise<Standing>): Promise<void> {
    const turnId = randomUUID();
    this.feed.own.set(turnId, { late: this.busy });
    const first = await submit(turnId);
    const working: Promise<void> = new Promise<void>((release) => {
      this.#follow(turnId, first, release)
        .catch((error) => {
          if (this.signal.aborted) return;
          this.feed.own.set(turnId, { late: true });
          this.screen.say(
            `That turn was sent, and may yet be played, but cannot be followed: ${messageOf(error)}`,
            "bad",
          );
        })
        .finally(release);
    }).then(() => {
      this.#working.delete(working);
      this.onChange();
    });
    this.#working.add(working);
  }

  /** A failure has no event, so the turn is polled until the feed has shown it. */
  async #follow(turn_id: string, first: Standing, release: () => void): Promise<void> {
    const { table, feed, screen, signal } = this;
    let state = first;
    let told: string | undefined;
    let committedAt: number | undefined;
    for (let ms = FIRST_POLL_MS; feed.own.has(turn_id); ms = Math.min(ms * 1.5, SLOWEST_POLL_MS)) {
      if (state.status === "COMMITTED" || state.status === "IDEMPOTENT_REPLAY") {
        committedAt ??= Date.now();
        if (Date.now() - committedAt > ECHO_MS) return;
        await pause(FIRST_POLL_MS, signal);
        continue;
      }
      const reason = stalled(state);
      const news = reason ?? ((state.place ?? 0) > 1 ? `You are number ${state.place} in the queue.` : undefined);
      if (news !== undefined && news !== told) {
        screen.say(news, "faint");
        feed.own.set(turn_id, { late: true });
        told = news;
      }
      if (reason) release();
      await pause(ms, signal);
      try {
        const polled = await table.client.call(endpoints.getTurn, { id: table.id, turn_id, signal });
        if (polled.problem) {
          feed.withdraw(turn_id);
          return screen.say(`That turn did not happen: ${polled.problem.detail}`, "bad");
        }
        state = polled;
      } catch (error) {
        // The turn is safe in the server's inbox, so a person can wait for the server to come back.
        if (!isPassing(error)) throw error;
        release();
      }
    }
  }
}
