import { afterAll, beforeAll, expect, test } from "vitest";
import { hashText } from "../lib/campaign/hash.ts";
import { NOTHING } from "../lib/dm/memory/answer.ts";
import { MARKER } from "../lib/dm/memory/digest.ts";
import { openDatabase } from "../lib/store/database.ts";
import { catchUp, searchPassages } from "../lib/store/passages.ts";
import { readStory, refreshStory } from "../lib/store/story.ts";
import { SEALED_ROWS, unpack } from "./support/package.ts";
import { importTable, newTable, tableAt } from "./support/play.ts";
import { startServer } from "./support/server.ts";

const TURNS = Number(process.env.MEMORY_TURNS ?? 3000);

let server;
let db;
beforeAll(async () => {
  server = await startServer();
  db = openDatabase(server.databaseUrl);
});
afterAll(async () => {
  await db.close();
  await server.stop();
});

const search = async (table, q) => (await table.get(`/search?q=${encodeURIComponent(q)}`)).body.passages;
const sources = async (table, q) => (await search(table, q)).map(({ source }) => source).sort();
const putBook = (table, name, content) => server.call("PUT", `${table.path}/books/${name}`, content);
const story = async (table) => (await table.get("/story")).body.text;
const refresh = (table) => refreshStory(db.queries, table.id);
const count = async (from, table) => (await server.sql.query(`SELECT count(*) FROM ${from}`, [table.id])).rows[0].count;

async function fork(table, turn_id) {
  const { body } = await table.post("/forks", { turn_id });
  return tableAt(server, body.id ?? body.campaign.id);
}

test("history is found as it stands after an undo, an amendment and a removal", async () => {
  const table = await newTable(server);
  await table.commit(
    "1",
    {
      recap_append: "A heron watched.",
      timeline_append: [{ summary: "The otter left." }],
      ledger_append: [{ account: "coin", amount: 3, unit: "coin", memo: "Sold eels" }],
      world: [{ op: "fact", id: "tide", text: "The tide turns at noon." }],
    },
    { declaration: "I whistle at the café.", narration: "Reeds rustle." },
  );
  expect(await sources(table, "herons, otters, eel, tides")).toEqual(["event:1:0", "ledger:1:0", "recap:1:0", "tide"]);
  for (const q of ["whistling", "reed", "CAFE"]) expect(await sources(table, q)).toEqual(["turn:1"]);
  const amend = [
    { kind: "recap", id: "recap:1:0", text: "A crane watched." },
    { kind: "timeline", id: "event:1:0", remove: true },
  ];
  await table.commit("2", { correction: { reason: "A slip.", amend } });
  expect([await sources(table, "heron otter"), await sources(table, "crane")]).toEqual([[], ["recap:1:0"]]);
  await table.commit("3", { undo: { reason: "No." } });
  expect(await sources(table, "heron otter")).toEqual(["event:1:0", "recap:1:0"]);
  await table.commit("4", { undo: { reason: "No." } });
  const everything = "heron crane otter eel tide whistle reed look";
  expect(await sources(table, everything)).toEqual([]);
  expect(await count("passage_lexeme WHERE campaign_id = $1", table)).toBe(0);
  expect(await sources(await importTable(server, await table.exportZip()), everything)).toEqual([]);
});

test("what is sealed neither matches nor moves a player's ranking, until it is revealed", async () => {
  const table = await newTable(server, { recap_append: ["An owl.", "A fox.", "Another fox."] });
  const player = await table.as("player");
  const before = await search(player, "owl fox");
  expect(before[0].text).toBe("An owl.");
  await table.commit("1", { hidden: { recap_append: ["Owl one plots.", "Owl two plots.", "Owl three plots."] } });
  expect(await search(player, "owl fox")).toEqual(before);
  expect((await search(table, "owl fox"))[0].text).toMatch(/fox/);
  expect((await search(table, "plot")).map(({ sealed }) => sealed)).toEqual([true, true, true]);
  await table.commit("2", { reveal: ["recap:1:sealed:1"] });
  expect(await search(player, "plot")).toEqual([{ source: "recap:1:sealed:1", text: "Owl two plots.", sealed: false }]);
});

