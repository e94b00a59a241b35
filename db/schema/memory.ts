import { bigint, boolean, index, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { campaignId, counter, freeText, jsonText, key } from "./columns.ts";

/** How far the search index has read. Its row lock makes indexers take turns, and no commit wants it. */
export const passageCursor = pgTable("passage_cursor", {
  campaignId: campaignId().primaryKey(),
  seq: counter("seq").default(-1),
  /** The last row read of an import's snapshot, which comes before the log. */
  snapshotPosition: counter("snapshot_position").default(-1),
  /** The transactions that are withheld while certain rows are sealed, with those rows. */
  held: jsonText("held").notNull().default("[]"),
});

export const passage = pgTable(
  "passage",
  {
    id: bigint("id", { mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
    campaignId: campaignId(),
    /** The turn or row that it was cut from. */
    origin: key("origin").notNull(),
    source: freeText("source").notNull(),
    text: freeText("text").notNull(),
    sealed: boolean("sealed").notNull(),
    lexemes: text("lexemes").array().notNull(),
  },
  (t) => [index("passage_origin").on(t.campaignId, t.origin)],
);

/** A B-tree and not GIN, which cannot stop early on a word that every turn has. */
export const passageLexeme = pgTable(
  "passage_lexeme",
  {
    campaignId: campaignId(),
    sealed: boolean("sealed").notNull(),
    lexeme: key("lexeme").notNull(),
    passageId: counter("passage_id"),
  },
  (t) => [primaryKey({ columns: [t.campaignId, t.sealed, t.lexeme, t.passageId] })],
);

/** The blob that the last refresh of the Story So Far added, which the next may delete. */
export const storyBlob = pgTable("story_blob", {
  campaignId: campaignId().primaryKey(),
  sha256: text("sha256").notNull(),
  /** The head at the time. Only a later transaction can have made the same bytes a book. */
  seq: counter("seq"),
});
