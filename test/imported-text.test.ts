/** An upload must be UTF-8, but a package's files can hold any bytes. */
import { afterAll, beforeAll, expect, test } from "vitest";
import { scriptModel } from "./support/model.ts";
import { unpack } from "./support/package.ts";
import { importTable, newTable } from "./support/play.ts";
import { startProvider } from "./support/provider.ts";
import { startServer } from "./support/server.ts";
import { secret } from "./support/world.ts";

const STORY = "STORY_SO_FAR.md";

let provider;
let server;
beforeAll(async () => {
  provider = await startProvider();
  server = await startServer(provider.env());
});
afterAll(() => Promise.all([server.stop(), provider.stop()]));

const latin1 = (text) => Buffer.from(text, "latin1");
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

async function importWith(files, genesis = {}) {
  const opened = await unpack(await (await newTable(server, genesis)).exportZip());
  await opened.addForeignTurn("elsewhere");
  for (const [path, bytes] of Object.entries(files)) opened.write(path, bytes);
  await opened.repair();
  return importTable(server, await opened.zip());
}

test("books that are not UTF-8 break neither search nor a prompt, and leave with the bytes they came with", async () => {
  const files = {
    "books/latin.md": latin1("# Café\n\nThe heron nests behind the café by the weir."),
    "books/latin.json": latin1('{"café": ["A heron", 1.0]}'),
    "books/wide.md": utf16("# Birds\n\nThe heron is grey."),
    "books/surrogate.txt": latin1("Half a heron: \xed\xa0\xbd, and no more of it than that."),
    "books/late-nul.md": latin1(`${"Reeds and water. ".repeat(600)}\n# \0\xff\nA heron\0 calls.`),
    "AI_DM_RUNTIME_PRIMER.md": utf16("Mind the heron."),
  };
  const table = await importWith(files);
  const { passages } = (await table.get("/search?q=heron")).body;
  expect(passages.map(({ source }) => source.split("#")[0]).sort()).toEqual([
    "book:late-nul.md",
    "book:latin.json",
    "book:latin.md",
    "book:surrogate.txt",
  ]);
  expect((await table.post("/ask", { question: "Where is the heron?" })).body.answer).toContain("by the weir");

  await table.commit("public", { reveal: Object.keys(files).filter((path) => path.startsWith("books/")) });
  const asked = scriptModel(provider);
  const { body } = await table.post("/turns", { turn_id: "1", declaration: "I look for the heron." });
  expect(body.status).toBe("COMMITTED");
  for (const [{ prompt }] of [asked.referee, asked.narrator]) expect(prompt).toContain("by the weir");

  const exported = await unpack(await table.exportZip());
  for (const [path, bytes] of Object.entries(files)) expect(exported.read(path)).toEqual(bytes);
  expect((await exported.validate()).errors).toEqual([]);
});

const seal = [secret("heir", 1, { terms: ["Zoë", "Борис"] })];
const storyForPlayers = async (table) => (await unpack(await table.exportZip({ audience: "player" }))).read(STORY);

test.each([
  ["in Latin-1", latin1("The heir is Zoë.")],
  ["in UTF-16", utf16("The heir is Борис.")],
  ["past its first 16 MiB", Buffer.from(`${" ".repeat(2 ** 24)}The heir is Zoë.`)],
])("a Story So Far that repeats a secret %s is blank in a player's package", async (_, story) => {
  const table = await importWith({ [STORY]: story }, { seal });
  expect((await storyForPlayers(table)).toString().trim()).toBe("# Story So Far");
});

test("a Story So Far in Latin-1 that repeats no secret reaches players as it came", async () => {
  const story = latin1("They met at the café.");
  expect(await storyForPlayers(await importWith({ [STORY]: story }, { seal }))).toEqual(story);
});
