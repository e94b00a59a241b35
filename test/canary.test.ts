import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { COMMANDS } from "../lib/campaign/commands.ts";
import { fullGame } from "./support/full-game.ts";
import { SEALED_ROWS, unpack } from "./support/package.ts";
import { follow, importTable, newTable } from "./support/play.ts";
import { eventually, startServer } from "./support/server.ts";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const leaksIn = (text, words) => text.match(new RegExp(`.{0,80}(${words}).{0,40}`, "gi")) ?? [];

/** Every byte of every file, free SQLite pages included, and the files' names. */
async function everythingIn(zip) {
  const opened = await unpack(zip);
  return opened.paths.map((path) => path + readFileSync(join(opened.folder, path), "latin1")).join("\n");
}

/**
 * Calls every route that the server says it has, with every value that a viewer could know or guess for each parameter,
 * and gives all that came back.
 */
async function crawl(viewer, gm) {
  const { paths } = (await server.get("/openapi.json")).body;
  const { sealed } = (await gm.get("/secrets")).body;
  const jobs = (await server.sql.query("SELECT id FROM job")).rows.map(({ id }) => id);
  const sealedIds = sealed.map(({ id }) => id);
  const values = {
    id: [viewer.id],
    name: [...COMMANDS],
    turn_id: [...(await gm.log()).map(({ turn_id }) => turn_id), "refused"],
    row_id: [...sealedIds, "coin", "ila/attribute/hp", "chest/item/gem", "told", "whisper:tick:0"],
    book: [...(await gm.get("/books")).body.books.map(({ name }) => name), "none"],
    run_id: [...(await gm.get("/runs")).body.runs.map(({ run_id }) => run_id), "none"],
    webhook_id: [...(await gm.get("/webhooks")).body.webhooks.map(({ webhook_id }) => webhook_id), "none"],
    invite_id: ["none"],
    group_id: ["none"],
    integration_id: ["none"],
    file: ["none"],
    asset: ["start.js"],
    job_id: jobs,
    export_id: jobs,
    token_id: [viewer.tokenId],
    seat: [viewer.seat ?? "none"],
  };
  const queries = {
    record: ["ila", "guard", ...sealedIds],
    kind: ["whisper", "secret", "file"],
    after: ["0"],
    q: ["canary whispered ambush"],
  };
  const bodies = [
    undefined,
    { audience: "gm" },
    { dice: "1d6" },
    { question: "canary whispered ambush" },
    { turn_id: "buy", declaration: "I pay the toll." },
  ];
  let heard = "";
  for (const [template, methods] of Object.entries(paths)) {
    const names = [...template.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);
    for (const name of names) expect(values, `the canary test needs values for {${name}}`).toHaveProperty(name);
    const fill = (urls, name) =>
      urls.flatMap((url) => values[name].map((value) => url.replace(`{${name}}`, encodeURIComponent(value))));
    for (const [method, { parameters, responses }] of Object.entries(methods)) {
      const asked = parameters
        .filter((parameter) => parameter.in === "query")
        .flatMap(({ name }) => (queries[name] ?? []).map((value) => `?${name}=${encodeURIComponent(value)}`));
      for (const url of names.reduce(fill, [template]).flatMap((path) => ["", ...asked].map((query) => path + query))) {
        if (responses[200]?.content?.["text/event-stream"]) continue;
        for (const body of method === "post" ? bodies : [undefined]) {
          const answer = await viewer.api.call(method.toUpperCase(), url, body);
          expect(answer.status, `${method} ${url}`).toBeLessThan(500);
          const text =
            answer.headers.get("content-type") === "application/zip" ? await everythingIn(answer.bytes) : answer.text;
          heard += text + [...answer.headers];
        }
      }
    }
  }
  const stream = await follow(viewer, { "last-event-id": "0" });
  await gm.commit(`after ${viewer.tokenId}`);
  await eventually(() => expect(stream.events.at(-1)?.turn_id).toBe(`after ${viewer.tokenId}`));
  stream.close();
  return heard + stream.text;
}

test("no secret of any kind reaches a player or a spectator, their package, or the logs", async () => {
  const { table, north, south } = await fullGame(server);
  expect(
    (await table.play("refused", { world: [{ op: "adjust", record: "CANARY-npc", item: "gem", by: -9 }] })).body.detail,
  ).toMatch(/CANARY/);
  // The search can fail: the GM's package is full of them.
  expect(await everythingIn(await table.exportZip())).toMatch(/CANARY-13/);

  const told = await crawl(north, table);
  expect(leaksIn(told, "CANARY")).toEqual([]);
  expect(told).toMatch(/WHISPERED/);
  for (const viewer of [south, await table.as("spectator")])
    expect(leaksIn(await crawl(viewer, table), "CANARY|WHISPERED")).toEqual([]);
  expect(leaksIn(await everythingIn(await north.exportZip()), "CANARY|WHISPERED")).toEqual([]);
  expect(leaksIn(server.output(), "CANARY|WHISPERED")).toEqual([]);
});

