import { createHash } from "node:crypto";
import { createReadStream, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import yauzl from "yauzl";
import { MANIFEST } from "./layout.ts";
import { DEFAULT_PACKAGE_LIMITS } from "./members.ts";
import { unzipPackage } from "./unzip.ts";
import { writeZip } from "./zip.ts";

const top = mkdtempSync(join(tmpdir(), "zip-test-"));
afterAll(() => rmSync(top, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

const out = () => join(mkdtempSync(join(top, "case-")), "out.zip");
const text = (data: string) => () => Readable.from([data]);
const named = (...names: string[]) => new Map(names.map((name) => [name, text(name)]));

test("writes sorted members and the three folders, all dated 1980-01-01", async () => {
  const file = out();
  await writeZip(named("z", "books/🎲", "books/～", MANIFEST), file);
  const names: string[] = [];
  for await (const entry of (await yauzl.openPromise(file)).eachEntry()) {
    names.push(entry.fileName);
    expect(entry.getLastModDate({ timezone: "UTC" }).toISOString()).toBe("1980-01-01T00:00:00.000Z");
  }
  expect(names).toEqual([MANIFEST, "books/", "books/～", "books/🎲", "checkpoints/", "migrations/", "z"]);
});

test("reports the file's size and digest, and its members read back", async () => {
  const file = out();
  const result = await writeZip(named(MANIFEST, "books/é.md").set("empty", text("")), file);
  const bytes = readFileSync(file);
  expect(result).toEqual({ size: bytes.length, sha256: createHash("sha256").update(bytes).digest("hex") });
  const { files } = await unzipPackage(file, `${file}.scratch`, DEFAULT_PACKAGE_LIMITS);
  expect([...files].map(([path, member]) => [path, readFileSync(member.file, "utf8")])).toEqual([
    [MANIFEST, MANIFEST],
    ["books/é.md", "books/é.md"],
    ["empty", ""],
  ]);
});

test("the bytes depend on neither time zone nor insertion order", async () => {
  // Both lie west of the rest: yazl clamps dates to a 1980 that it fixed in the zone where it was loaded.
  vi.stubEnv("TZ", "Etc/GMT+11");
  const first = await writeZip(named("a", "b"), out());
  vi.stubEnv("TZ", "Etc/GMT+12");
  expect(await writeZip(named("b", "a"), out())).toEqual(first);
});

test("a large blank file that we export is not taken for a bomb on import", async () => {
  const file = out();
  const blank = () => Readable.from(Array(65).fill(Buffer.alloc(1024 ** 2)));
  await writeZip(named(MANIFEST).set("blank", blank), file);
  const { files } = await unzipPackage(file, `${file}.scratch`, DEFAULT_PACKAGE_LIMITS);
  expect(files.get("blank")?.size).toBe(65 * 1024 ** 2);
});

test("opens each stream only after the one before has ended", async () => {
  const events: string[] = [];
  const watched = (name: string) => () => {
    events.push(`open ${name}`);
    return text(name)().on("end", () => events.push(`end ${name}`));
  };
  await writeZip(new Map(["b", "a"].map((name) => [name, watched(name)])), out());
  expect(events).toEqual(["open a", "end a", "open b", "end b"]);
});

function lost(): never {
  throw new Error("source lost");
}

function* failsMidway() {
  yield "half";
  lost();
}

test.each<[string, string, () => Readable, RegExp]>([
  ["a stream that fails midway", "b", () => Readable.from(failsMidway()), /source lost/],
  ["a stream that cannot open", "b", () => createReadStream(join(top, "gone")), /ENOENT/],
  ["a stream that closes early", "b", () => text("b")().destroy(), /Premature close/],
  ["an opener that throws", "b", lost, /source lost/],
  ["a path that escapes", "b/../../x", text("x"), /invalid relative path/],
])("%s rejects, opens no more and leaves no file", async (_fault, path, open, cause) => {
  const file = out();
  const later = vi.fn(text("c"));
  await expect(writeZip(named("a").set(path, open).set("c", later), file)).rejects.toThrow(cause);
  expect(later).not.toHaveBeenCalled();
  expect(existsSync(file)).toBe(false);
});

test("an output that cannot be written rejects and closes the open source", async () => {
  const endless = new Readable({ read() {} });
  await expect(writeZip(new Map([["a", () => endless]]), join(top, "gone", "out.zip"))).rejects.toThrow(/ENOENT/);
  expect(endless.destroyed).toBe(true);
});
