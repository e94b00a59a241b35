import { sql } from "drizzle-orm";
import { boolean, index, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { campaign } from "./campaigns.ts";
import { campaignId, freeText, key, time } from "./columns.ts";
import { outlet } from "./outlets.ts";

/** The channel or thread that a campaign is played in. */
export const discordChannel = pgTable("discord_channel", {
  channelId: text("channel_id").primaryKey(),
  guildId: text("guild_id").notNull(),
  applicationId: text("application_id").notNull(),
  campaignId: campaignId()
    .unique()
    .references(() => campaign.id),
  outletId: uuid("outlet_id")
    .notNull()
    .unique()
    .references(() => outlet.id, { onDelete: "cascade" }),
  /** The interaction that made the link, by which its redelivery is known. */
  linkedBy: text("linked_by").notNull(),
});

/** A campaign that was started from Discord. It counts against the allowance even when unlinked. */
export const discordStart = pgTable("discord_start", {
  campaignId: campaignId()
    .primaryKey()
    .references(() => campaign.id),
  guildId: text("guild_id").notNull(),
});

/** The message that stands for a turn until it ends: the reply to an interaction, or a post about a held turn. */
export const discordPlaceholder = pgTable(
  "discord_placeholder",
  {
    outletId: uuid("outlet_id")
      .notNull()
      .references(() => outlet.id, { onDelete: "cascade" }),
    turnKey: key("turn_key").notNull(),
    turnId: freeText("turn_id").notNull(),
    /** The interaction's token, locked in the vault, while it is thought to work. */
    token: text("token"),
    messageId: text("message_id"),
    /** How the turn stood when the message was last written. */
    shown: text("shown"),
    ended: boolean("ended").notNull().default(false),
    /** Until then, Discord may not have the reply that is to be edited. */
    readyAt: time("ready_at").notNull().defaultNow(),
    createdAt: time("created_at").notNull().defaultNow(),
  },
  (t) => [
    primaryKey({ columns: [t.outletId, t.turnKey] }),
    index("discord_placeholder_open").on(t.outletId).where(sql`NOT ${t.ended}`),
  ],
);
