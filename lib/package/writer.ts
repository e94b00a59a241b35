import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import Sqlite, { type Database } from "better-sqlite3";
import { hashText } from "../campaign/hash.ts";
import { canonical, isNumber, type Json, type JsonObject, parseJson, toNumber } from "../campaign/json.ts";
import { type Checkpoint, type Metadata, manifestOf, type Seat } from "../campaign/record.ts";
import { isContractRow, type Row } from "../campaign/rows.ts";
import type { Settings } from "../campaign/settings.ts";
import type { Base } from "../campaign/snapshot.ts";
import type { Tip } from "../campaign/state.ts";
import { type Transaction, transactionId } from "../campaign/transaction.ts";
import { ALL_TABLES, type Column, columnsOf, DATABASE, FORMAT, MANIFEST, ROW_TABLES, type Table } from "./layout.ts";
import { manifestText } from "./manifest.ts";
import { digestOf, Projections } from "./projections.ts";
import { writeZip } from "./zip.ts";

/** What a package holds besides its log and its rows. */
export interface Contents {
  title: string;
  metadata: Metadata;
  manifestExtras: JsonObject;
  settings: Settings;
  base: Base;
  snapshot: Row[];
  seats: Seat[];
  tip: Tip;
  updatedAt: string;
  checkpoints: Checkpoint[];
  /** Each file's digest, by path. */
  digests: Map<string, string>;
}

const HOMES = new Map(Object.entries(ROW_TABLES));

type Fields = Record<string, Json | undefined>;

function cellOf({ json, nullable }: Column, value: Json = null): unknown {
  if (json) return nullable && value === null ? null : canonical(value);
  if (typeof value === "boolean") return Number(value);
  return isNumber(value) ? toNumber(value) : value;
}

/** Writes a package: give it the log, then the rows, then call `finish`. The database file may hold other tables. */
export class PackageWriter {
  readonly #db: Database;
  readonly #inserts = new Map<Table, (fields: Fields) => void>();
  readonly #projections = new Projections();
  #campaignTime: Json = null;

  constructor(private readonly databaseFile: string) {
    this.#db = new Sqlite(databaseFile);
    this.#db.exec("PRAGMA trusted_schema = OFF");
    // The file is scratch until it is zipped, so a crash has nothing to protect.
    this.#db.exec("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF; BEGIN");
    for (const [table, columns] of Object.entries(ALL_TABLES)) {
      const definitions = Object.entries(columns).map(([name, type]) => `\n  ${name} ${type}`);
      this.#db.exec(`CREATE TABLE ${table} (${definitions}\n)`);
    }
  }

  addTransaction({ seq, hash, entry, committedAt, opening, holds }: Transaction): void {
    this.#insert("transaction_log", {
      ...entry,
      seq,
      transaction_id: transactionId(hash),
      transaction_hash: hash,
      declaration_sha256: hashText(entry.declaration),
      committed_at: committedAt,
    });
    if (opening || holds) this.#insert("turnkeeper_sealed", { seq, opening: opening && parseJson(opening), holds });
  }

  addRow(row: Row): void {
    const place = { visibility: row.sealed ? "SEALED" : "VISIBLE", last_changed_state_head: row.head };
    const home = isContractRow(row) ? HOMES.get(row.kind) : undefined;
    if (home)
      this.#insert(home.table, {
        provenance: "SEALED",
        ...row.body,
        [home.id]: row.kind === "status" ? 1 : row.id,
        ...place,
      });
    else this.#insert("turnkeeper_row", { kind: row.kind, id: row.id, body: row.body, ...place });
    this.#projections.add(row);
    if (row.kind === "status") this.#campaignTime = row.body.campaign_time;
  }

  finish(contents: Contents, read: (sha256: string) => Readable, zipFile: string) {
    const { metadata, tip, updatedAt, checkpoints, digests } = contents;
    const lastCheckpointId = checkpoints.at(-1)?.checkpoint_id ?? null;
    const payloads = this.#projections.finish(tip, lastCheckpointId);
    const at = { state_head_id: tip.head, transaction_hash: tip.hash };
    const now = { singleton: 1, updated_at: updatedAt };
    this.#insert("campaign_metadata", metadata);
    this.#insert("state_head", { ...now, ...at, campaign_time: this.#campaignTime });
    this.#insert("manifest_recovery", {
      ...now,
      target_state_head: tip.head,
      target_transaction_hash: tip.hash,
      pending: 0,
    });
    for (const checkpoint of checkpoints) this.#insert("checkpoint", checkpoint);
    for (const [projection_kind, payload] of payloads) {
      this.#insert("current_projection", {
        projection_kind,
        ...at,
        content_sha256: digestOf(payload),
        visibility: "VISIBLE",
        payload,
      });
    }
    const { title, settings, base, snapshot, seats } = contents;
    this.#insert("turnkeeper_campaign", { format: FORMAT, title, base, settings });
    for (const seat of seats) this.#insert("turnkeeper_seat", seat);
    // Until a transaction commits to the snapshot, the next import takes its own, and needs only what we knew besides.
    const committedTo = base.snapshot_seq !== tip.seq;
    for (const row of snapshot)
      if (committedTo || row.sealed || row.seq !== undefined || row.kind === "file")
        this.#insert("turnkeeper_snapshot", { row });
    this.#db.exec("COMMIT");
    this.close();

    const resumeHash = digestOf(payloads.get("recap") ?? "");
    const manifest = {
      ...manifestOf({ metadata, stamp: tip, resumeHash, digests, lastCheckpointId, updatedAt }),
      ...contents.manifestExtras,
    };
    const files = new Map([...digests].map(([path, sha256]) => [path, () => read(sha256)]));
    files.set(MANIFEST, () => Readable.from([Buffer.from(manifestText(manifest))]));
    files.set(DATABASE, () => createReadStream(this.databaseFile, { highWaterMark: 1 << 20 }));
    return writeZip(files, zipFile);
  }

  close(): void {
    this.#db.close();
  }

  #insert(table: Table, fields: Fields): void {
    let insert = this.#inserts.get(table);
    if (!insert) {
      const columns = columnsOf(table);
      const statement = this.#db.prepare(`INSERT INTO ${table} VALUES (${columns.map(() => "?")})`);
      insert = (values) => statement.run(columns.map((column) => cellOf(column, values[column.field])));
      this.#inserts.set(table, insert);
    }
    insert(fields);
  }
}
