import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { buildZip } from "../../test/support/zip.ts";
import { PackageError } from "./error.ts";
import { listFolder } from "./folder.ts";
import { MANIFEST } from "./layout.ts";
import { DEFAULT_PACKAGE_LIMITS, type Members, type PackageLimits } from "./members.ts";
import { unzipPackage } from "./unzip.ts";

const top = realpathSync(mkdtempSync(join(tmpdir(), "folder-test-")));
afterAll(() => rmSync(top, { recursive: true }));

/** Each file holds its own name, many times over so that it spans stream chunks. */
const dataOf = (name: string) => name.repeat(10_000);

function folderOf(...names: string[]): string {
  const dir = mkdtempSync(join(top, "case-"));
  for (const name of names) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), dataOf(name));
  }
  return dir;
}

test("gives what a ZIP of the folder gives, with the files in place", async () => {
  const inside = [MANIFEST, "books/é/a.md", "books/._a.md", ".DS_Store", "checkpoints/1.zip"];
  const names = [...inside.map((name) => `game/${name}`), "__MACOSX/game/x", "readme"];
  const dir = folderOf(...names);
  const zip = join(top, "same.zip");
  writeFileSync(zip, buildZip(names.map((name) => ({ name, data: dataOf(name) }))));
  const summary = ({ files, warnings }: Members) => [warnings, [...files].map(([path, m]) => [path, m.size, m.sha256])];

  const listed = await listFolder(dir, DEFAULT_PACKAGE_LIMITS);
  expect(summary(listed)).toEqual(summary(await unzipPackage(zip, join(top, "scratch"), DEFAULT_PACKAGE_LIMITS)));
  expect([...listed.files.values()].map(({ file }) => file)).toEqual([
    join(dir, "game", MANIFEST),
    join(dir, "game/books/é/a.md"),
  ]);
  expect(listed.warnings).toHaveLength(2);
});

test("the folder itself may be reached through a symlink", async () => {
  const dir = folderOf(MANIFEST);
  symlinkSync(dir, join(top, "current"));
  const { files } = await listFolder(join(top, "current"), DEFAULT_PACKAGE_LIMITS);
  expect(files.get(MANIFEST)?.file).toBe(join(dir, MANIFEST));
});

test.each<[string, (dir: string) => unknown, RegExp, Partial<PackageLimits>?]>([
  ["a linked file", (dir) => symlinkSync(MANIFEST, join(dir, "link")), /"link" is a symbolic link/],
  ["a linked folder", (dir) => symlinkSync(".", join(dir, "loop")), /"loop" is a symbolic link/],
  ["a pipe", (dir) => execFileSync("mkfifo", [join(dir, "pipe")]), /"pipe" is not a regular file/],
  ["no manifest", (dir) => rmSync(join(dir, MANIFEST)), /no CAMPAIGN_MANIFEST.json/],
  ["two manifests", (dir) => writeFileSync(join(dir, "books", MANIFEST), ""), /more than one.*"books\/CAMP/],
  ["a missing folder", (dir) => rmSync(dir, { recursive: true }), /cannot be read.*ENOENT/],
  ["too many files", () => {}, /too many files/, { maxFiles: 2 }],
  ["too many bytes", () => {}, /too large/, { maxUnpackedBytes: 100 }],
])("refuses %s", async (_fault, spoil, cause, limits = {}) => {
  const dir = folderOf(MANIFEST, "books/a.md");
  spoil(dir);
  const result = listFolder(dir, { ...DEFAULT_PACKAGE_LIMITS, ...limits });
  await expect(result).rejects.toThrow(PackageError);
  await expect(result).rejects.toThrow(cause);
});
