import { sql } from "drizzle-orm";
import { bigint, boolean, index, integer, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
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
    /** The turn's place in line. One that leaves the line and comes back takes a new place. */
    seq: counter("seq"),
    /** The place that it was accepted at, which tells it from other uses of its id. */
    attempt: counter("attempt"),
    /** GATHERED turns wait out of line for their round, PAUSED ones for the table, and HELD ones for the GM. */
    status: text("status", {
      enum: ["QUEUED", "GATHERED", "PAUSED", "HELD", "COMMITTED", "REJECTED", "FAILED", "CANCELLED"],
    }).notNull(),
    /** A team has begun on it, so its player can no longer withdraw it. */
    started: boolean("started").notNull().default(false),
    docket: jsonText("docket"),
    /** Cleared by the commit, after which the log holds it. */
    request: jsonText("request"),
    reason: jsonText("reason"),
    transactionSeq: bigint("transaction_seq", { mode: "number" }),
    acceptedAt: time("accepted_at").notNull().defaultNow(),
  },
  (t) => [
    primaryKey({ columns: [t.campaignId, t.turnKey] }),
    index("inbox_waiting").on(t.campaignId, t.seq).where(sql`${t.status} = 'QUEUED'`),
    index("inbox_failed").on(t.acceptedAt).where(sql`${t.status} = 'FAILED'`),
    index("inbox_ended").on(t.campaignId).where(sql`${t.status} IN ('REJECTED', 'FAILED', 'CANCELLED')`),
    index("inbox_aside").on(t.campaignId, t.attempt).where(sql`${t.status} IN ('GATHERED', 'PAUSED', 'HELD')`),
  ],
);

/** An import, export or verification. */
export const job = pgTable(
  "job",
  {
    id: uuid("id").primaryKey(),
    /** Null for an import. */
    campaignId: uuid("campaign_id").references(() => campaign.id),
    /** The group that an import is for. */
    groupId: uuid("group_id"),
    task: jsonText("task").notNull(),
    starts: integer("starts").notNull().default(0),
    result: jsonText("result"),
    reason: jsonText("reason"),
    createdAt: time("created_at").notNull().defaultNow(),
    finishedAt: time("finished_at"),
  },
  (t) => [index("job_finished").on(t.finishedAt), index("job_campaign").on(t.campaignId)],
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
    /** A durable run's status in its journal. Null for an ordinary run, which uses none of the next seven. */
    state: text("state"),
    /** The place in line of the turn that it is for. That turn's keeper runs it. */
    turnSeq: bigint("turn_seq", { mode: "number" }),
    fence: counter("fence").default(0),
    /** A controller is waiting for the lease. */
    wantedUntil: time("wanted_until"),
    journalSeq: counter("journal_seq").default(-1),
    journaledAt: time("journaled_at"),
    checkpoint: jsonText("checkpoint"),
    checkpointSeq: counter("checkpoint_seq").default(-1),
    kind: text("kind"),
    outcome: jsonText("outcome"),
    createdAt: time("created_at").notNull().defaultNow(),
    endedAt: time("ended_at"),
  },
  (t) => [
    index("team_run_campaign").on(t.campaignId, t.createdAt),
    index("team_run_ended").on(t.endedAt),
    index("team_run_open").on(t.id).where(sql`${t.endedAt} IS NULL`),
  ],
);
