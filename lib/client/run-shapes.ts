/** Team Runs as the API shows them. Requests, outcomes and children keep the Legion contract's own field names. */
import * as z from "zod";
import { TurnId } from "../campaign/turn.ts";
import { Inspection } from "../teams/journal/inspect.ts";
import { ChildRecord, Outcome } from "../teams/run/outcome.ts";
import { Limit } from "./shapes.ts";

export const RunSummary = z.object({
  run_id: z.string(),
  name: z.string().describe("The Strategy or Profile."),
  turn_id: z.string().nullable(),
  durable: z.boolean(),
  status: z.string().describe("queued, running, suspended, or the outcome's kind."),
  input_tokens: z.number(),
  output_tokens: z.number(),
  created_at: z.string(),
  ended_at: z.string().nullable(),
});
export type RunSummary = z.infer<typeof RunSummary>;

export const Run = RunSummary.extend({
  outcome: Outcome.nullable(),
  children: z.array(ChildRecord),
  journal: Inspection.optional(),
});
export type Run = z.infer<typeof Run>;

export const RunNote = z.strictObject({
  task_id: z.string(),
  text: z.string().trim().min(1, "must not be empty").max(4000),
  key: z.string().min(1).max(200).optional().describe("Sending the same note again under it does nothing."),
});
export type RunNote = z.infer<typeof RunNote>;

export const RunsQuery = z.object({
  limit: Limit,
  before: z
    .string()
    .regex(/^[\w-]+$/, "must be a run_id")
    .optional(),
  turn_id: TurnId.optional(),
});
export const Runs = z.object({ runs: z.array(RunSummary), next: z.string().nullable() });
