import { sql } from "drizzle-orm";
import { boolean, index, integer, pgTable, primaryKey, text, unique, uuid } from "drizzle-orm/pg-core";
import { bytes, campaignId, counter, freeText, jsonText, key, time } from "./columns.ts";
import { group } from "./groups.ts";

/** One row. */
export const installation = pgTable("installation", {
  /** Keeps this database's keys apart from others' on a shared Redis. */
  id: uuid("id").primaryKey().defaultRandom(),
  /** The vault's key where the operator has given none, and no folder is shared. */
  key: text("key").notNull().default(sql`gen_random_uuid()::text || gen_random_uuid()::text`),
});

export const campaign = pgTable(
  "campaign",
  {
    id: uuid("id").primaryKey(),
    groupId: uuid("group_id").references(() => group.id),
    title: freeText("title").notNull(),
    settings: jsonText("settings").notNull(),
    settingsVersion: integer("settings_version").notNull().default(1),
    paused: boolean("paused").notNull().default(false),
    /** The package's `campaign_metadata` row. */
    metadata: jsonText("metadata").notNull(),
    /** Fields of an imported manifest that are not the contract's. */
    manifestExtras: jsonText("manifest_extras").notNull(),
    /** The random key behind salts and dice seeds. It never leaves the server. */
    key: text("key").notNull(),
    base: jsonText("base").notNull(),
    /** What the first transaction after an import's snapshot commits to. */
    snapshotSeal: jsonText("snapshot_seal"),
    archivedAt: time("archived_at"),
    createdAt: time("created_at").notNull().defaultNow(),
  },
  (t) => [index("campaign_group").on(t.groupId, t.id)],
);

/** The one place that says where a campaign stands. The manifest and every projection take their head from it. */
export const campaignHead = pgTable("campaign_head", {
  campaignId: campaignId().primaryKey(),
  seq: counter("seq"),
  head: text("state_head").notNull(),
  hash: text("transaction_hash").notNull(),
  /** Rises with each grant of the lock. A commit under an older fence is refused. */
  fence: counter("fence").default(0),
  eventSeq: counter("event_seq").default(0),
  /** No turn at or before this place in the inbox is still waiting. */
  settledSeq: counter("settled_seq").default(0),
  /** Rulings whose dice are cast and not yet in the log. The next transaction takes them in. */
  casts: jsonText("casts"),
  updatedAt: time("updated_at").notNull().defaultNow(),
});

export const transactionLog = pgTable(
  "transaction_log",
  {
    campaignId: campaignId(),
    seq: counter("seq"),
    turnKey: key("turn_key").notNull(),
    hash: text("hash").notNull(),
    entry: jsonText("entry").notNull(),
    committedAt: freeText("committed_at").notNull(),
    // These three are not part of the log that players see.
    opening: jsonText("opening"),
    reversal: jsonText("reversal"),
    holds: jsonText("holds"),
  },
  (t) => [primaryKey({ columns: [t.campaignId, t.seq] }), unique().on(t.campaignId, t.turnKey)],
);

/** The size of a log as far as `seq`. It is brought up to date when a quota asks, so a commit writes nothing for it. */
export const logSize = pgTable("log_size", {
  campaignId: campaignId().primaryKey(),
  seq: counter("seq"),
  bytes: counter("bytes"),
});

const rowColumns = () => ({
  campaignId: campaignId(),
  kind: key("kind").notNull(),
  key: key("key").notNull(),
  sealed: boolean("sealed").notNull(),
  position: counter("position"),
  data: jsonText("data").notNull(),
});

/** The ledger, timeline and recap, which only grow. */
export const storyRow = pgTable("story_row", rowColumns(), (t) => [
  primaryKey({ columns: [t.campaignId, t.kind, t.key] }),
  index("story_row_order").on(t.campaignId, t.sealed, t.kind, t.position),
]);

/** Every other kind of row. These change in place, and a worker holds them all. */
export const stateRow = pgTable("state_row", rowColumns(), (t) => [
  primaryKey({ columns: [t.campaignId, t.kind, t.key] }),
]);

/** The rows as an import found them, which is where replay starts when the log before is another engine's. */
export const snapshotRow = pgTable("snapshot_row", rowColumns(), (t) => [
  primaryKey({ columns: [t.campaignId, t.position] }),
]);

/** The outbox. A commit's event only points at its transaction. */
export const event = pgTable(
  "event",
  {
    campaignId: campaignId(),
    seq: counter("seq"),
    type: text("type").notNull(),
    transactionSeq: counter("transaction_seq"),
    data: jsonText("data"),
    at: time("at").notNull().defaultNow(),
  },
  (t) => [primaryKey({ columns: [t.campaignId, t.seq] })],
);

export const checkpoint = pgTable(
  "checkpoint",
  {
    campaignId: campaignId().references(() => campaign.id),
    /** Imported checkpoints count up to zero; later ones take their event's number. */
    position: counter("position"),
    data: jsonText("data").notNull(),
  },
  (t) => [primaryKey({ columns: [t.campaignId, t.position] })],
);

/** The files that a campaign was founded with, but for books, which are rows. The bytes are the campaign's blob named by `sha256`. */
export const campaignFile = pgTable(
  "campaign_file",
  {
    campaignId: campaignId().references(() => campaign.id),
    key: key("key").notNull(),
    path: freeText("path").notNull(),
    sha256: text("sha256").notNull(),
    loggedAs: text("logged_as"),
  },
  (t) => [primaryKey({ columns: [t.campaignId, t.key] })],
);

/** Large bytes, in pieces, so that any process can stream them. The owner is a campaign or a job. */
export const blobChunk = pgTable(
  "blob_chunk",
  {
    owner: uuid("owner").notNull(),
    name: key("name").notNull(),
    index: integer("index").notNull(),
    bytes: bytes("bytes").notNull(),
    createdAt: time("created_at").notNull().defaultNow(),
  },
  (t) => [primaryKey({ columns: [t.owner, t.name, t.index] })],
);
