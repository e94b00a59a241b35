import { chmod, copyFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import Sqlite, { type Database } from "better-sqlite3";
import * as z from "zod";
import { hashText } from "../campaign/hash.ts";
import { asDouble, canonical, JsonError, type JsonObject, parseJson } from "../campaign/json.ts";
import {
  type Checkpoint,
  CheckpointShape,
  HASHED_FILES,
  type Metadata,
  MetadataShape,
  type Seat,
  SeatShape,
} from "../campaign/record.ts";
import { quote } from "../campaign/refusal.ts";
import { isContractRow, RefShape, type Row, RowShape, STATUS_ID } from "../campaign/rows.ts";
import { SettingsShape } from "../campaign/settings.ts";
import { AnyJson, describeIssues } from "../campaign/shapes.ts";
import { BaseShape } from "../campaign/snapshot.ts";
import { EntryShape, type Transaction, transactionId } from "../campaign/transaction.ts";
import { PackageError } from "./error.ts";
import {
  ALL_TABLES,
  columnsOf,
  DATABASE,
  FORMAT,
  MANIFEST,
  OUR_TABLES,
  ROW_TABLES,
  TABLES,
  type Table,
} from "./layout.ts";
import { extrasOf, readManifestFile } from "./manifest.ts";
import type { Member, Members } from "./members.ts";
import { digestOf } from "./projections.ts";
import { openUntrusted, withoutSqliteSidecars } from "./sqlite-guard.ts";

/** A table row: as SQLite gives it, or with its JSON read and `_json` dropped from the names. */
type Fields = Record<string, unknown>;

const columnNames = (tables: Record<string, object>) =>
  Object.fromEntries(Object.entries(tables).map(([table, columns]) => [table, Object.keys(columns)]));

const Flag = z.literal([0, 1]).transform(Boolean);
const StoredMetadata = MetadataShape.extend({ production: Flag });
const StoredHead = z.object({ state_head_id: z.string(), transaction_hash: z.string(), campaign_time: AnyJson });
const StoredProjection = StoredHead.omit({ campaign_time: true }).extend({
  projection_kind: z.string(),
  content_sha256: z.string(),
  visibility: z.string(),
  payload: z.string(),
});
const StoredTransaction = z.object({
  seq: z
    .int()
    .min(0)
    .max(2 ** 29),
  transaction_id: z.string(),
  transaction_hash: z.string(),
  declaration_sha256: z.string(),
  committed_at: z.string(),
  committed: z.literal(1, "the transaction was never committed; delete its row"),
});
const StoredOurs = z.object({
  format: z.literal(FORMAT, "a newer Turnkeeper wrote this package; upgrade to read it"),
  title: z.string().min(1),
  base: BaseShape,
  settings: SettingsShape,
});
const StoredSealed = z.object({ seq: z.int(), opening: AnyJson, holds: RefShape.array().nullable() });
const Visibility = z.enum(["VISIBLE", "SEALED"]);

/** An opened package. Nothing in it is trusted: what cannot be read throws a PackageError that says where. */
export class CampaignPackage {
  readonly #db: Database;
  readonly #names: Set<string>;
  readonly members: Members;

  constructor(members: Members) {
    this.members = withoutSqliteSidecars(members);
    for (const path of Object.values(HASHED_FILES)) this.member(path);
    this.#db = openUntrusted(this.member(DATABASE).file, columnNames(TABLES), columnNames(OUR_TABLES));
    this.#names = new Set(this.#db.prepare<[], string>("SELECT lower(tbl_name) FROM sqlite_schema").pluck().all());
  }

  close(): void {
    this.#db.close();
  }

  member(path: string): Member {
    const member = this.members.files.get(path);
    if (!member) throw new PackageError(`The package has no ${path}.`);
    return member;
  }

  manifest(): JsonObject {
    return readManifestFile(this.member(MANIFEST));
  }

  manifestExtras(): JsonObject {
    return extrasOf(this.manifest(), this.metadata());
  }

  /** What we wrote of the campaign, if the package has been ours. */
  ours(): z.infer<typeof StoredOurs> | undefined {
    return this.#names.has("turnkeeper_campaign") ? this.#one("turnkeeper_campaign", StoredOurs) : undefined;
  }

  snapshot(): Row[] {
    return [...this.#read("turnkeeper_snapshot", ({ row }) => RowShape.parse(row))];
  }

  seats(): Seat[] {
    return [...this.#read("turnkeeper_seat", (fields) => SeatShape.parse(fields))];
  }

  metadata(): Metadata {
    return this.#one("campaign_metadata", StoredMetadata);
  }

  head(): z.infer<typeof StoredHead> {
    return this.#one("state_head", StoredHead);
  }

  checkpoints(): Checkpoint[] {
    return [...this.#read("checkpoint", (fields) => CheckpointShape.parse(fields))];
  }

  projections(): Iterable<z.infer<typeof StoredProjection>> {
    return this.#read("current_projection", (fields) => StoredProjection.parse(fields));
  }

  log(): Iterable<Transaction> {
    const apart = new Map(
      [...this.#read("turnkeeper_sealed", (fields) => StoredSealed.parse(fields))].map((kept) => [kept.seq, kept]),
    );
    return this.#read("transaction_log", (fields) => {
      const { seq, transaction_hash: hash, ...stored } = StoredTransaction.parse(fields);
      const entry = EntryShape.parse({ ...fields, committed: true });
      if (stored.transaction_id !== transactionId(hash))
        throw new CellError("its transaction_id does not match its hash");
      if (stored.declaration_sha256 !== hashText(entry.declaration)) {
        throw new CellError("its declaration does not match declaration_sha256, so the chain is broken");
      }
      const { opening = null, holds } = apart.get(seq) ?? {};
      const kept = { opening: opening === null ? undefined : canonical(opening), holds: holds ?? undefined };
      return { seq, hash, entry, text: canonical(entry), committedAt: stored.committed_at, ...kept };
    });
  }

  /** Every row, each kind in story order. */
  *rows(): Generator<Row> {
    let position = 0;
    const place = ({ visibility = "SEALED", last_changed_state_head: head }: Fields) => ({
      sealed: Visibility.parse(visibility) === "SEALED",
      position: position++,
      head,
    });
    for (const [kind, { table, id }] of Object.entries(ROW_TABLES)) {
      yield* this.#read(table, (body) => {
        if (typeof body.amount === "number") body.amount = asDouble(body.amount + 0);
        const status = kind === "status" && { id: STATUS_ID, sealed: false };
        return RowShape.parse({ kind, id: body[id], body, ...place(body), ...status });
      });
    }
    yield* this.#read("turnkeeper_row", (fields) => {
      const row = RowShape.parse({ ...fields, ...place(fields) });
      if (isContractRow(row)) throw new CellError(`a ${row.kind} row belongs in the contract's own table`);
      return row;
    });
  }

  /** The files to keep as they are. Unknown tables are among them, as a database with the known ones taken out. */
  async carriedFiles(scratch: string): Promise<Map<string, Member>> {
    const files = new Map(this.members.files);
    files.delete(MANIFEST);
    files.delete(DATABASE);
    const unknown = [...this.#names].some((name) => !name.startsWith("sqlite_") && !Object.hasOwn(ALL_TABLES, name));
    const marked = ["user_version", "application_id"].some((pragma) => this.#db.pragma(pragma, { simple: true }));
    if (!unknown && !marked) return files;

    const file = join(scratch, "carried.sqlite");
    await copyFile(this.member(DATABASE).file, file);
    await chmod(file, 0o600);
    const rest = new Sqlite(file);
    try {
      rest.exec("PRAGMA trusted_schema = OFF; PRAGMA foreign_keys = OFF; PRAGMA ignore_check_constraints = ON");
      rest.exec("PRAGMA journal_mode = MEMORY");
      for (const table of Object.keys(ALL_TABLES)) rest.exec(`DROP TABLE IF EXISTS ${table}`);
      rest.exec("VACUUM");
    } finally {
      rest.close();
    }
    const bytes = await readFile(file);
    return files.set(DATABASE, { file, size: bytes.length, sha256: digestOf(bytes) });
  }

  #one<T>(table: Table, shape: z.ZodType<T>): T {
    const [first, second] = this.#read(table, (fields) => shape.parse(fields));
    if (first === undefined || second !== undefined) throw new PackageError(`${table} must have exactly one row.`);
    return first;
  }

  *#read<T>(table: Table, make: (fields: Fields) => T): Generator<T> {
    if (!this.#names.has(table)) return;
    const decode = decoder(table);
    const order = table === "transaction_log" ? "seq" : "rowid";
    const select = `SELECT rowid AS "#", ${Object.keys(ALL_TABLES[table]).join(", ")} FROM ${table} ORDER BY ${order}`;
    for (const cells of this.#db.prepare<[], Fields>(select).iterate()) {
      let made: T;
      try {
        made = make(decode(cells));
      } catch (error) {
        if (!(error instanceof z.ZodError || error instanceof CellError || error instanceof JsonError)) throw error;
        const where = typeof cells.turn_id === "string" ? `turn ${quote(cells.turn_id)}` : `row ${cells["#"]}`;
        throw new PackageError(
          `${table}, ${where}: ${error instanceof z.ZodError ? describeIssues(error) : error.message}`,
        );
      }
      yield made;
    }
  }
}

class CellError extends Error {}

function decoder(table: Table): (cells: Fields) => Fields {
  const columns = columnsOf(table);
  return (cells) => {
    const fields: Fields = {};
    for (const { name, field, json, nullable } of columns) {
      const cell = cells[name];
      fields[field] = !json || (nullable && cell === null) ? cell : parseCell(name, cell);
    }
    return fields;
  };
}

function parseCell(column: string, cell: unknown) {
  if (typeof cell !== "string") throw new CellError(`${column} is not text`);
  try {
    return parseJson(cell);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    // The parser's own message quotes the cell, which may be sealed.
    const unparsed = error.message.startsWith("not valid JSON");
    const cause = /\b(NaN|Infinity)\b/.test(cell) ? "holds NaN or Infinity, which JSON cannot" : "is not valid JSON";
    throw new CellError(unparsed ? `${column} ${cause}` : `${column}: ${error.message}`);
  }
}
