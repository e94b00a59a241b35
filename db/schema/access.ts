import { boolean, foreignKey, index, integer, pgTable, primaryKey, text, unique, uuid } from "drizzle-orm/pg-core";
import { campaign } from "./campaigns.ts";
import { campaignId, freeText, time } from "./columns.ts";

/** A player's place at the table. It outlives the tokens that lead to it. */
export const seat = pgTable(
  "seat",
  {
    campaignId: campaignId().references(() => campaign.id),
    id: freeText("id").notNull(),
    name: freeText("name"),
    character: freeText("character"),
  },
  (t) => [primaryKey({ columns: [t.campaignId, t.id] }), unique().on(t.campaignId, t.character)],
);

export const token = pgTable(
  "token",
  {
    id: uuid("id").primaryKey().defaultRandom(),
    campaignId: campaignId().references(() => campaign.id),
    hash: text("hash").notNull().unique(),
    role: text("role", { enum: ["gm", "player", "spectator"] }).notNull(),
    name: freeText("name"),
    seat: freeText("seat"),
    /** For one who has no secret of their own: "discord" or an integration's id, and their id there. */
    via: text("via"),
    outsideId: freeText("outside_id"),
    createdAt: time("created_at").notNull().defaultNow(),
    revokedAt: time("revoked_at"),
  },
  (t) => [
    index("token_campaign").on(t.campaignId),
    index("token_via").on(t.via),
    foreignKey({ columns: [t.campaignId, t.seat], foreignColumns: [seat.campaignId, seat.id] }),
  ],
);

/** Somebody's bot, which acts for its users. */
export const integration = pgTable("integration", {
  id: uuid("id").primaryKey().defaultRandom(),
  name: freeText("name").notNull(),
  hash: text("hash").notNull().unique(),
  /** Signs its incoming webhooks. It is locked in the vault. */
  secret: text("secret").notNull(),
  createdAt: time("created_at").notNull().defaultNow(),
  revokedAt: time("revoked_at"),
});

/** A code that is worth a token, a limited number of times. */
export const invite = pgTable(
  "invite",
  {
    id: uuid("id").primaryKey().defaultRandom(),
    campaignId: campaignId().references(() => campaign.id),
    hash: text("hash").notNull().unique(),
    role: text("role", { enum: ["gm", "player", "spectator"] }).notNull(),
    /** Without one, each player who comes gets a new seat. */
    seat: freeText("seat"),
    /** It is for linking a Discord channel, and for nothing else. */
    linksChannel: boolean("links_channel").notNull(),
    usesLeft: integer("uses_left").notNull(),
    expiresAt: time("expires_at").notNull(),
  },
  (t) => [index("invite_campaign").on(t.campaignId)],
);

/** One of the roles that a browser is signed in with. Its cookie leads to them all, and each request names one. */
export const session = pgTable(
  "session",
  {
    hash: text("hash").notNull(),
    /** The token that it stands for, and ends with. */
    tokenHash: text("token_hash").notNull(),
    key: uuid("key").notNull().defaultRandom(),
    expiresAt: time("expires_at").notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.hash, t.tokenHash] }),
    index("session_expiry").on(t.expiresAt),
    index("session_token").on(t.tokenHash),
  ],
);
