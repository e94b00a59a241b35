import { chmod, copyFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import Sqlite, { type Database } from "better-sqlite3";
import * as z from "zod";
import { hashText } from "../campaign/hash.ts";
import { asDouble, canonical, field, JsonError, type JsonObject, parseJson } from "../campaign/json.ts";
import { type Checkpoint, CheckpointShape, HASHED_FILES, type Metadata, MetadataShape } from "../campaign/record.ts";
import { quote } from "../campaign/refusal.ts";
import { type Row, RowShape, STATUS_ID } from "../campaign/rows.ts";
import { describeIssues } from "../campaign/shapes.ts";
import { EntryShape, type Transaction, transactionId } from "../campaign/transaction.ts";
import { PackageError } from "./error.ts";
import { columnsOf, DATABASE, MANIFEST, ROW_TABLES, TABLES, type Table } from "./layout.ts";
import { extrasOf, OURS, readManifestFile } from "./manifest.ts";
import type { Member, Members } from "./members.ts";
import { digestOf } from "./projections.ts";
import { openUntrusted, withoutSqliteSidecars } from "./sqlite-guard.ts";

type Cells = Record<string, unknown>;

const COLUMN_NAMES = Object.fromEntries(
  Object.entries(TABLES).map(([table, columns]) => [table, Object.keys(columns)]),
);

const Flag = z.literal([0, 1]).transform(Boolean);
const StoredMetadata = MetadataShape.extend({ production: Flag });
const StoredHead = z.object({ state_head_id: z.string(), transaction_hash: z.string() });
const StoredProjection = StoredHead.extend({
  projection_kind: z.string(),
  content_sha256: z.string(),
  visibility: z.string(),
  payload_json: z.string(),
});
const StoredTransaction = z.object({
  seq: z.int().min(0),
  transaction_id: z.string(),
  transaction_hash: z.string(),
  declaration_sha256: z.string(),
  committed_at: z.string(),
  committed: z.literal(1, "the transaction was never committed; delete its row"),
});
const Visibility = z.enum(["VISIBLE", "SEALED"]);

/** An opened package. Nothing in it is trusted: what cannot be read throws a PackageError that says where. */
export class CampaignPackage {
  readonly #db: Database;
  readonly members: Members;

  constructor(members: Members) {
    this.members = withoutSqliteSidecars(members);
    for (const path of Object.values(HASHED_FILES)) this.member(path);
    this.#db = openUntrusted(this.member(DATABASE).file, COLUMN_NAMES, {});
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

  title(): string | undefined {
    return z.string().min(1).safeParse(field(this.manifest()[OURS], "title")).data;
  }

  metadata(): Metadata {
    return this.#one("campaign_metadata", StoredMetadata);
  }

  head(): z.infer<typeof StoredHead> {
    return this.#one("state_head", StoredHead);
  }

  checkpoints(): Checkpoint[] {
    return [...this.#read("checkpoint", (cells) => CheckpointShape.parse(cells))];
  }

  projections(): Iterable<z.infer<typeof StoredProjection>> {
    return this.#read("current_projection", (cells) => StoredProjection.parse(cells));
  }

  log(): Iterable<Transaction> {
    const decode = decoder("transaction_log");
    return this.#read("transaction_log", (cells) => {
      const stored = StoredTransaction.parse(cells);
      const entry = EntryShape.parse({ ...decode(cells), committed: true });
      if (stored.transaction_id !== transactionId(stored.transaction_hash))
        throw new CellError("its transaction_id does not match its hash");
      if (stored.declaration_sha256 !== hashText(entry.declaration)) {
        throw new CellError("its declaration does not match declaration_sha256, so the chain is broken");
      }
      return {
        seq: stored.seq,
        hash: stored.transaction_hash,
        entry,
        text: canonical(entry),
        committedAt: stored.committed_at,
      };
    });
  }

  /** Every row, each kind in story order. */
  *rows(): Generator<Row> {
    let position = 0;
    for (const [kind, { table, id }] of Object.entries(ROW_TABLES)) {
      const decode = decoder(table);
      yield* this.#read(table, (cells) => {
        const body = decode(cells);
        if (typeof body.amount === "number") body.amount = asDouble(body.amount + 0);
        const sealed = "visibility" in cells ? Visibility.parse(cells.visibility) === "SEALED" : kind === "secret";
        const rowId = kind === "status" ? STATUS_ID : cells[id];
        return RowShape.parse({
          kind,
          id: rowId,
          sealed,
          body,
          position: position++,
          head: cells.last_changed_state_head,
        });
      });
    }
  }

  /** The files to keep as they are. Unknown tables are among them, as a database with the known ones taken out. */
  async carriedFiles(scratch: string): Promise<Map<string, Member>> {
    const files = new Map(this.members.files);
    files.delete(MANIFEST);
    files.delete(DATABASE);
    const owners = this.#db.prepare<[], string>("SELECT tbl_name FROM sqlite_schema").pluck().all();
    const unknown = owners.some((name) => !name.startsWith("sqlite_") && !Object.hasOwn(TABLES, name.toLowerCase()));
    const marked = ["user_version", "application_id"].some((pragma) => this.#db.pragma(pragma, { simple: true }));
    if (!unknown && !marked) return files;

    const file = join(scratch, "carried.sqlite");
    await copyFile(this.member(DATABASE).file, file);
    await chmod(file, 0o600);
    const rest = new Sqlite(file);
    try {
      rest.exec("PRAGMA trusted_schema = OFF; PRAGMA foreign_keys = OFF; PRAGMA ignore_check_constraints = ON");
      rest.exec("PRAGMA journal_mode = MEMORY");
      for (const table of Object.keys(TABLES)) rest.exec(`DROP TABLE IF EXISTS ${table}`);
      rest.exec("VACUUM");
    } finally {
      rest.close();
    }
    const bytes = await readFile(file);
    return files.set(DATABASE, { file, size: bytes.length, sha256: digestOf(bytes) });
  }

  #one<T>(table: Table, shape: z.ZodType<T>): T {
    const [first, second] = this.#read(table, (cells) => shape.parse(cells));
    if (first === undefined || second !== undefined) throw new PackageError(`${table} must have exactly one row.`);
    return first;
  }

  *#read<T>(table: Table, make: (cells: Cells) => T): Generator<T> {
    const order = table === "transaction_log" ? "seq" : "rowid";
    const select = `SELECT rowid AS "#", ${Object.keys(TABLES[table]).join(", ")} FROM ${table} ORDER BY ${order}`;
    for (const cells of this.#db.prepare<[], Cells>(select).iterate()) {
      let made: T;
      try {
        made = make(cells);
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

/** Reads a table's JSON columns, and names each field without its `_json`. */
function decoder(table: Table): (cells: Cells) => Cells {
  const columns = columnsOf(table);
  return (cells) => {
    const fields: Cells = {};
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
