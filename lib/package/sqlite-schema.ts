import type { Database } from "better-sqlite3";
import { PackageError, quoteNames, RESTORE } from "./error.ts";

export type TableColumns = Record<string, readonly string[]>;

interface SchemaRow {
  type: string;
  name: string;
  sql: string;
}

interface Relation extends SchemaRow {
  kind: "table" | "view" | "virtual table";
}

/** By folded name. */
type Relations = Map<string, Relation>;

const SCHEMA = `SELECT lower(type) AS type, CAST(name AS TEXT) AS name, CAST(ifnull(sql, '') AS TEXT) AS sql
  FROM sqlite_schema`;

// Not \s, which takes in Unicode spaces that SQLite reads as part of a name.
const SPACE = "[ \\t\\r\\n]";
const NAME = /(?:"(?:[^"]|"")*"|'(?:[^']|'')*'|`(?:[^`]|``)*`|\[[^\]]*\]|[\w$\u0080-\uffff]+)/.source;
const VIRTUAL_TABLE = new RegExp(`^CREATE VIRTUAL TABLE ${NAME}${SPACE}+USING${SPACE}+(${NAME})`, "i");
const FTS4_OPTION = new RegExp(`(content|compress)=(?:(${NAME})?${SPACE}*([,)]))?`, "gi");
const MAX_VIRTUAL_SQL = 65_536;

/** The modules that are allowed, and the suffixes of the tables in which each keeps its data. */
const MODULE_TABLES = new Map([
  ["fts5", ["data", "idx", "content", "docsize", "config"]],
  ["fts4", ["content", "segments", "segdir", "docsize", "stat"]],
  ["rtree", ["node", "rowid", "parent"]],
]);

const HIDDEN_GENERATED = [2, 3];
const EXPRESSION_COLUMN = -2;

/**
 * Refuses whatever would run the file's own SQL when its tables are checked, read or written, and tables of the wrong
 * shape. It keeps clear of `PRAGMA table_list`, which compiles every view and connects every virtual table.
 */
export function checkSchema(db: Database, required: TableColumns, optional: TableColumns): void {
  const relations = readRelations(db);
  for (const relation of relations.values()) {
    if (relation.kind === "table") checkPlain(db, relation.name);
    if (relation.kind === "virtual table") checkVirtual(relation, relations);
  }
  const missing = Object.keys(required).filter((name) => !relations.has(fold(name)));
  if (missing.length > 0) throw misshapen(`lacks the required table ${quoteNames(...missing)}`);
  for (const [name, columns] of Object.entries({ ...optional, ...required })) {
    const relation = relations.get(fold(name));
    if (relation) checkShape(db, relation, columns);
  }
}

function readRelations(db: Database): Relations {
  const relations: Relations = new Map();
  for (const row of db.prepare<[], SchemaRow>(SCHEMA).all()) {
    if (row.type === "index") continue;
    if (row.type === "view") relations.set(fold(row.name), { ...row, kind: "view" });
    else if (row.type === "table") {
      // SQLite normalises this prefix. Any other text must pass as an allowed virtual table.
      const kind = /^CREATE TABLE[ \t\r\n]/i.test(row.sql) ? "table" : "virtual table";
      relations.set(fold(row.name), { ...row, kind });
    } else throw unsafe(`the trigger ${quoteNames(String(row.name))}`);
  }
  return relations;
}

function checkPlain(db: Database, table: string): void {
  for (const { name, hidden } of pragma<{ name: string; hidden: number }>(db, "table_xinfo", table)) {
    if (HIDDEN_GENERATED.includes(hidden)) throw unsafe(`the generated column ${quoteNames(`${table}.${name}`)}`);
  }
  for (const { name, partial } of pragma<{ name: string; partial: number }>(db, "index_list", table)) {
    if (partial) throw unsafe(`the partial index ${quoteNames(name)}`);
    if (pragma<{ cid: number }>(db, "index_xinfo", name).some(({ cid }) => cid === EXPRESSION_COLUMN)) {
      throw unsafe(`the expression index ${quoteNames(name)}`);
    }
  }
}

/** `integrity_check` reads whatever stands behind a virtual table, and a view there could run for ever. */
function checkVirtual({ name, sql }: Relation, relations: Relations): void {
  const what = `the virtual table ${quoteNames(name)}`;
  if (sql.length > MAX_VIRTUAL_SQL) throw unsafe(`${what} with an overlong definition`);
  const module = fold(unquote(VIRTUAL_TABLE.exec(sql)?.[1] ?? ""));
  const suffixes = MODULE_TABLES.get(module);
  if (!suffixes) throw unsafe(`${what} of a kind other than fts5, fts4 or rtree`);
  for (const suffix of suffixes) {
    const store = relations.get(fold(`${name}_${suffix}`));
    if (store && store.kind !== "table") throw unsafe(`${what} backed by the ${store.kind} ${quoteNames(store.name)}`);
  }
  if (module !== "fts4") return;
  for (const [, option = "", value = "", end] of sql.matchAll(FTS4_OPTION)) {
    if (fold(option) === "compress") throw unsafe(`${what} with a compression function`);
    const content = fold(unquote(value));
    if (!end || (content !== "" && relations.get(content)?.kind !== "table")) {
      throw unsafe(`${what} whose content is not an ordinary table`);
    }
  }
}

function checkShape(db: Database, { name, kind }: Relation, expected: readonly string[]): void {
  const table = quoteNames(name);
  if (kind !== "table") throw misshapen(`has ${table} as a ${kind}, not an ordinary table`);
  // Given a table's name, index_info answers only for one without rowids.
  if (pragma(db, "index_info", name).length > 0) throw misshapen(`has ${table} as a WITHOUT ROWID table`);
  const actual = pragma<{ name: string }>(db, "table_xinfo", name).map((column) => column.name);
  const missing = expected.filter((column) => !actual.includes(column));
  if (missing.length > 0) throw misshapen(`lacks the column ${quoteNames(...missing)} in table ${table}`);
  const extra = actual.filter((column) => !expected.includes(column));
  if (extra.length > 0) {
    throw new PackageError(
      `campaign.sqlite has the extra column ${quoteNames(...extra)} in table ${table}. Move that data to a table of its own, which is kept.`,
    );
  }
}

/** The statement form, because a table in the file can shadow a `pragma_*` function. */
function pragma<Row>(db: Database, name: string, subject: string): Row[] {
  return db.prepare<[], Row>(`PRAGMA ${name}("${subject.replaceAll('"', '""')}")`).all();
}

/** SQLite ignores case in names, for ASCII letters only. */
function fold(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

function unquote(name: string): string {
  const mark = name.charAt(0);
  return /["'`[]/.test(mark) ? name.slice(1, -1).replaceAll(mark === "[" ? "]]" : mark + mark, mark) : name;
}

function unsafe(what: string): PackageError {
  return new PackageError(`campaign.sqlite holds ${what}, which could run code from the file. Drop it and try again.`);
}

function misshapen(fault: string): PackageError {
  return new PackageError(`campaign.sqlite ${fault}. ${RESTORE}`);
}
