import { createHash } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parseJson } from "../lib/campaign/json.ts";
import { SEALED_ROWS, unpack } from "./support/package.ts";
import { earn, importTable, NO_WAIT, newTable, sendZip } from "./support/play.ts";
import { eventually, startServer } from "./support/server.ts";

let server;
let exported;

const PROJECT = { progress_id: "raft", model_type: "STAGED_PROJECT", title: "Raft", owner_id: "ila" };

beforeAll(async () => {
  server = await startServer({ TURNKEEPER_MAX_PACKAGE_BYTES: `${8 * 1024 * 1024}` });
  const table = await newTable(server, { ledger_append: [earn(10)], project_updates: [PROJECT] });
  await table.commit("1", { recap_append: ["b\0", "a"], status_patch: { condition: parseJson('{"load": 2.0}') } });
  await table.post("/checkpoints");
  await table.commit("2", { timeline_append: [{ summary: "Dusk fell." }] });
  exported = await table.exportZip();
});
afterAll(() => server.stop());

test("export, import and export again give the same bytes in every table and file", async () => {
  const table = await importTable(server, exported);
  const [first, second] = [await unpack(exported), await unpack(await table.exportZip())];
  const timeless = ({ state_head, manifest_recovery, ...tables }) => tables;
  expect(timeless(second.tables())).toEqual(timeless(first.tables()));
  expect({ ...second.manifest(), updated_at: null }).toEqual({ ...first.manifest(), updated_at: null });
  expect(await second.validate()).toMatchObject({ status: "PASS", errors: [] });
  expect((await table.get("")).body.title).toBe("The weir");
});

test("an imported campaign knows its old turn_ids, and plays on apart from its twin", async () => {
  const [table, twin] = [await importTable(server, exported), await importTable(server, exported)];
  expect((await table.play("1")).body.status).toBe("IDEMPOTENT_REPLAY");
  await table.commit("3", { recap_append: "c" });
  expect((await table.command("recap")).entries.map(({ text }) => text)).toEqual(["b\0", "a", "c"]);
  expect(await twin.turnIds()).toEqual(["1", "2"]);
  expect((await table.verify()).status).toBe("PASS");
});

test("sealed rows, books and whatever else a package holds come out as they went in", async () => {
  const source = await unpack(exported);
  await source.addForeignTurn("elsewhere", {}, [
    ...SEALED_ROWS,
    "INSERT INTO recap_entry VALUES ('0', '{}', 'After the sealed one.', 'EXACT', 'VISIBLE', 'state:old')",
    "CREATE TABLE omens (turn TEXT REFERENCES transaction_log (turn_id) ON DELETE CASCADE, sign BLOB, n INTEGER)",
    "INSERT INTO omens VALUES ('1', x'00ff', 9007199254740993)",
  ]);
  const files = {
    "books/carte é.png": Buffer.alloc(1024 * 1024, "map"),
    "books/empty.md": Buffer.alloc(0),
    "notes/a.txt": Buffer.from("x"),
  };
  for (const [path, content] of Object.entries(files)) source.write(path, content);
  source.write("checkpoints/old.zip", exported);
  source.editManifest({ house_rules: parseJson('{"bonus": 1.0}'), created_at: "2020-01-01T00:00:00+00:00" });

  const table = await importTable(server, await source.zip());
  await table.commit("3");
  const result = await unpack(await table.exportZip());
  for (const [path, content] of Object.entries(files)) expect(result.read(path).equals(content)).toBe(true);
  const [before, after] = [source.tables(), result.tables()];
  for (const name of [
    "ledger_entry",
    "recap_entry",
    "timeline_event",
    "progress_instance",
    "sealed_state",
    "checkpoint",
    "omens",
  ]) {
    expect(after[name]).toEqual(before[name]);
  }
  expect(result.select("SELECT CAST(n AS TEXT) AS n FROM omens")).toEqual([{ n: "9007199254740993" }]);
  expect(after.transaction_log.slice(0, -1)).toEqual(before.transaction_log);
  expect(result.read("CAMPAIGN_MANIFEST.json").toString()).toContain('"house_rules": {"bonus":1.0}');
  expect(result.manifest().created_at).toBe("2020-01-01T00:00:00+00:00");
  expect((await (await table.as("player")).get("/manifest")).body).not.toHaveProperty("house_rules");
  expect((await result.validate()).errors).toEqual([]);
});

test("an export is of one moment while play goes on", async () => {
  const table = await newTable(server);
  let playing = true;
  const play = (async () => {
    for (let n = 0; playing && n < 20_000; n++)
      await table.commit(`${n}`, { ledger_append: [earn(1)], recap_append: "On." });
  })();
  const answers = [await table.post("/exports"), await table.post("/exports")];
  playing = false;
  await play;
  for (const { body } of answers) {
    const { bytes } = await server.get(body.download_url);
    expect(createHash("sha256").update(bytes).digest("hex")).toBe(body.artifact_sha256);
    expect(await (await unpack(bytes)).validate()).toMatchObject({ errors: [], state_head: body.state_head });
  }
});

