import {
  chmodSync,
  closeSync,
  copyFileSync,
  mkdtempSync,
  openSync,
  readSync,
  rmSync,
  statSync,
  writeSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite, { type Database } from "better-sqlite3";
import { PackageError, quoteNames, RESTORE } from "./error.ts";
import type { Members } from "./members.ts";
import { checkSchema, type TableColumns } from "./sqlite-schema.ts";

const MAGIC = "SQLite format 3\0";
const HEADER_BYTES = 100;
const PAGE_SIZE_AT = 16;
const JOURNAL_MODE_AT = 18;
const ROLLBACK_JOURNAL = Buffer.from([1, 1]);

/** Refuses a package whose database has writes still in a side file, and drops the side files that hold nothing. */
export function withoutSqliteSidecars({ files, warnings }: Members): Members {
  const kept = new Map(files);
  for (const path of ["campaign.sqlite-wal", "campaign.sqlite-journal"]) {
    if (kept.get(path)?.size) {
      throw new PackageError(
        `${path} is not empty, so campaign.sqlite alone may lack turns or hold half of one. Close the program that has the campaign open, run \`sqlite3 campaign.sqlite "PRAGMA quick_check"\` in its folder to settle it, then remove the side file if it is still there.`,
      );
    }
    kept.delete(path);
  }
  kept.delete("campaign.sqlite-shm");
  return { files: kept, warnings };
}

/**
 * Opens a database that anyone may have written, read-only. The records map table names to their exact columns.
 * The caller closes it. Other views are allowed but not vetted, so never select from one.
 */
export function openUntrusted(file: string, required: TableColumns, optional: TableColumns): Database {
  let db: Database | undefined;
  try {
    checkHeader(file);
    db = openPrivateCopy(file);
    db.pragma("trusted_schema = OFF");
    db.pragma("ignore_check_constraints = ON");
    db.pragma("cell_size_check = ON");
    checkSchema(db, required, optional);
    const verdict = String(db.pragma("integrity_check(1)", { simple: true }));
    if (verdict !== "ok") throw corrupt(verdict);
    return db;
  } catch (error) {
    db?.close();
    throw error instanceof Sqlite.SqliteError ? corrupt(error.message) : error;
  }
}

function corrupt(detail: string): PackageError {
  return new PackageError(`campaign.sqlite is corrupt: SQLite says ${quoteNames(detail)}. ${RESTORE}`);
}

/** SQLite itself takes an empty file for an empty database, and fills a cut-off page with zeroes. */
function checkHeader(file: string): void {
  const header = Buffer.alloc(HEADER_BYTES);
  withOpen(file, "r", (fd) => readSync(fd, header));
  if (header.toString("latin1", 0, MAGIC.length) !== MAGIC) {
    throw new PackageError(`campaign.sqlite is not a SQLite database. ${RESTORE}`);
  }
  const { size } = statSync(file);
  const storedPageSize = header.readUInt16BE(PAGE_SIZE_AT);
  const pageSize = storedPageSize === 1 ? 65_536 : storedPageSize;
  // The page count is valid only while the change counter matches the one saved with it.
  const pages = header.readUInt32BE(24) === header.readUInt32BE(92) ? header.readUInt32BE(28) : 0;
  if (size % pageSize !== 0 || size < pages * pageSize) {
    throw new PackageError(`campaign.sqlite is truncated: its ${size} bytes are not what its header says. ${RESTORE}`);
  }
}

/**
 * Even a read-only connection makes -wal and -shm files beside a WAL-mode database, so this opens a copy that is
 * marked as not WAL. The copy is unlinked at once and its space returns when the connection closes.
 */
function openPrivateCopy(file: string): Database {
  const dir = mkdtempSync(join(tmpdir(), "turnkeeper-sqlite-"));
  try {
    const copy = join(dir, "campaign.sqlite");
    copyFileSync(file, copy);
    chmodSync(copy, 0o600);
    withOpen(copy, "r+", (fd) => writeSync(fd, ROLLBACK_JOURNAL, 0, ROLLBACK_JOURNAL.length, JOURNAL_MODE_AT));
    return new Sqlite(copy, { readonly: true });
  } finally {
    rmSync(dir, { recursive: true });
  }
}

function withOpen(file: string, flags: string, use: (fd: number) => void): void {
  const fd = openSync(file, flags);
  try {
    use(fd);
  } finally {
    closeSync(fd);
  }
}
