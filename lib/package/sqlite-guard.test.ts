import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { PackageError } from "./error.ts";
import { openUntrusted, withoutSqliteSidecars } from "./sqlite-guard.ts";

const top = mkdtempSync(join(tmpdir(), "sqlite-guard-test-"));
afterAll(() => rmSync(top, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

const PAGE = 4096;
const LOG = "CREATE TABLE log (id TEXT PRIMARY KEY, body TEXT); INSERT INTO log VALUES ('one', 'first');";
const VIEW = "CREATE VIEW v AS SELECT 1 AS rowid, 'x' AS a;";

function database(sql: string): string {
  const file = join(mkdtempSync(join(top, "case-")), "campaign.sqlite");
  new Sqlite(file).unsafeMode().exec(sql).close();
  return file;
}

const open = (file: string) => openUntrusted(file, { log: ["id", "body"] }, { notes: ["text"] });
const rewrite = (name: string, set: string) =>
  `PRAGMA writable_schema = ON; UPDATE sqlite_schema SET ${set} WHERE name = '${name}';`;

function expectRefusal(file: string, cause: RegExp): void {
  expect(() => open(file)).toThrow(PackageError);
  expect(() => open(file)).toThrow(cause);
}

describe("accepts", () => {
  test.each([
    ["no optional table", ""],
    ["the optional table", "CREATE TABLE notes (text)"],
    ["other tables and indexes", 'CREATE TABLE "o""dd" (a PRIMARY KEY, b) WITHOUT ROWID; CREATE INDEX i ON log (body)'],
    ["a view, unevaluated", "CREATE VIEW v AS SELECT * FROM nowhere"],
    [
      "a failing CHECK",
      "CREATE TABLE t (a CHECK (a > 0)); PRAGMA ignore_check_constraints = 1; INSERT INTO t VALUES (0)",
    ],
    ["fts5", `CREATE VIRTUAL TABLE "my search" USING FTS5(a); INSERT INTO "my search" VALUES ('salt')`],
    ["fts4", "CREATE VIRTUAL TABLE IF NOT EXISTS main.s USING fts4(a); INSERT INTO s VALUES ('salt')"],
    [
      "fts4 over a table",
      "CREATE VIRTUAL TABLE s USING fts4(body, content='log'); INSERT INTO s(s) VALUES ('rebuild')",
    ],
    ["rtree", "CREATE VIRTUAL TABLE r USING rtree(id, x0, x1); INSERT INTO r VALUES (1, 0, 1)"],
    ["the largest page size", "PRAGMA page_size = 65536; VACUUM"],
  ])("%s", (_form, sql) => {
    const db = open(database(LOG + sql));
    expect(db.prepare("SELECT * FROM log").all()).toEqual([{ id: "one", body: "first" }]);
    db.close();
  });

  test.each(["WAL", "DELETE"])("journal mode %s, read-only and leaving no trace", (mode) => {
    const file = database(`PRAGMA journal_mode = ${mode}; ${LOG}`);
    const before = readFileSync(file);
    vi.stubEnv("TMPDIR", dirname(file));
    const db = open(file);
    expect(db.prepare("SELECT body FROM log").pluck().get()).toBe("first");
    expect(() => db.exec("DELETE FROM log")).toThrow(/readonly/);
    expect(["trusted_schema", "cell_size_check"].map((name) => db.pragma(name, { simple: true }))).toEqual([0, 1]);
    expect(readdirSync(dirname(file))).toEqual(["campaign.sqlite"]);
    db.close();
    expect(readFileSync(file).equals(before)).toBe(true);
  });
});

describe("refuses", () => {
  const trigger = "CREATE TRIGGER trap AFTER INSERT ON log BEGIN SELECT 1; END;";
  test.each([
    ["a trigger", trigger, /trigger "trap"/],
    ["a trigger with a disguised type", trigger + rewrite("trap", "type = 'TRIGGER' || char(0)"), /trigger "trap"/],
    ["a virtual generated column", "CREATE TABLE t (a, b AS (a + 1))", /generated column "t.b"/],
    ["a stored generated column", "CREATE TABLE t (a, b AS (a + 1) STORED)", /generated column "t.b"/],
    ["an expression index", "CREATE INDEX i ON log (lower(body))", /expression index "i"/],
    ["a partial index", "CREATE INDEX i ON log (body) WHERE id > ''", /partial index "i"/],
    ["another module", "CREATE VIRTUAL TABLE s USING fts3(a)", /virtual table "s" of a kind other/],
    ["a module hidden by the name", 'CREATE VIRTUAL TABLE "s USING fts5(a)" USING dbstat', /of a kind other/],
    ["a module hidden by a comment", "CREATE VIRTUAL TABLE s /* USING fts5 */ USING dbstat", /of a kind other/],
    ["an overlong virtual table", `CREATE VIRTUAL TABLE s USING fts5(${"a".repeat(70_000)})`, /overlong/],
    ["fts4 over a view", `${VIEW} CREATE VIRTUAL TABLE s USING fts4(a, content=v)`, /"s" whose content is not/],
    ["fts4 with functions", "CREATE VIRTUAL TABLE s USING fts4(a, compress=hex, uncompress=unhex)", /compression func/],
    [
      "a view as a virtual table's store",
      "CREATE VIRTUAL TABLE s USING fts5(a); DROP TABLE s_docsize; CREATE VIEW s_docsize AS SELECT 1 id, 2 sz",
      /"s" backed by the view "s_docsize"/,
    ],
    ["a missing table", "DROP TABLE log", /lacks the required table "log"/],
    ["a required view", "DROP TABLE log; CREATE VIEW log AS SELECT 1 id, 2 body", /"log" as a view/],
    ["an optional view in capitals", "CREATE VIEW NOTES AS SELECT 1 text", /"NOTES" as a view/],
    ["an optional virtual table", "CREATE VIRTUAL TABLE notes USING fts5(text)", /"notes" as a virtual table/],
    ["WITHOUT ROWID", "CREATE TABLE notes (text PRIMARY KEY) WITHOUT ROWID", /"notes" as a WITHOUT ROWID/],
    ["a missing column", "ALTER TABLE log DROP COLUMN body", /lacks the column "body" in table "log"/],
    ["an extra column", "CREATE TABLE notes (text, mood)", /extra column "mood" in table "notes"/],
    ["a schema that does not parse", rewrite("log", "sql = 'CREATE TABLE log ('"), /corrupt.*malformed database/],
    [
      "an index that disagrees with its table",
      `CREATE INDEX i ON log (body); ${rewrite("i", "sql = 'CREATE INDEX i ON log (id)'")}`,
      /corrupt.*missing from index i/,
    ],
  ])("%s", (_fault, sql, cause) => expectRefusal(database(LOG + sql), cause));

  test.each<[string, (bytes: Buffer) => Buffer, RegExp]>([
    ["an empty file", () => Buffer.alloc(0), /not a SQLite database/],
    ["another kind of file", (bytes) => bytes.fill("text"), /not a SQLite database/],
    ["a cut-off header", (bytes) => bytes.subarray(0, 20), /truncated/],
    ["a cut-off page", (bytes) => bytes.subarray(0, -1), /truncated/],
    ["a missing page", (bytes) => bytes.subarray(0, -PAGE), /truncated/],
    ["an overwritten page", (bytes) => bytes.fill(0xff, PAGE, 2 * PAGE), /corrupt/],
  ])("%s", (_fault, spoil, cause) => {
    const file = database(LOG);
    writeFileSync(file, spoil(readFileSync(file)));
    expectRefusal(file, cause);
  });
});

describe("side files", () => {
  const members = (sizes: Record<string, number>) => ({
    files: new Map(Object.entries(sizes).map(([path, size]) => [path, { file: path, size, sha256: "" }])),
    warnings: ["earlier"],
  });

  test("drops -shm and empty ones, and keeps those of other databases", () => {
    const kept = { "campaign.sqlite": PAGE, "books/maps.sqlite-wal": 9 };
    const side = { "campaign.sqlite-shm": 32_768, "campaign.sqlite-wal": 0, "campaign.sqlite-journal": 0 };
    expect(withoutSqliteSidecars(members({ ...kept, ...side }))).toEqual(members(kept));
  });

  test.each(["campaign.sqlite-wal", "campaign.sqlite-journal"])("refuses a %s that holds data", (path) => {
    const check = () => withoutSqliteSidecars(members({ [path]: 1 }));
    expect(check).toThrow(PackageError);
    expect(check).toThrow(`${path} is not empty`);
  });
});
