import { sql } from "drizzle-orm";
import { bigint, boolean, index, integer, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { TURN_STATUSES } from "../../lib/campaign/turn.ts";
import { campaign } from "./campaigns.ts";
import { campaignId, counter, freeText, jsonText, key, time } from "./columns.ts";

/** Apart from the head's row, so that accepting a turn never waits for a commit. */
export const inboxCounter = pgTable("inbox_counter", {
  campaignId: campaignId().primaryKey(),
  lastSeq: counter("last_seq").default(0),
});

/** One row for every turn_id that a campaign knows, which is what makes a turn happen once. */
export const inbox = pgTable(
  "inbox",
  {
    campaignId: campaignId(),
    turnKey: key("turn_key").notNull(),
    /** The turn's place in line. An id that is used again takes a new place, so this also names the attempt. */
    seq: counter("seq"),
    status: text("status", { enum: TURN_STATUSES }).notNull(),
    /** Cleared by the commit, after which the log holds it. */
    request: jsonText("request"),
    reason: jsonText("reason"),
    transactionSeq: bigint("transaction_seq", { mode: "number" }),
    acceptedAt: time("accepted_at").notNull().defaultNow(),
  },
  (t) => [
    primaryKey({ columns: [t.campaignId, t.turnKey] }),
    index("inbox_waiting").on(t.campaignId, t.seq).where(sql`${t.status} = 'QUEUED'`),
  ],
);

/** An import, export or verification. */
export const job = pgTable(
  "job",
  {
    id: uuid("id").primaryKey(),
    /** Null for an import. */
    campaignId: uuid("campaign_id").references(() => campaign.id),
    task: jsonText("task").notNull(),
    starts: integer("starts").notNull().default(0),
    result: jsonText("result"),
    reason: jsonText("reason"),
    createdAt: time("created_at").notNull().defaultNow(),
    finishedAt: time("finished_at"),
  },
  (t) => [index("job_finished").on(t.finishedAt)],
);

/** A Team Run, with all that its children were sent. It can hold secrets, so it is its campaign's GM's. */
export const teamRun = pgTable(
  "team_run",
  {
    id: key("id").primaryKey(),
    campaignId: campaignId().references(() => campaign.id),
    /** The Strategy or Profile that was run. */
    name: text("name").notNull(),
    planDigest: text("plan_digest").notNull(),
    /** What a caller asked for. A run that the server starts for itself has none. */
    request: jsonText("request"),
    turnId: freeText("turn_id"),
    children: jsonText("children").notNull().default("[]"),
    inputTokens: counter("input_tokens").default(0),
    outputTokens: counter("output_tokens").default(0),
    cancelAsked: boolean("cancel_asked").notNull().default(false),
    /** Null until a worker takes the run. After that, a pulse that has stopped means that the worker has. */
    pulseAt: time("pulse_at"),
    kind: text("kind"),
    outcome: jsonText("outcome"),
    createdAt: time("created_at").notNull().defaultNow(),
    endedAt: time("ended_at"),
  },
  (t) => [
    index("team_run_campaign").on(t.campaignId, t.createdAt),
    index("team_run_open").on(t.id).where(sql`${t.endedAt} IS NULL`),
  ],
);
