/** Holds the clause tables of docs/contracts.md to the tests that exist. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseSync, Visitor } from "vite";
import { expect, test } from "vitest";

const ROOT = join(import.meta.dirname, "..");
const HEADER = "| clause | tested in |\n| --- | --- |\n";
const CITATION = /`([^`]+\.test\.ts)`: ("[^"]+"(?:, "[^"]+")*)/g;

/** `test.each(…)` gives `["test", "each"]`. */
function namesIn(callee) {
  if (callee.type === "CallExpression") return namesIn(callee.callee);
  return callee.type === "MemberExpression" ? [...namesIn(callee.object), callee.property.name] : [callee.name];
}

/** The titles of a file's tests and groups, as they are written. What is switched off does not count. */
function titlesIn(source) {
  const titles = [];
  let offUntil = 0;
  new Visitor({
    CallExpression({ callee, arguments: [title], start, end }) {
      const [first, ...modifiers] = namesIn(callee);
      if (!["test", "it", "describe"].includes(first) || start < offUntil) return;
      if (modifiers.some((name) => ["skip", "todo", "fails"].includes(name))) offUntil = end;
      else if (typeof title?.value === "string") titles.push(title.value);
    },
  }).visit(parseSync("any.test.ts", source).program);
  return titles;
}

/** The rows of every table that has a "tested in" column. */
function rowsOf(page) {
  return (page.match(/(?:^\|.*\r?\n?)+/gm) ?? []).flatMap((table) => {
    const [header, , ...rows] = table
      .trim()
      .split("\n")
      .map((line) => line.split("|").map((cell) => cell.trim()));
    return header[2] === "tested in" ? rows.map(([, clause, cell = ""]) => ({ clause, cell })) : [];
  });
}

function faultsOf({ cell }) {
  if (/^No test: \S/.test(cell)) return [];
  const citations = [...cell.matchAll(CITATION)];
  if (citations.length === 0 || citations.map(([whole]) => whole).join("; ") !== cell)
    return ['must be `FILE`: "TITLE", or "No test:" and the reason'];
  return citations.flatMap(([, file, quoted]) => {
    if (!existsSync(join(ROOT, file))) return [`${file} does not exist`];
    const titles = titlesIn(readFileSync(join(ROOT, file), "utf8"));
    return [...quoted.matchAll(/"([^"]+)"/g)].flatMap(([, cited]) => {
      const { length } = titles.filter((title) =>
        cited.endsWith("…") ? title.startsWith(cited.slice(0, -1)) : title === cited,
      );
      return length === 1 ? [] : [`${file} has ${length} titles like "${cited}"`];
    });
  });
}

test("every clause names tests that exist, or says why it has none", () => {
  const rows = rowsOf(readFileSync(join(ROOT, "docs/contracts.md"), "utf8"));
  // A table whose heading changed would otherwise go unread.
  expect(rows.length).toBeGreaterThanOrEqual(84);
  expect(rows.flatMap((row) => faultsOf(row).map((fault) => `${row.clause}: ${fault}`))).toEqual([]);
});

test.each([
  ["", /must be/],
  ["No test:", /must be/],
  ["`test/contract-table.test.ts`", /must be/],
  ['`test/contract-table.test.ts`: "every clause…" and the next', /must be/],
  ['`test/absent.test.ts`: "every clause…"', /does not exist/],
  ['`test/contract-table.test.ts`: "every clause…", "every clause"', /has 0 titles/],
  ['`test/contract-table.test.ts`: "a …"', /has 2 titles/],
])("a row is at fault with the cell %j", (cell, fault) => {
  expect(rowsOf(`${HEADER}| a clause | ${cell} |\n`).flatMap(faultsOf)).toEqual([expect.stringMatching(fault)]);
});

test("a title in a comment, in other text or switched off is no test", () => {
  const source = `
    // test("commented", run);
    log("logged");
    test.todo("planned");
    describe.skip("skipped", () => test("inside", run));
    describe("group", () => it.each<Row>([["row"]])("case %s", run));`;
  expect(titlesIn(source)).toEqual(["group", "case %s"]);
});
