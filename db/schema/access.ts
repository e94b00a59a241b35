import { foreignKey, index, pgTable, primaryKey, text, unique, uuid } from "drizzle-orm/pg-core";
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
    createdAt: time("created_at").notNull().defaultNow(),
    revokedAt: time("revoked_at"),
  },
  (t) => [
    index("token_campaign").on(t.campaignId),
    foreignKey({ columns: [t.campaignId, t.seat], foreignColumns: [seat.campaignId, seat.id] }),
  ],
);