test("an import that is not waited for is polled", async () => {
  const sent = await sendZip(server, exported, NO_WAIT);
  expect(sent.status).toBe(202);
  await eventually(async () =>
    expect((await server.get(sent.headers.get("location"))).body).toMatchObject({ title: "The weir" }),
  );
});

async function expectRefusal(zip, detail, status = 422) {
  const count = async () =>
    (await server.sql.query("SELECT (SELECT count(*) FROM campaign) AS campaigns, count(*) FROM blob_chunk")).rows;
  const before = await count();
  const { body } = await sendZip(server, zip);
  expect(body).toMatchObject({
    status,
    detail: expect.stringMatching(detail),
    ...(status === 422 && { code: "package_invalid" }),
  });
  expect(await count()).toEqual(before);
}

describe("a package that repair-manifest can mend says so", () => {
  test.each([
    [
      /lags the database by 1 turn/,
      async (opened) => {
        const old = opened.read("CAMPAIGN_MANIFEST.json");
        await opened.addForeignTurn("elsewhere");
        opened.write("CAMPAIGN_MANIFEST.json", old);
      },
    ],
    [/does not name the last checkpoint/, (opened) => opened.editManifest({ last_checkpoint_id: null })],
    [
      /STORY_SO_FAR.md had only its line ends changed/,
      (opened) => opened.write("STORY_SO_FAR.md", "# Story So Far\r\n"),
    ],
    [/AI_DM_RUNTIME_PRIMER.md was edited/, (opened) => opened.write("AI_DM_RUNTIME_PRIMER.md", "Be kind.")],
    [/not a JSON object/, (opened) => opened.write("CAMPAIGN_MANIFEST.json", "{")],
  ])("%s", async (detail, damage) => {
    const opened = await unpack(exported);
    await damage(opened);
    await expectRefusal(await opened.zip(), new RegExp(`${detail.source}.*repair-manifest`));
    expect(await opened.repair()).toMatchObject({ status: "PASS", manifest_rewritten: true });
    await importTable(server, await opened.zip());
  });
});

describe("a damaged package is refused, and nothing is stored", () => {
  test.each([
    [/turn "1".*does not match its hash/, "UPDATE transaction_log SET phase_after = 'Feast' WHERE turn_id = '1'"],
    [/turn "1".*declaration/, "UPDATE transaction_log SET declaration = 'I win.' WHERE turn_id = '1'"],
    [/turn "2".*does not follow/, "DELETE FROM transaction_log WHERE turn_id = '1'"],
    [/state_head is not the last/, "DELETE FROM transaction_log WHERE turn_id = '2'"],
    [/log is empty/, "DELETE FROM transaction_log"],
    [/turn "2".*NaN/, `UPDATE transaction_log SET domain_delta_json = '{"a":NaN}' WHERE turn_id = '2'`],
    [/ledger projection disagrees with the rows/, "UPDATE ledger_entry SET amount = 11"],
    [/ledger_entry, row 1.*amount/, "UPDATE ledger_entry SET amount = 'ten'"],
    [/ledger_entry, row 1.*Infinity/, "UPDATE ledger_entry SET amount = 1e999"],
    [/recap projection is missing/, "DELETE FROM current_projection WHERE projection_kind = 'recap'"],
    [/campaign_status has no row/, "DELETE FROM campaign_status"],
    [/trigger/, "CREATE TRIGGER trap AFTER INSERT ON checkpoint BEGIN DELETE FROM ledger_entry; END"],
  ])("%s", async (detail, statement) => {
    const opened = await unpack(exported);
    opened.run(statement);
    await expectRefusal(await opened.zip(), detail);
    expect(await opened.repair().catch(() => ({ manifest_rewritten: false }))).toMatchObject({
      manifest_rewritten: false,
    });
  });

  test("a row that the log does not give, however well it is rehashed", async () => {
    const opened = await unpack(exported);
    opened.run("UPDATE ledger_entry SET amount = 11");
    await opened.rehash();
    await expectRefusal(await opened.zip(), /"ledger:GENESIS:0" differs/);
  });

  test("what is not a ZIP, or is too large packed or unpacked", async () => {
    await expectRefusal(Buffer.from("not a zip"), /ZIP/);
    await expectRefusal(Buffer.alloc(0), /ZIP/);
    await expectRefusal(Buffer.alloc(9 * 1024 * 1024), /limit/, 413);
    const opened = await unpack(exported);
    opened.write("books/zeroes", Buffer.alloc(9 * 1024 * 1024));
    await expectRefusal(await opened.zip(), /too large/);
  });
});
