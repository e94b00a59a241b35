import { sql } from "drizzle-orm";
import { bigint, date, index, pgTable, text, uuid } from "drizzle-orm/pg-core";
import { counter, freeText, jsonText, time } from "./columns.ts";

/** Null is no limit. */
const quota = (name: string) => bigint(name, { mode: "number" });

export const group = pgTable("group", {
  id: uuid("id").primaryKey().defaultRandom(),
  name: freeText("name").notNull(),
  /** The Discord server that it was made for, when a campaign was first started there. */
  guildId: text("guild_id").unique(),
  campaigns: quota("campaigns"),
  storage_bytes: quota("storage_bytes"),
  daily_tokens: quota("daily_tokens"),
  access_tokens: quota("access_tokens"),
  /** Kept here and not summed from the runs, so that deleting a campaign gives none back. */
  spentTokens: counter("spent_tokens").default(0),
  spentOn: date("spent_on"),
  /** Its own model. The address and the key are locked in the vault. */
  provider: jsonText("provider"),
});

/** An owner's token. */
export const owner = pgTable(
  "owner",
  {
    id: uuid("id").primaryKey().defaultRandom(),
    groupId: uuid("group_id")
      .notNull()
      .references(() => group.id, { onDelete: "cascade" }),
    hash: text("hash").notNull().unique(),
    name: freeText("name"),
    createdAt: time("created_at").notNull().defaultNow(),
    revokedAt: time("revoked_at"),
  },
  (t) => [index("owner_group").on(t.groupId)],
);

/** It outlives the campaigns and groups that it tells of, so it has no foreign key, and holds ids but nobody's words. */
export const audit = pgTable(
  "audit",
  {
    /** Random, since a count would tell one group how busy the others are. */
    id: uuid("id").primaryKey().defaultRandom(),
    at: time("at").notNull().default(sql`clock_timestamp()`),
    action: text("action").notNull(),
    role: text("role", { enum: ["operator", "owner", "gm", "player", "spectator"] }).notNull(),
    tokenId: uuid("token_id"),
    /** The campaign's group at the time. */
    group: uuid("group"),
    campaign: uuid("campaign"),
    detail: jsonText("detail").notNull(),
  },
  (t) => [
    index("audit_group").on(t.group, t.at),
    index("audit_campaign").on(t.campaign, t.at),
    index("audit_at").on(t.at),
  ],
);
