/** The names and tables of a Contract 1.1 package. */
import type { Kind } from "../campaign/rows.ts";

export const MANIFEST = "CAMPAIGN_MANIFEST.json";
export const DATABASE = "campaign.sqlite";

const TEXT = "TEXT NOT NULL";
const OPTIONAL = "TEXT";
const KEY = "TEXT PRIMARY KEY";
const UNIQUE = "TEXT NOT NULL UNIQUE";
const SINGLETON = "INTEGER PRIMARY KEY CHECK (singleton = 1)";
const VISIBILITY = "TEXT NOT NULL CHECK (visibility IN ('VISIBLE', 'SEALED'))";
const flag = (name: string) => `INTEGER NOT NULL CHECK (${name} IN (0, 1))`;

const storyTail = { provenance: TEXT, visibility: VISIBILITY, last_changed_state_head: TEXT };

/** Each table's columns, in the order in which other engines expect them. */
export const TABLES = {
  campaign_metadata: {
    campaign_id: KEY,
    campaign_schema_version: TEXT,
    engine_contract_version: TEXT,
    compatible_engine: TEXT,
    production: flag("production"),
    genesis_id: TEXT,
    genesis_hash: TEXT,
    created_at: TEXT,
  },
  state_head: {
    singleton: SINGLETON,
    state_head_id: TEXT,
    transaction_hash: TEXT,
    campaign_time_json: TEXT,
    updated_at: TEXT,
  },
  transaction_log: {
    seq: "INTEGER PRIMARY KEY AUTOINCREMENT",
    transaction_id: UNIQUE,
    turn_id: UNIQUE,
    declaration: TEXT,
    declaration_sha256: TEXT,
    prior_state_head: TEXT,
    resulting_state_head: UNIQUE,
    previous_transaction_hash: TEXT,
    transaction_hash: UNIQUE,
    phase_before: TEXT,
    phase_after: TEXT,
    campaign_time_before_json: TEXT,
    campaign_time_after_json: TEXT,
    domain_delta_json: TEXT,
    validation_receipt_json: TEXT,
    source_references_json: TEXT,
    committed: flag("committed"),
    committed_at: TEXT,
  },
  campaign_status: {
    singleton: SINGLETON,
    phase: TEXT,
    campaign_time_json: TEXT,
    location: OPTIONAL,
    condition_json: TEXT,
    resources_json: TEXT,
    notes_json: TEXT,
    provenance: TEXT,
    last_changed_state_head: TEXT,
  },
  ledger_entry: {
    entry_id: KEY,
    campaign_time_json: TEXT,
    account: TEXT,
    amount: "REAL NOT NULL",
    unit: TEXT,
    memo: TEXT,
    ...storyTail,
  },
  progress_instance: {
    progress_id: KEY,
    model_type: TEXT,
    title: TEXT,
    owner_id: TEXT,
    status: TEXT,
    visibility: VISIBILITY,
    state_json: TEXT,
    prerequisites_json: TEXT,
    blockers_json: TEXT,
    dependencies_json: TEXT,
    source_authority: TEXT,
    created_at_campaign_time: OPTIONAL,
    last_changed_state_head: TEXT,
    legacy_progress_json: OPTIONAL,
  },
  timeline_event: { event_id: KEY, campaign_time_json: TEXT, summary: TEXT, ...storyTail },
  recap_entry: { recap_id: KEY, campaign_time_json: TEXT, text: TEXT, ...storyTail },
  sealed_state: {
    sealed_id: KEY,
    scope: TEXT,
    payload_json: TEXT,
    provenance: "TEXT NOT NULL CHECK (provenance = 'SEALED')",
    last_changed_state_head: TEXT,
  },
  current_projection: {
    projection_kind: KEY,
    state_head_id: TEXT,
    transaction_hash: TEXT,
    content_sha256: TEXT,
    visibility: "TEXT NOT NULL CHECK (visibility = 'VISIBLE')",
    payload_json: TEXT,
  },
  checkpoint: {
    checkpoint_id: KEY,
    state_head_id: TEXT,
    transaction_hash: TEXT,
    checkpoint_kind: TEXT,
    created_at_campaign_time: OPTIONAL,
    created_at: TEXT,
  },
  manifest_recovery: {
    singleton: SINGLETON,
    target_state_head: TEXT,
    target_transaction_hash: TEXT,
    pending: flag("pending"),
    updated_at: TEXT,
  },
} satisfies Record<string, Record<string, string>>;

/** Our own tables. Other engines carry them along untouched, and another engine's package has none. */
export const OUR_TABLES = {
  turnkeeper_campaign: { format: "INTEGER NOT NULL", title: TEXT, base_json: TEXT, settings_json: TEXT },
  /** The rows that the contract has no table for. */
  turnkeeper_row: { kind: TEXT, id: TEXT, visibility: VISIBILITY, body_json: TEXT, last_changed_state_head: TEXT },
  /** What is kept apart from a transaction, in a GM's package. */
  turnkeeper_sealed: { seq: "INTEGER PRIMARY KEY", opening_json: OPTIONAL, holds_json: OPTIONAL },
  turnkeeper_snapshot: { row_json: TEXT },
  turnkeeper_seat: { seat: KEY, name: OPTIONAL, character: OPTIONAL },
};

export const FORMAT = 1;

export const ALL_TABLES = { ...TABLES, ...OUR_TABLES };
export type Table = keyof typeof ALL_TABLES;

/** Where each kind of row lives, and which column is its id. */
export const ROW_TABLES = {
  status: { table: "campaign_status", id: "singleton" },
  ledger: { table: "ledger_entry", id: "entry_id" },
  project: { table: "progress_instance", id: "progress_id" },
  timeline: { table: "timeline_event", id: "event_id" },
  recap: { table: "recap_entry", id: "recap_id" },
  secret: { table: "sealed_state", id: "sealed_id" },
} as const satisfies Partial<Record<Kind, { table: Table; id: string }>>;

export interface Column {
  name: string;
  /** The name without `_json`. */
  field: string;
  json: boolean;
  nullable: boolean;
}

export function columnsOf(table: Table): Column[] {
  return Object.entries(ALL_TABLES[table]).map(([name, type]) => ({
    name,
    field: name.replace(/_json$/, ""),
    // A projection's payload runs to megabytes, and is only ever compared, so it stays as text.
    json:
      table === "progress_instance" && name === "created_at_campaign_time"
        ? true
        : name.endsWith("_json") && table !== "current_projection",
    nullable: type === OPTIONAL,
  }));
}
