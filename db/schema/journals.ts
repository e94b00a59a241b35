import { integer, pgTable, primaryKey } from "drizzle-orm/pg-core";
import { counter, jsonText, key } from "./columns.ts";
import { teamRun } from "./work.ts";

const runId = () =>
  key("run_id")
    .notNull()
    .references(() => teamRun.id, { onDelete: "cascade" });

/** A durable run's journal, as the lines that it is exported as. */
export const runEvent = pgTable(
  "run_event",
  { runId: runId(), seq: counter("seq"), line: jsonText("line").notNull() },
  (t) => [primaryKey({ columns: [t.runId, t.seq] })],
);

/** Kept for each run apart, so that a digest can never lead to another campaign's text. */
export const runArtifact = pgTable(
  "run_artifact",
  { runId: runId(), digest: key("digest").notNull(), text: jsonText("text").notNull() },
  (t) => [primaryKey({ columns: [t.runId, t.digest] })],
);

export const childReceipt = pgTable(
  "child_receipt",
  {
    runId: runId(),
    taskId: key("task_id").notNull(),
    index: integer("index").notNull(),
    receipt: jsonText("receipt").notNull(),
  },
  (t) => [primaryKey({ columns: [t.runId, t.taskId, t.index] })],
);
