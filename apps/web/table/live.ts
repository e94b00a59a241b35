/** Follows a campaign: its latest turns, narration that is still being told, and when to read the rest again. */
import { useEffect, useReducer } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { TableEvent } from "../../../lib/client/events.ts";
import type { LoggedTransaction, WithheldTransaction } from "../../../lib/client/shapes.ts";
import { pause } from "../../../lib/client/transport.ts";
import { useAccess } from "../api/access.ts";
import { isRefusal, noteFailure } from "../api/cache.ts";
import { makeRereader } from "./reread.ts";
import { witness } from "./witness.ts";

export type Logged = LoggedTransaction | WithheldTransaction;

const PAGE = 30;
const RETRY_MS = 2000;

interface Live {
  /** Oldest first, with no gap. Undefined until the first page has come. */
  turns: Logged[] | undefined;
  /** By turn id. It stands only until that turn commits. */
  telling: ReadonlyMap<string, string>;
  connected: boolean;
}

type News = TableEvent | { type: "page"; turns: Logged[] } | { type: "connected" | "lost" | "afresh" };

function without(telling: Live["telling"], turnId: string): Live["telling"] {
  return new Map([...telling].filter(([id]) => id !== turnId));
}

const merged = (turns: Logged[] = [], more: Logged[]): Logged[] =>
  [...new Map([...more, ...turns].map((turn) => [turn.seq, turn])).values()].sort((a, b) => a.seq - b.seq);

const START: Live = { turns: undefined, telling: new Map(), connected: true };

function hear(live: Live, news: News): Live {
  switch (news.type) {
    case "page":
      return { ...live, turns: merged(live.turns, news.turns) };
    case "turn_committed":
      return { ...live, turns: merged(live.turns, [news]), telling: without(live.telling, news.turn_id) };
    case "narration": {
      const before = live.telling.get(news.turn_id) ?? "";
      // One turn is told at a time, so any other is left over from a worker that was lost.
      return {
        ...live,
        telling: new Map([[news.turn_id, before + (/^\s/.test(news.text) || !before ? "" : " ") + news.text]]),
      };
    }
    case "narration_withdrawn":
      return { ...live, telling: without(live.telling, news.turn_id) };
    case "connected":
      return { ...live, connected: true };
    // Sentences that were missed are not sent again, and a telling with a hole would mislead.
    case "lost":
      return { ...live, connected: false, telling: new Map() };
    case "afresh":
      return START;
    default:
      return live;
  }
}

export function useLive(): Live & { earlier: (() => Promise<void>) | undefined } {
  const { client, id } = useAccess();
  const [live, tell] = useReducer(hear, START);

  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    const reread = makeRereader(id, signal);
    async function follow() {
      const stop = new AbortController();
      let first: Promise<void> | undefined;
      // The page is read only once the stream is open, so that no turn can fall between the two.
      async function readLatest() {
        const { transactions } = await client.call(endpoints.listTransactions, {
          id,
          query: { before: "end", limit: PAGE },
          signal,
        });
        tell({ type: "afresh" });
        tell({ type: "page", turns: transactions });
        witness(id, transactions);
      }
      function onOpen() {
        tell({ type: "connected" });
        if (first) reread("all");
        first ??= readLatest().catch(() => stop.abort());
      }
      const options = {
        id,
        hints: true,
        signal: AbortSignal.any([signal, stop.signal]),
        onOpen,
        onWait: () => tell({ type: "lost" }),
      };
      for await (const event of client.events(options)) {
        await first;
        if (stop.signal.aborted) return;
        tell(event);
        if (event.type === "turn_committed") witness(id, [event]);
        if (event.type === "stirred") reread("queue");
        else if (event.event_id) reread("all");
      }
    }
    void (async () => {
      while (!signal.aborted) {
        const failure = await follow().catch((error: unknown) => error);
        if (signal.aborted) return;
        noteFailure(failure);
        tell({ type: "lost" });
        if (isRefusal(failure) && failure.problem.code !== "invalid_request") return;
        await pause(RETRY_MS);
      }
    })();
    return () => leaving.abort();
  }, [client, id]);

  const oldest = live.turns?.[0]?.seq;
  async function earlier() {
    const { transactions } = await client.call(endpoints.listTransactions, {
      id,
      query: { before: `${oldest}`, limit: PAGE },
    });
    tell({ type: "page", turns: transactions });
  }
  return { ...live, earlier: oldest ? earlier : undefined };
}
