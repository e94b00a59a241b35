import { sql } from "drizzle-orm";
import { bigint, index, integer, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { TURN_STATUSES } from "../../lib/campaign/turn.ts";
import { campaign } from "./campaigns.ts";
import { campaignId, counter, jsonText, key, time } from "./columns.ts";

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
