import { integer, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { counter, time } from "./columns.ts";
import { outlet } from "./outlets.ts";

/** The URL is locked by the vault as the secrets are, since its path can be a credential. */
export const webhook = pgTable("webhook", {
  id: uuid("id")
    .primaryKey()
    .references(() => outlet.id, { onDelete: "cascade" }),
  format: text("format", { enum: ["standard", "discord"] }).notNull(),
  /** All of the URL that is ever shown. */
  origin: text("origin").notNull(),
  lockedUrl: text("locked_url").notNull(),
  lockedSecret: text("locked_secret").notNull(),
  /** The secret before the last rotation, which also signs until `oldSecretUntil`. */
  lockedOldSecret: text("locked_old_secret"),
  oldSecretUntil: time("old_secret_until"),
  attempts: counter("attempts").default(0),
});

const webhookId = () =>
  uuid("webhook_id")
    .notNull()
    .references(() => webhook.id, { onDelete: "cascade" });

/** The latest attempts, in a ring: each takes the slot of the oldest, so nothing needs pruning. */
export const webhookDelivery = pgTable(
  "webhook_delivery",
  {
    webhookId: webhookId(),
    slot: integer("slot").notNull(),
    attempt: counter("attempt"),
    eventSeq: counter("event_seq"),
    eventType: text("event_type").notNull(),
    reason: text("reason", { enum: ["event", "redelivery"] }).notNull(),
    /** Null if no answer came. */
    status: integer("status"),
    error: text("error"),
    durationMs: integer("duration_ms").notNull(),
    endedAt: time("ended_at").notNull().defaultNow(),
  },
  (t) => [primaryKey({ columns: [t.webhookId, t.slot] })],
);

/** Events that the GM wants sent again. */
export const webhookRedelivery = pgTable(
  "webhook_redelivery",
  { webhookId: webhookId(), eventSeq: counter("event_seq") },
  (t) => [primaryKey({ columns: [t.webhookId, t.eventSeq] })],
);