test("books are split, kept from players until public, and replaced whole", async () => {
  const table = await newTable(server);
  const player = await table.as("player");
  const long = "Mud lies on the bank 🐸. ".repeat(100);
  await putBook(table, "atlas.md", `\ufeff# Weir\r\n\r\nSalmon leap.\r\n\r\n## Marsh\r\n\r\n${long}\r\n\r\nA bittern.`);
  await putBook(table, "beasts.json", '\ufeff{"pike": {"bite": "Needle teeth"}}');
  await putBook(table, "broken.json", '{"gudgeon');
  await putBook(table, "map.png", Buffer.from("\x89PNG\0\0 salmon", "latin1"));
  expect(await search(table, "salmon")).toEqual([{ source: "book:atlas.md#Weir", text: "Salmon leap.", sealed: true }]);
  expect(await sources(table, "needles gudgeon")).toEqual(["book:beasts.json#pike", "book:broken.json#"]);
  const marsh = await search(table, "marsh");
  expect(marsh.filter(({ text }) => text.length > 600 || !text.endsWith("."))).toEqual([]);
  expect(marsh.flatMap(({ text }) => text.match(/🐸|bittern/g))).toHaveLength(101);
  expect(await sources(player, "salmon needle")).toEqual([]);
  await table.commit("1", { reveal: ["books/atlas.md"] });
  expect(await sources(player, "salmon needle")).toEqual(["book:atlas.md#Weir"]);
  await putBook(table, "atlas.md", "Ford\n====\nTrout rise.");
  expect(await sources(player, "salmon trout")).toEqual(["book:atlas.md#Ford"]);
  await server.delete(`${table.path}/books/atlas.md`);
  expect(await sources(table, "salmon trout")).toEqual([]);
});

test("an import's rows are found, and a withheld turn once its secret is out", async () => {
  const opened = await unpack(await (await newTable(server, { recap_append: "A heron." })).exportZip());
  await opened.addForeignTurn("seal", {}, SEALED_ROWS);
  await opened.addForeignTurn("tick", { project_updates: [{ progress_id: "progress:ambush", state: { next: 1 } }] });
  const table = await importTable(server, await opened.zip());
  const player = await table.as("player");
  expect(await sources(player, "heron elsewhere canary")).toEqual(["recap:GENESIS:0", "turn:seal"]);
  expect(await sources(table, "canary")).toHaveLength(3);
  await table.commit("1", { reveal: ["progress:ambush"] });
  expect(await sources(player, "elsewhere")).toEqual(["turn:seal", "turn:tick"]);
});

test("any text can be stored and asked for", async () => {
  const table = await newTable(server);
  const declaration = "I\0 greet 渡し守 and Ярослав \\ '); -- & !(:*";
  await table.commit("a\\\"'", {}, { declaration });
  const noise = Array.from({ length: 12_000 }, (_, index) => `w${index.toString(36)}`).join(" ");
  for (const q of [declaration, "守", "ЯРОСЛАВ", `${noise} \ud800 ${"x".repeat(3000)} greet`])
    expect((await searchPassages(db.queries, table.id, "player", q, 5)).map(({ text }) => text)).toEqual([declaration]);
  for (const q of ["the of", "\0", "&|!"]) expect(await search(table, q)).toEqual([]);
  for (const query of ["", "?q=a&limit=0"])
    expect((await table.get(`/search${query}`)).body.code).toBe("invalid_request");
});

test("a question is answered from what the asker may see, and the head stays", async () => {
  const table = await newTable(server, {
    ledger_append: [
      { account: "ferryman", amount: -4, unit: "silver", memo: "Crossing on credit" },
      { account: "coin", amount: 9, unit: "coin", memo: "Purse" },
    ],
    world: [{ op: "create", id: "ila", type: "character", name: "Ila", attributes: { hp: 7, wits: 2 } }],
    hidden: { world: [{ op: "fact", id: "ghost", text: "The ferryman drowned years ago." }] },
  });
  const [spectator, head] = [await table.as("spectator"), await table.head()];
  const ask = async (who, question) => (await who.post("/ask", { question })).body;
  const owed = await ask(spectator, "What do we owe the ferryman?");
  expect(owed.answer).toMatch(/ferryman stands at -4 silver.*Crossing on credit/s);
  expect(owed.sources.map(({ source }) => source)).toEqual(["ferryman", "ledger:GENESIS:0"]);
  expect((await ask(spectator, "How many hp has Ila?")).answer).toContain("Ila, hp: 7");
  expect(await ask(spectator, "Who drowned?")).toEqual({ answer: NOTHING, sources: [], state_head: head });
  expect((await ask(table, "Who drowned?")).sources).toMatchObject([{ source: "ghost", sealed: true }]);
  expect(await table.head()).toBe(head);
});

