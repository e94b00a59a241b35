import { index, integer, pgTable, text, uuid } from "drizzle-orm/pg-core";
import { campaign } from "./campaigns.ts";
import { campaignId, counter, freeText, time } from "./columns.ts";

/** A place outside the server that is sent a campaign's events, in order. It is a cursor on the outbox, so a commit writes nothing for it. */
export const outlet = pgTable(
  "outlet",
  {
    id: uuid("id").primaryKey().defaultRandom(),
    campaignId: campaignId().references(() => campaign.id),
    kind: text("kind", { enum: ["webhook", "channel"] }).notNull(),
    /** The last event that it has taken. */
    cursor: counter("cursor"),
    /** Failures since the last success. */
    failures: integer("failures").notNull().default(0),
    lastError: freeText("last_error"),
    /** After a failure, nothing is sent before this. */
    retryAt: time("retry_at"),
    /** When it has work to do even with no new event. */
    lookAt: time("look_at"),
    holder: uuid("holder"),
    heldUntil: time("held_until"),
    disabledAt: time("disabled_at"),
    createdAt: time("created_at").notNull().defaultNow(),
  },
  (t) => [index("outlet_campaign").on(t.campaignId)],
);
