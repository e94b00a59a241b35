import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const read = (path) => readFileSync(join(import.meta.dirname, "..", path), "utf8");
const LAYOUT = read("docs/architecture.md").split("## ")[1];
const FOLDERS = [...LAYOUT.matchAll(/^\| (`.*?) +\|/gm)].flatMap(([, cell]) => cell.match(/[\w/]+/g));
const rank = (path) => FOLDERS.findIndex((folder) => path.startsWith(`${folder}/`));

const sources = ["apps", "db", "infra", "lib"]
  .flatMap((top) =>
    readdirSync(join(import.meta.dirname, "..", top), { recursive: true }).map((name) => join(top, name)),
  )
  .filter((path) => /(?<!\.test)\.tsx?$/.test(path));
const imports = sources.flatMap((from) =>
  [...read(from).matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, to]) => [from, join(dirname(from), to)]),
);

test("imports point down the architecture page's table", () => {
  expect(imports.length).toBeGreaterThan(1000);
  expect(sources.filter((path) => rank(path) < 0)).toEqual([]);
  expect(imports.filter(([from, to]) => rank(to) < rank(from))).toEqual([]);
});

test("teams and evidence know nothing of campaigns", () => {
  const isLegion = (path) => /^lib\/(teams|evidence)\//.test(path);
  expect(imports.filter(([from, to]) => isLegion(from) && !isLegion(to))).toEqual([]);
});
