/** Reads a campaign's page again as events come, but never so fast that its token meets the rate limit. */
import type { Query } from "@tanstack/react-query";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { cache } from "../api/cache.ts";

const STIRRED: unknown[] = [endpoints.getQueue.path, endpoints.listSeats.path, endpoints.getTurn.path];

/** 200 requests in 30 s, a third of a token's default allowance, so a table and a screen can share one. */
const MS_A_REQUEST = 150;
/** How far ahead of that pace a page may get, so that a quiet table shows each turn at once. */
const BURST_MS = 5000;
const LEAST_REST_MS = 250;

type Extent = "queue" | "all";

export function makeRereader(id: string, signal: AbortSignal): (extent: Extent) => void {
  let wanted: Extent | undefined;
  let resting = false;
  /** When the requests so far would have ended, at the steady pace. */
  let paidUntil = 0;

  function read(): void {
    resting = wanted !== undefined && !signal.aborted;
    if (!resting) return;
    const all = wanted === "all";
    wanted = undefined;
    const stale = { queryKey: [id], predicate: ({ queryKey }: Query) => all || STIRRED.includes(queryKey[1]) };
    const requests = cache.getQueryCache().findAll({ ...stale, type: "active" }).length;
    const now = performance.now();
    paidUntil = Math.max(paidUntil, now) + requests * MS_A_REQUEST;
    void cache.invalidateQueries(stale);
    setTimeout(read, Math.max(LEAST_REST_MS, paidUntil - now - BURST_MS));
  }

  return (extent) => {
    if (wanted !== "all") wanted = extent;
    if (!resting) read();
  };
}
