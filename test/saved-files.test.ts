import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cli, envOf } from "./support/cli.ts";
import { scratchFolder } from "./support/package.ts";
import { newTable, tableAt } from "./support/play.ts";
import { eventually, startServer } from "./support/server.ts";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const run = (...args) => cli(envOf(server), ...args);
const onWindows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
function saved(name, content) {
  const file = join(scratchFolder(), name);
  writeFileSync(file, content);
  return file;
}

const BOOK = "# Café\n\nThe épée of Zoë lies here.\n";

test("a genesis, a delta and a book are read as Windows saves them", async () => {
  const delta = (text) => saved("Début.JSON", onWindows(JSON.stringify({ recap_append: text }, null, 2)));
  const created = await run("create", "--title", "Weir", "--genesis-file", delta("Zoë woke."));
  const table = tableAt(server, created.campaign_id);
  const campaign = ["--campaign", table.id];
  await run("turn", ...campaign, "--turn-id", "1", "--declaration", "I pay.", "--delta-file", delta("Zoë paid."));
  expect(JSON.stringify(await table.command("recap"))).toMatch(/"Zoë woke\.".*"Zoë paid\."|"Zoë paid\.".*"Zoë woke\."/);

  await run("book", "put", ...campaign, saved("Légendes.MD", onWindows(BOOK)));
  await eventually(async () =>
    expect(JSON.stringify(await run("search", ...campaign, "epee"))).toContain('"book:Légendes.MD#Café"'),
  );
});

test.each([
  ["Windows-1252", Buffer.from(BOOK, "latin1")],
  ["UTF-16", Buffer.from(`\ufeff${BOOK}`, "utf16le")],
])("a text book or a primer in %s is refused, and a PDF may hold any bytes", async (_encoding, bytes) => {
  const table = await newTable(server);
  const put = async (path) => (await server.call("PUT", table.path + path, bytes)).body;
  for (const path of ["/books/lore.TXT", "/primer"]) expect((await put(path)).detail).toMatch(/is not UTF-8/);
  expect((await put("/books/lore.pdf")).status).toBe("COMMITTED");
});
