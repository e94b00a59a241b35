import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import Sqlite, { type Database } from "better-sqlite3";
import { hashText } from "../campaign/hash.ts";
import { canonical, isNumber, type Json, type JsonObject, toNumber } from "../campaign/json.ts";
import { type Checkpoint, type Metadata, manifestOf } from "../campaign/record.ts";
import type { Row } from "../campaign/rows.ts";
import type { Tip } from "../campaign/state.ts";
import { type Transaction, transactionId } from "../campaign/transaction.ts";
import { type Column, columnsOf, DATABASE, MANIFEST, ROW_TABLES, TABLES, type Table } from "./layout.ts";
import { manifestText, OURS } from "./manifest.ts";
import { digestOf, Projections } from "./projections.ts";
import { writeZip } from "./zip.ts";

/** What a package holds besides its log and its rows. */
export interface Contents {
  title: string;
  metadata: Metadata;
  manifestExtras: JsonObject;
  tip: Tip;
  updatedAt: string;
  checkpoints: Checkpoint[];
  /** Each file's digest, by path. */
  digests: Map<string, string>;
}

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
    for (const [table, columns] of Object.entries(TABLES)) {
      const definitions = Object.entries(columns).map(([name, type]) => `\n  ${name} ${type}`);
      this.#db.exec(`CREATE TABLE ${table} (${definitions}\n)`);
    }
  }

  addTransactions(log: Iterable<Transaction>): void {
    for (const { seq, hash, entry, committedAt } of log) {
      this.#insert("transaction_log", {
        ...entry,
        seq,
        transaction_id: transactionId(hash),
        transaction_hash: hash,
        declaration_sha256: hashText(entry.declaration),
        committed_at: committedAt,
      });
    }
  }

  addRows(rows: Iterable<Row>): void {
    for (const row of rows) {
      const { table, id } = ROW_TABLES[row.kind];
      const visibility = row.sealed ? "SEALED" : "VISIBLE";
      const key = row.kind === "status" ? 1 : row.id;
      this.#insert(table, {
        provenance: "SEALED",
        ...row.body,
        [id]: key,
        visibility,
        last_changed_state_head: row.head,
      });
      this.#projections.add(row);
      if (row.kind === "status") this.#campaignTime = row.body.campaign_time;
    }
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
    const project = this.#db.prepare("INSERT INTO current_projection VALUES (?, ?, ?, ?, 'VISIBLE', ?)");
    for (const [kind, payload] of payloads) project.run(kind, tip.head, tip.hash, digestOf(payload), payload);
    this.#db.exec("COMMIT");
    this.close();

    const resumeHash = digestOf(payloads.get("recap") ?? "");
    const manifest = {
      ...manifestOf({ metadata, stamp: tip, resumeHash, digests, lastCheckpointId, updatedAt }),
      ...contents.manifestExtras,
      [OURS]: { format: 1, title: contents.title },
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
