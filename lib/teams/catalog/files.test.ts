import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { readCatalog } from "../../../test/support/catalog.ts";
import { catalogOf, document, host, profile } from "../../../test/support/teams-documents.ts";

let directory;
const at = (path) => join(directory, path);
beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), "teams-"));
  mkdirSync(at("lore/deep"), { recursive: true });
  writeFileSync(at("lore/deep/a.md"), "\ufeffÉpée");
});
afterEach(() => rmSync(directory, { recursive: true }));

function read(name, content) {
  writeFileSync(at(name), content);
  return readCatalog({ file: at(name), host });
}

describe("the config file", () => {
  const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;

  test.each([
    ["teams.JSON", JSON.stringify(document(), null, "\t")],
    ["teams.Yaml", stringify(document())],
    ["teams.yml", stringify(document())],
  ])("%s is read with a BOM and CRLF", async (name, text) => {
    expect((await read(name, saved(text))).generationId).toBe(catalogOf().generationId);
  });

  test("a lone CR ends a line", async () => {
    const text = stringify(document()).replaceAll("\n", "\r");
    expect((await read("teams.yaml", text)).generationId).toBe(catalogOf().generationId);
  });

  test("the example in the docs compiles", async () => {
    const page = readFileSync(join(import.meta.dirname, "../../../docs/teams-config.md"), "utf8");
    const catalog = await read("t.yaml", /```yaml(.*?)```/s.exec(page)?.[1]);
    expect([...catalog.strategies.keys()]).toEqual(["trial"]);
  });

  test("YAML anchors and merge keys work", async () => {
    const catalog = await read(
      "t.yaml",
      "profiles:\n  a: &a {description: One., persona: Dry.}\n  b: {<<: *a, description: Two.}",
    );
    expect(catalog.profiles.get("b")).toMatchObject({ description: "Two.", system: ["Dry."] });
  });

  test.each([
    ["a duplicate YAML key", "t.yaml", "a: 1\na: 2", /unique at line 2/],
    ["a duplicate JSON key", "t.json", '{"a": 1,\n"a": 2}', /unique at line 2/],
    ["bad JSON", "t.json", '{"a": 1,}', /not valid JSON/],
    ["bad YAML", "t.yaml", "a: [1\nb: 2", /t\.yaml: .* at line 2/],
    ["an unknown YAML tag", "t.yaml", "a: !env KEY", /Unresolved tag/],
    ["two YAML documents", "t.yaml", "a: 1\n---\nb: 2", /multiple documents/],
    ["an alias that holds itself", "t.yaml", "profiles: &p {a: *p}", /profiles\.a\.a: unknown field/],
    ["only comments", "t.yaml", "# later", /is empty/],
    ["Latin-1", "t.yaml", Buffer.from("a: é", "latin1"), /is not UTF-8/],
    ["UTF-16", "t.json", Buffer.from("{}", "utf16le"), /not UTF-8/],
    ["another extension", "t.toml", "", /must end in/],
  ])("refuses %s", async (_, name, content, message) => {
    await expect(read(name, content)).rejects.toMatchObject({
      code: "CONFIG_INVALID",
      message: expect.stringMatching(message),
    });
  });

  test("refuses a missing file", async () => {
    await expect(readCatalog({ file: at("t.yaml"), host })).rejects.toMatchObject({
      code: "CONFIG_INVALID",
      message: `${at("t.yaml")}: the file does not exist`,
    });
  });

  test("with no file, the defaults are the catalog", async () => {
    const catalog = await readCatalog({ host, defaults: { id: "stock", profiles: { imp: profile() } } });
    expect([...catalog.profiles.keys()]).toEqual(["imp"]);
  });
});

describe("prompt files", () => {
  const load = (paths, more = {}) =>
    read(
      "t.json",
      JSON.stringify({
        resourceRoots: { lore: "lore" },
        profiles: { sage: profile({ promptFiles: paths.map((path) => ({ root: "lore", path })) }) },
        ...more,
      }),
    );

  test("are found from the config's directory, lose their BOM, and are a snapshot", async () => {
    const catalog = await load(["deep/a.md"]);
    writeFileSync(at("lore/deep/a.md"), "Changed.");
    expect(catalog.profiles.get("sage")?.system).toEqual(["Épée"]);
  });

  test("refuses missing files, non-files, symlinks, bad UTF-8 and NUL, all at once", async () => {
    symlinkSync("deep/a.md", at("lore/link.md"));
    symlinkSync("deep", at("lore/way"));
    writeFileSync(at("lore/latin.md"), Buffer.from("é", "latin1"));
    writeFileSync(at("lore/nul.md"), "a\0");
    const error = await load(["none.md", "deep", "link.md", "way/a.md", "latin.md", "nul.md"]).catch((error) => error);
    expect(error.code).toBe("PROFILE_RESOURCE_MISSING");
    expect(error.message.split("\n")).toEqual(
      [
        '"none.md" does not exist',
        '"deep" is not a file',
        '"link.md" is a symlink',
        '"way" is a symlink',
        '"latin.md" is not UTF-8',
        '"nul.md" holds NUL, so it is not UTF-8 text',
      ].map((cause, index) => `profiles.sage.promptFiles[${index}]: ${cause}`),
    );
  });

  test.each([
    ["link", "is a symlink"],
    ["lore/deep/a.md", "is not a directory"],
    ["none", "does not exist"],
  ])("refuses the root %s, which %s", async (lore, cause) => {
    symlinkSync("lore", at("link"));
    await expect(load([], { resourceRoots: { lore } })).rejects.toThrow(`resourceRoots.lore: "${lore}" ${cause}`);
  });

  test("a Profile's total may reach maxResourceBytes, but not pass it", async () => {
    writeFileSync(at("lore/b.md"), "x");
    const paths = ["deep/a.md", "b.md"];
    expect((await load(paths, { maxResourceBytes: 10 })).profiles.get("sage")?.system).toEqual(["Épée", "x"]);
    await expect(load(paths, { maxResourceBytes: 9 })).rejects.toThrow("to 10 bytes, over maxResourceBytes");
  });
});