test("nor does what an import brings along", async () => {
  const opened = await unpack(await (await newTable(server)).exportZip());
  await opened.addForeignTurn("elsewhere", {}, [...SEALED_ROWS, "CREATE TABLE extra AS SELECT 'CANARY-table' AS note"]);
  for (const path of ["books/gm.md", "notes.txt", "AI_DM_RUNTIME_PRIMER.md", "migrations/NORMALIZATION_REGISTER.json"])
    opened.write(path, '"CANARY-file"');
  opened.write("STORY_SO_FAR.md", "They learn that CANARY-TRUTH-3.");
  opened.editManifest({ note: "CANARY-field" });
  await opened.repair();
  const table = await importTable(server, await opened.zip());
  await table.commit("1", { project_updates: [{ progress_id: "progress:ambush", state: { next: "CANARY-soon" } }] });
  for (const pasted of ["TRUTH-3", "MEMO-6, canary account 5", "EVENT-8", "RECAP-10", "TITLE-11"]) {
    expect((await table.play("2", { recap_append: `CANARY-${pasted}` })).body.code).toBe("sealed_leak");
  }
  const player = await table.as("player");
  expect((await player.post("/exports")).body.warnings).toEqual([expect.stringMatching(/Story So Far/)]);
  expect(leaksIn(await crawl(player, table), "CANARY|ambush")).toEqual([]);
  expect((await (await unpack(await player.exportZip())).validate()).errors).toEqual([]);
});

test("a secret in another engine's transaction withholds that, and the player's package, until it is revealed", async () => {
  const opened = await unpack(await (await newTable(server)).exportZip());
  await opened.addForeignTurn("seal", {}, SEALED_ROWS);
  await opened.addForeignTurn("tick", {
    project_updates: [{ progress_id: "progress:ambush", state: { next: "CANARY-earlier" } }],
  });
  const imported = await importTable(server, await opened.zip());
  expect(imported.warnings).toEqual([expect.stringMatching(/withheld from players.*: 2\./)]);
  await imported.commit("1");
  const table = await importTable(server, await imported.exportZip());
  const player = await table.as("player");
  expect((await player.log()).map(({ withheld }) => Boolean(withheld))).toEqual([false, false, true, false]);
  expect((await player.post("/exports")).body).toMatchObject({
    code: "sealed_leak",
    detail: expect.stringMatching(/transaction 2/),
  });
  expect(leaksIn(await crawl(player, table), "CANARY")).toEqual([]);
  await table.commit("2", { reveal: ["progress:ambush"] });
  expect((await (await unpack(await player.exportZip())).validate()).errors).toEqual([]);
});

test("a secret that another engine pasted into the recap is warned of, and stays protected", async () => {
  const opened = await unpack(
    await (
      await newTable(server, { seal: [{ sealed_id: "duke", scope: "", payload: 1, terms: ["vampire"] }] })
    ).exportZip(),
  );
  await opened.addForeignTurn("slip", { recap_append: "He is a vampire." }, [
    "INSERT INTO recap_entry VALUES ('slip', '{}', 'He is a vampire.', 'EXACT', 'VISIBLE', 'state:x')",
  ]);
  const table = await importTable(server, await opened.zip());
  expect(table.warnings).toEqual([expect.stringMatching(/withheld/), expect.stringMatching(/visible rows \(recap\)/)]);
  await table.commit("1", { correction: { reason: "A slip.", amend: [{ kind: "recap", id: "slip", remove: true }] } });
  expect((await table.play("2", { recap_append: "Yes, a vampire." })).body.code).toBe("sealed_leak");
  expect((await table.verify()).errors).toEqual([]);
});

test("every route that shows a GM a secret is in the audit log", async () => {
  const { table } = await fullGame(server);
  await table.play("refused", { world: [{ op: "adjust", record: "CANARY-npc", item: "gem", by: -9 }] });
  const gm = await table.as("gm");
  const { paths } = (await server.get("/openapi.json")).body;
  const { sealed } = (await table.get("/secrets")).body;
  const values = {
    id: [table.id],
    name: [...COMMANDS],
    turn_id: [...(await table.turnIds()), "refused"],
    row_id: sealed.map(({ id }) => id),
    book: (await table.get("/books")).body.books.map(({ name }) => name),
  };
  const telling = new Set();
  for (const [template, { get }] of Object.entries(paths)) {
    if (!get || template.endsWith("/events")) continue;
    const fill = (urls, [, name]) =>
      urls.flatMap((url) => (values[name] ?? []).map((value) => url.replace(`{${name}}`, encodeURIComponent(value))));
    for (const url of [...template.matchAll(/\{(\w+)\}/g)].reduce(fill, [template]))
      if (/CANARY|WHISPERED/.test((await gm.api.get(`${url}?q=canary`)).text)) telling.add(`GET ${template}`);
  }
  const { entries } = (await gm.api.get("/v1/audit?action=secrets_read")).body;
  const entered = entries.filter(({ token_id }) => token_id === gm.tokenId).map(({ detail }) => detail.route);
  expect(telling.size).toBeGreaterThan(5);
  expect([...telling].filter((route) => !entered.includes(route))).toEqual([]);
});
