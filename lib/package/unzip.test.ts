import { createHash } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { buildZip, type OddMember } from "../../test/support/zip.ts";
import { PackageError } from "./error.ts";
import { MANIFEST } from "./layout.ts";
import { DEFAULT_PACKAGE_LIMITS, type Members, type PackageLimits } from "./members.ts";
import { unzipPackage } from "./unzip.ts";

const MIB = 1024 ** 2;
const top = mkdtempSync(join(tmpdir(), "unzip-test-"));
afterAll(() => rmSync(top, { recursive: true }));

const manifest = { name: MANIFEST, data: "{}" };
const book = { name: "books/a.md", data: "Salt and lanterns" };
const plain = { [MANIFEST]: "{}", "books/a.md": book.data };
const under = (prefix: string) => [manifest, book].map((member) => ({ ...member, name: prefix + member.name }));
const zipWith = (...members: OddMember[]) => buildZip([manifest, ...members]);

function unzip(bytes: Buffer, limits: Partial<PackageLimits> = {}) {
  const dir = mkdtempSync(join(top, "case-"));
  const scratch = mkdtempSync(join(dir, "scratch-"));
  writeFileSync(join(dir, "in.zip"), bytes);
  return { scratch, result: unzipPackage(join(dir, "in.zip"), scratch, { ...DEFAULT_PACKAGE_LIMITS, ...limits }) };
}

function contents({ files }: Members): Record<string, string> {
  return Object.fromEntries([...files].map(([path, { file }]) => [path, readFileSync(file, "utf8")]));
}

describe("accepts", () => {
  test.each<[string, Buffer]>([
    ["no folder entries", zipWith(book)],
    ["a top folder", buildZip([{ name: "My game/" }, ...under("My game/")])],
    ["a deep root", buildZip(under("a/b/c/"))],
    ["./ prefixes", buildZip([{ name: "./" }, ...under("./")])],
    [
      "backslashes",
      buildZip([{ name: "g\\" }, ...under("g/").map((m) => ({ ...m, name: m.name.replaceAll("/", "\\") }))]),
    ],
    ["an entry for the archive's top", zipWith({ name: "/" }, book)],
    ["a folder marked only by its mode", zipWith({ name: "books", mode: 0o40755 }, book)],
    ["empty and repeated folders", zipWith({ name: "maps/" }, { name: "maps/" }, book)],
    ["__MACOSX", buildZip([...under("g/"), ...under("__MACOSX/g/")])],
    ["AppleDouble and .DS_Store", zipWith(book, { name: "books/._a.md" }, { name: ".DS_Store" })],
    ["stored members", zipWith({ ...book, method: 0 })],
    ["ZIP64", buildZip([manifest, book], { zip64: true })],
    ["data descriptors", buildZip([manifest, book], { dataDescriptors: true })],
  ])("%s", async (_form, bytes) => {
    const members = await unzip(bytes).result;
    expect(contents(members)).toEqual(plain);
    expect(members.warnings).toEqual([]);
  });

  test.each<[string, OddMember]>([
    ["flagged UTF-8", { name: "café.md", flags: 0x800 }],
    ["UTF-8 without the flag", { name: "café.md" }],
    ["CP437", { name: Buffer.from("caf\x82.md", "latin1") }],
  ])("a name in %s", async (_form, member) => {
    expect(contents(await unzip(zipWith(member)).result)).toEqual({ [MANIFEST]: "{}", "café.md": "" });
  });

  test("a small file that compresses a thousandfold, into a numbered file with its digest", async () => {
    const data = Buffer.alloc(4 * MIB);
    const { scratch, result } = unzip(zipWith({ name: "blank", data }));
    const sha256 = createHash("sha256").update(data).digest("hex");
    expect((await result).files.get("blank")).toEqual({ file: join(scratch, "1"), size: data.length, sha256 });
    expect(readdirSync(scratch).sort()).toEqual(["0", "1"]);
  });

  test("nested checkpoints, unread and with one warning", async () => {
    const unreadable = { packed: Buffer.from("not deflate"), size: 3000 * MIB };
    const nested = ["checkpoints/1.zip", "checkpoints/2.zip"].map((name) => ({ name, ...unreadable }));
    const members = await unzip(zipWith(...nested, { name: "books/maps.zip" }, { name: "checkpoints/notes" })).result;
    expect([...members.files.keys()]).toEqual([MANIFEST, "books/maps.zip", "checkpoints/notes"]);
    expect(members.warnings).toEqual(['Left out nested checkpoint ZIPs: "checkpoints/1.zip", "checkpoints/2.zip".']);
  });

  test("files outside the root, left out by name", async () => {
    const members = await unzip(buildZip([...under("g/"), { name: "g2/x" }, { name: "readme" }])).result;
    expect(contents(members)).toEqual(plain);
    expect(members.warnings).toEqual(['Left out files outside the package folder "g/": "g2/x", "readme".']);
  });

  test("a package exactly at the limits", async () => {
    const limits = { maxFiles: 2, maxUnpackedBytes: 2 + book.data.length };
    expect(contents(await unzip(zipWith(book), limits).result)).toEqual(plain);
  });
});

