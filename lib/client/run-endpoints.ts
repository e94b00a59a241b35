import * as z from "zod";
import { AnyJson } from "../campaign/shapes.ts";
import { CatalogExplanation } from "../teams/catalog/explain.ts";
import type { Endpoint } from "./endpoints.ts";
import { Run, RunNote, Runs, RunsQuery } from "./run-shapes.ts";
import { CAMPAIGN, GM } from "./scope.ts";

const RUN = `${CAMPAIGN}/runs/{run_id}` as const;

export const runEndpoints = {
  getCatalog: {
    method: "GET",
    path: `${CAMPAIGN}/catalog`,
    summary: "Explain the Profiles, Teams and Strategies that can be run",
    access: GM,
    answer: CatalogExplanation,
  },
  startRun: {
    method: "POST",
    path: `${CAMPAIGN}/runs`,
    summary: "Start a Team Run from a Profile or Strategy request, or control one",
    access: GM,
    plays: true,
    secrets: true,
    body: AnyJson,
    answer: Run,
    job: true,
  },
  listRuns: {
    method: "GET",
    path: `${CAMPAIGN}/runs`,
    summary: "List Team Runs, newest first",
    access: GM,
    query: RunsQuery,
    answer: Runs,
  },
  getRun: {
    method: "GET",
    path: RUN,
    summary: "Inspect a Team Run as it stands: its children's prompts, answers, timing and tokens",
    access: GM,
    secrets: true,
    query: z.object({
      limit: z.coerce
        .number()
        .int()
        .min(1)
        .max(100)
        .optional()
        .describe("Of a journal's tasks, attempts and milestones."),
    }),
    answer: Run,
  },
  awaitRun: {
    method: "GET",
    path: `${RUN}/end`,
    summary: "Wait for a Team Run to end, or to stop for the GM",
    access: GM,
    secrets: true,
    answer: Run,
    job: true,
  },
  cancelRun: {
    method: "DELETE",
    path: RUN,
    summary: "Cancel a Team Run",
    access: GM,
    secrets: true,
    answer: Run,
    job: true,
  },
  resumeRun: {
    method: "POST",
    path: `${RUN}/resume`,
    summary: "Let a durable run that has stopped go on, and wait until it ends or stops again",
    access: GM,
    plays: true,
    secrets: true,
    answer: Run,
    job: true,
  },
  steerRun: {
    method: "POST",
    path: `${RUN}/steer`,
    summary: "Change a durable run's plan. It waits, as `Prefer: wait` says, for running tasks to end",
    access: GM,
    plays: true,
    secrets: true,
    body: z.strictObject({ proposal: AnyJson.describe("A PlanDelta.") }),
    answer: Run,
  },
  noteRun: {
    method: "POST",
    path: `${RUN}/notes`,
    summary: "Send a note to a durable run's waiting task",
    access: GM,
    plays: true,
    secrets: true,
    body: RunNote,
    answer: Run,
  },
  exportJournal: {
    method: "GET",
    path: `${RUN}/journal`,
    summary: "Download a durable run's journal",
    access: GM,
    secrets: true,
    answer: "application/jsonl",
  },
} as const satisfies Record<string, Endpoint>;