test("the Story So Far follows visible play, through an export, an import and a fork", async () => {
  const project = (progress_id, title) => ({ progress_id, title, model_type: "STAGED_PROJECT", owner_id: "party" });
  const table = await newTable(server, {
    project_updates: [project("raft", "Build a raft")],
    hidden: { recap_append: "CANARY-recap", project_updates: [project("plot", "CANARY-project")] },
  });
  const blobs = [];
  for (const turn of [1, 2, 3, 4]) {
    await table.commit(`${turn}`, { recap_append: `Day ${turn} passed.` });
    await Promise.all([refresh(table), refresh(table)]);
    blobs.push(await count("blob_chunk WHERE owner = $1", table));
  }
  expect(new Set(blobs).size).toBe(1);
  const text = await story(await table.as("player"));
  expect(text).toMatch(/^# Story So Far\n.*Day 1.*Day 4.*Build a raft/s);
  expect(text).not.toContain("CANARY");
  expect((await table.get("/manifest")).text).toContain(hashText(text));
  const early = await fork(table, "2");
  expect((await story(early)).match(/Day \d/g)).toEqual(["Day 1", "Day 2"]);
  expect((await early.verify()).errors).toEqual([]);

  const opened = await unpack(await table.exportZip());
  expect((await opened.validate()).errors).toEqual([]);
  opened.write("STORY_SO_FAR.md", `By Day 4 they were lost.\n${opened.read("STORY_SO_FAR.md")}`);
  await opened.repair();
  const imported = await importTable(server, await opened.zip());
  await imported.commit("5", { recap_append: "Day 5 passed." });
  await refresh(imported);
  expect((await story(imported)).split(MARKER)).toEqual([
    "By Day 4 they were lost.\n# Story So Far\n\n",
    expect.stringContaining("Day 5"),
  ]);
  expect(await story(await fork(imported, "4"))).toBe(`By Day 4 they were lost.\n${text}`);
  expect(await story(await fork(imported, "2"))).toBe(await story(early));
});

test("the digest samples both an imported past and the play since", async () => {
  const days = (word) => Array.from({ length: 60 }, (_, day) => `${word} ${day}.`);
  const opened = await unpack(await (await newTable(server, { recap_append: days("Then") })).exportZip());
  await opened.addForeignTurn("elsewhere");
  const table = await importTable(server, await opened.zip());
  await table.commit("1", { recap_append: days("Now") });
  await refresh(table);
  const [middle] = (await story(table)).match(/Along the way.*Lately/s);
  for (const word of [/Then/g, /Now/g]) expect(middle.match(word).length).toBeGreaterThan(2);
});

test("a Story So Far that the GM kept as a book outlives the next refresh", async () => {
  const table = await newTable(server, { recap_append: "They met." });
  await refresh(table);
  const kept = await story(table);
  await putBook(table, "then.md", kept);
  await table.commit("1", { recap_append: "They parted." });
  await refresh(table);
  expect(await story(table)).toContain("They parted.");
  expect((await table.get("/books/then.md")).text).toBe(kept);
});

test("a Story So Far that repeats a secret is blank for the table", async () => {
  const seal = [{ sealed_id: "duke", scope: "", payload: 1, terms: ["vampire"] }];
  const opened = await unpack(await (await newTable(server, { seal })).exportZip());
  opened.write("STORY_SO_FAR.md", "He is a vampire.");
  await opened.repair();
  const table = await importTable(server, await opened.zip());
  expect([await story(table), await story(await table.as("player"))]).toEqual(["He is a vampire.", "# Story So Far\n"]);
});

test("a promise from turn 3 is found after thousands of turns in much the same words", {
  timeout: 600_000,
}, async () => {
  const table = await newTable(server);
  const common = "I walk along the river road with the party and ask the ferryman about the crossing";
  const play = (turn) =>
    table.commit(`${turn}`, { recap_append: `The party walked the river road, day ${turn}.` }, { declaration: common });
  const timed = async (work, times = 1) => {
    const took = [];
    while (took.length < times) {
      const start = performance.now();
      await work();
      took.push(performance.now() - start);
    }
    return Number(took.sort((a, b) => a - b)[times >> 1].toFixed(1));
  };
  await play(1);
  await play(2);
  await table.commit("3", {}, { declaration: "I promise the ferryman my lantern." });
  const other = openDatabase(server.databaseUrl);
  let played = 3;
  for (const turns of new Set([30, 3000, TURNS])) {
    await Promise.all(
      Array.from({ length: 64 }, async () => {
        while (played < turns) await play(++played);
      }),
    );
    const index = await timed(() => Promise.all([db, db, other].map(({ queries }) => catchUp(queries, table.id))));
    expect(await count("passage WHERE campaign_id = $1", table)).toBe(2 * turns - 1);
    const find = await timed(async () => {
      const [best] = await searchPassages(db.queries, table.id, "player", `${common}, and what I promised him.`, 5);
      expect(best.source).toBe("turn:3");
    }, 11);
    const digest = await timed(() => refresh(table), 5);
    const lines = (await readStory(db.queries, table.id)).match(/^- /gm).length;
    expect(lines).toBeGreaterThan(15);
    expect(lines).toBeLessThanOrEqual(25);
    if (process.env.MEMORY_TURNS) console.log(JSON.stringify({ turns, index, find, digest }));
  }
  await other.close();
});

test("of two books sent at once whose names differ only in case, one is kept", async () => {
  const table = await newTable(server);
  const sent = await Promise.all(
    ["atlas.md", "Atlas.md"].map((name) => server.call("PUT", `${table.path}/books/${name}`, "West.")),
  );
  expect(sent.map(({ body }) => body.code ?? body.status).sort()).toEqual(["COMMITTED", "invalid_request"]);
});