describe("refuses before inflating anything", () => {
  const dense = (name: string, size: number) => ({ name, size, packed: Buffer.alloc(size / 1024) });
  test.each<[string, Buffer, RegExp, Partial<PackageLimits>?]>([
    ["an empty file", Buffer.alloc(0), /not a ZIP/],
    ["text", Buffer.from("These are my campaign notes, not an archive."), /not a ZIP/],
    ["a cut-off end", zipWith(book).subarray(0, -30), /truncated/],
    ["a cut-off start", zipWith(book).subarray(10), /list of members cannot be read/],
    ["no manifest", buildZip([book]), /no CAMPAIGN_MANIFEST.json, only "books\/a.md"/],
    ["no members", buildZip([]), /no CAMPAIGN_MANIFEST.json/],
    ["two manifests", buildZip([...under("a/"), ...under("b/")]), /more than one.*"a\/CAMPAIGN.*"b\/CAMPAIGN/],
    ["..", zipWith({ name: "books/../../x" }), /"books\/..\/..\/x" escapes/],
    [".. with backslashes", zipWith({ name: "..\\x" }), /escapes.*"\.\."/],
    [".. in junk", zipWith({ name: "__MACOSX/../../x" }), /escapes/],
    ["an absolute path", zipWith({ name: "/x" }), /escapes.*absolute/],
    ["a drive letter", zipWith({ name: "C:\\x" }), /escapes.*drive letter/],
    ["a drive letter under the root", buildZip([...under("g/"), { name: "g/C:x" }]), /drive letter/],
    ["NUL", zipWith({ name: "a\0b" }), /escapes.*NUL/],
    ["a nameless file", zipWith({ name: ".", data: "x" }), /has no name/],
    ["an overlong path", zipWith({ name: "a/".repeat(600) }), /longer than 1024/],
    ["a symlink", zipWith({ name: "link", data: "a", mode: 0o120777 }), /"link" is a symbolic link/],
    ["encryption", zipWith({ ...book, flags: 1 }), /"books\/a.md" is encrypted/],
    ["strong encryption", zipWith({ ...book, flags: 0x41 }), /encryption is not supported/],
    ["bzip2", zipWith({ ...book, method: 12 }), /compression method 12/],
    ["one path twice", zipWith(book, { name: ".\\books\\a.md" }), /Two files have the path "books\/a.md"/],
    ["a file with children", zipWith({ name: "a" }, { name: "a.md" }, { name: "a/b" }), /"a" is both a file and/],
    ["a file with a folder entry", zipWith({ name: "a/" }, { name: "a" }), /"a" is both a file and a folder/],
    ["a file named as a standard folder", zipWith({ name: "books" }), /"books" is both a file and a folder/],
    ["too many members", zipWith(book), /too many files.*limit is 1/, { maxFiles: 1 }],
    ["too many bytes", zipWith(book), /unpacks to 19 bytes and the limit is 18/, { maxUnpackedBytes: 18 }],
    ["overlapping members", zipWith({ ...manifest, name: "twin", offset: 0 }), /ZIP bomb.*"twin" overlap/],
    ["an absurd ratio", zipWith(dense("big", 100 * MIB)), /ZIP bomb: "big" would grow/],
    ["a bomb in pieces", zipWith(dense("a", 40 * MIB), dense("b", 40 * MIB)), /ZIP bomb: "a", "b" would grow/],
  ])("%s", async (_fault, bytes, cause, limits = {}) => {
    const { scratch, result } = unzip(bytes, limits);
    await expect(result).rejects.toThrow(PackageError);
    await expect(result).rejects.toThrow(cause);
    expect(readdirSync(scratch)).toEqual([]);
  });
});

describe("refuses while inflating", () => {
  test.each<[string, OddMember, RegExp]>([
    ["more bytes than declared", { name: "x", data: Buffer.alloc(8 * MIB), size: 10 }, /"x" unpacks to more.*bomb/],
    ["fewer bytes than declared", { ...book, size: 999 }, /fewer than the 999 bytes/],
    ["a wrong CRC-32", { ...book, crc: 1 }, /"books\/a.md" is damaged: its CRC-32/],
    ["data that is not deflate", { ...book, packed: Buffer.from([7, 7, 7]) }, /"books\/a.md" is damaged \(invalid/],
  ])("%s", async (_fault, member, cause) => {
    const { scratch, result } = unzip(zipWith(member));
    await expect(result).rejects.toThrow(PackageError);
    await expect(result).rejects.toThrow(cause);
    for (const name of readdirSync(scratch)) expect(readFileSync(join(scratch, name)).length).toBeLessThan(100);
  });
});

test("refuses a ZIP64 offset too large for a file read", async () => {
  const { result } = unzip(buildZip([manifest, { ...book, offset: 2 ** 60 }], { zip64: true }));
  await expect(result).rejects.toThrow(/"books\/a.md" is damaged \(an offset lies past the end/);
});

test("a changed byte gives a refusal or the true bytes, never another error", async () => {
  const good = buildZip([manifest, book], { zip64: true });
  const property = fc.asyncProperty(fc.nat(good.length - 1), fc.nat(255), async (at, byte) => {
    const outcome = await unzip(Buffer.from(good).fill(byte, at, at + 1)).result.catch((error: Error) => error);
    if (outcome instanceof Error) expect(outcome).toBeInstanceOf(PackageError);
    else expect(Object.values(plain)).toEqual(expect.arrayContaining(Object.values(contents(outcome))));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a failure of the machine is not blamed on the package", async () => {
  await expect(unzipPackage(join(top, "gone.zip"), top, DEFAULT_PACKAGE_LIMITS)).rejects.toHaveProperty(
    "code",
    "ENOENT",
  );
});
