/** Watching the whole server. */
import * as z from "zod";
import { TURN_STATUSES } from "../campaign/turn.ts";
import type { Endpoint } from "./endpoints.ts";
import { OPERATOR } from "./scope.ts";
import { Limit } from "./shapes.ts";

const OfCampaign = z.object({ campaign: z.string(), title: z.string() });

const StuckTurn = OfCampaign.extend({
  turn_id: z.string(),
  status: z.enum(TURN_STATUSES),
  cause: z.string().describe("Why it failed or is held, and otherwise empty."),
  accepted_at: z.string(),
});
export type StuckTurn = z.infer<typeof StuckTurn>;

const Overview = z.object({
  worker: z.boolean(),
  waiting: z.number(),
  oldest_seconds: z.number().nullable(),
  held: z.number(),
  lines: z
    .array(OfCampaign.extend({ waiting: z.number(), oldest_seconds: z.number() }))
    .describe("The 20 that have waited longest."),
  failed_turns: z.array(StuckTurn).describe("The latest 20."),
  failed_deliveries: z.array(
    OfCampaign.extend({
      outlet_id: z.string(),
      kind: z.string(),
      error: z.string(),
      failures: z.number(),
      stopped: z.boolean(),
    }),
  ),
});

export const operatorEndpoints = {
  metrics: {
    method: "GET",
    path: "/metrics",
    summary: "Prometheus metrics of every process",
    access: OPERATOR,
    answer: "text/plain",
  },
  getOverview: {
    method: "GET",
    path: "/v1/overview",
    summary: "See what waits and what has failed, across campaigns",
    access: OPERATOR,
    answer: Overview,
  },
  listStuckTurns: {
    method: "GET",
    path: "/v1/stuck-turns",
    summary: "List turns that are long in line, are held because a ruling failed, or failed in the last day",
    access: OPERATOR,
    query: z.object({
      older_than: z.coerce.number().int().min(0).max(31_536_000).default(60).describe("Seconds in line."),
      limit: Limit,
    }),
    answer: z.object({ turns: z.array(StuckTurn).describe("Oldest first."), more: z.boolean() }),
  },
} as const satisfies Record<string, Endpoint>;
