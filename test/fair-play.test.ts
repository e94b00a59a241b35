import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { faceOf } from "../lib/campaign/dice/faces.ts";
import { validatePackage } from "../lib/package/offline.ts";
import { fullGame } from "./support/full-game.ts";
import { unpack } from "./support/package.ts";
import { earn, importTable, NO_WAIT, newTable, spend, tableAt } from "./support/play.ts";
import { anyPlay } from "./support/random-play.ts";
import { startServer } from "./support/server.ts";
import { CAMP, secret } from "./support/world.ts";

let server;
let game;
let exported;
beforeAll(async () => {
  server = await startServer();
  game = await fullGame(server);
  exported = await game.table.exportZip();
});
afterAll(() => server.stop());

const PASS = { status: "PASS", errors: [] };

async function fork(table, from) {
  const { body } = await table.post("/forks", from);
  expect(body).toHaveProperty("token");
  return tableAt(server.as(body.token), body.id);
}

/** All of a package's state, whatever order its rows are in where that means nothing. */
async function contentsOf(zip) {
  const opened = await unpack(zip);
  const { state_head, manifest_recovery, ...tables } = opened.tables();
  for (const name of ["turnkeeper_row", "progress_instance", "sealed_state"])
    tables[name] = tables[name].map((row) => JSON.stringify(row)).sort();
  return {
    tables,
    files: opened.paths.filter((path) => !/sqlite|MANIFEST/.test(path)).map((path) => [path, opened.read(path)]),
  };
}

test("over random play, undo and fork, replay equals the rows, and export then import changes nothing", async () => {
  const property = fc.asyncProperty(anyPlay(30), anyPlay(10), fc.nat(), async (first, second, pick) => {
    const table = await newTable(server, CAMP);
    let count = 0;
    const play = async (tables, delta) => {
      const statuses = await Promise.all(tables.map(async (one) => (await one.play(`t${count + 1}`, delta)).status));
      expect(statuses).toEqual(tables.map(() => statuses[0]));
      expect([200, 422]).toContain(statuses[0]);
      count += Number(statuses[0] === 200);
    };
    for (const delta of first) await play([table], delta);
    const zip = await table.exportZip();
    const twin = await importTable(server, zip);
    expect(await contentsOf(await twin.exportZip())).toEqual(await contentsOf(zip));

    const forked = await fork(twin, { turn_id: (await table.log())[pick % (count + 1)].turn_id });
    const played = await importTable(server, await table.exportZip({ audience: "player" }));
    await twin.commit("own seed");
    await table.commit("own seed");
    for (const delta of second) await play([table, twin], delta);
    // Without waiting, so that undos and reveals share commits with the turns before them.
    for (const one of [forked, played]) {
      for (const [n, delta] of second.entries()) await one.play(`later ${n}`, delta, {}, NO_WAIT);
      await one.commit("last");
    }
    for (const one of [table, twin, forked, played]) {
      expect(await one.verify()).toMatchObject(PASS);
      for (const audience of ["gm", "player"])
        expect(await (await unpack(await one.exportZip({ audience }))).validate()).toMatchObject(PASS);
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 8, endOnFailure: true });
});

test("the table sees sheets, balances and progress, and can ask why", async () => {
  const { north } = game;
  const [bram, ila] = (await north.command("sheet")).records;
  expect([bram.id, ila.attributes, ila.conditions]).toEqual([
    "bram",
    [{ id: "ila/attribute/hp", name: "hp", value: 37, provenance: "EXACT" }],
    [],
  ]);
  expect(ila.knows).toMatchObject([{ text: "The toll is five." }]);
  expect((await north.get("/commands/inventory?record=chest")).body.content.records[0].inventory).toMatchObject([
    { name: "gem", value: 97 },
  ]);
  expect((await north.get("/commands/ledger?limit=1")).body.balances).toEqual([
    { account: "coin", unit: "coin", balance: "113" },
    { account: "guard/coin", unit: "coin", balance: "5" },
  ]);
  expect((await north.get("/commands/projects")).body.progress).toEqual([
    { progress_id: "raft", done: 1, of: 4, left: 3, fraction: 0.25 },
  ]);
  expect((await north.get("/why/guard%2Fattribute%2Fprice")).body).toMatchObject({
    body: { value: 5, provenance: "GENERATED_CANON" },
    transaction: {
      turn_id: "buy",
      declaration: "I pay the toll.",
      validation_receipt: { character: "ila", entered_by: "operator" },
    },
  });
  expect((await north.get("/books/atlas.md")).text).toBe("The river runs east, then south.");
});

test("a whisper carries its own proof, and a resend of a sealed delta is known for the same", async () => {
  const { table, north } = game;
  const [{ commitment, opened }] = (await north.get("/secrets")).body.whispers;
  expect((await north.log())[opened.sealed_at].validation_receipt.commitments.rows).toContain(commitment);
  const other = await newTable(server);
  await other.commit("1", { seal: [secret("s", "one")] });
  expect((await other.play("1", { seal: [secret("s", "one")] })).body.delta_ignored).toBeUndefined();
  expect((await other.play("1", { seal: [secret("s", "two")] })).body.delta_ignored).toBe(true);
  expect((await table.post("/tokens", { role: "player", character: "ila" })).body.code).toBe("player_sovereignty");
  expect((await north.post("/turns", { turn_id: "x", declaration: "Bram bows.", character: "bram" })).body.code).toBe(
    "player_sovereignty",
  );
});

test("rolls follow from the published seed, and a copy never uses or publishes its parent's", async () => {
  const table = await newTable(server);
  const player = await table.as("player");
  const roll = { turn_id: "r", dice: "4d6kh3 Strength" };
  const { rolls } = (await player.post("/rolls", roll)).body;
  expect((await player.post("/rolls", roll)).body).toMatchObject({ status: "IDEMPOTENT_REPLAY", rolls });
  expect((await player.post("/rolls", { dice: "1d20", total: 21 })).body.code).toBe("arithmetic");
  for (const copy of [await fork(table, { turn_id: "r" }), await importTable(server, await table.exportZip())]) {
    expect((await copy.post("/rolls", { dice: "1d6" })).body.rolls[0].first).toBe(4);
    const [parents, , own] = (await copy.log()).map((entry) => entry.validation_receipt.seed);
    expect(own).toEqual({ commitment: expect.not.stringMatching(parents.commitment) });
  }
  await player.post("/seeds");
  const { published } = (await table.log()).at(-1).validation_receipt.seed;
  expect(rolls[0].faces).toEqual([0, 1, 2, 3].map((n) => [6, faceOf(published, n, 6)]));
  expect((await player.verify()).proof).toMatchObject({ rolls_recomputed: 1, rolls_unpublished: 0 });
});

test("a fork holds nothing from after its turn", async () => {
  const { table, checkpoint } = game;
  const forked = await fork(table, { checkpoint_id: checkpoint.checkpoint_id });
  expect(await forked.head()).toBe(checkpoint.state_head);
  const { tables, files } = await contentsOf(await forked.exportZip());
  expect(JSON.stringify(tables) + files).not.toMatch(/then south|paid up|CANARY-1[234]/);
  expect((await forked.get("/books")).body.books).toContainEqual(
    expect.objectContaining({ name: "atlas.md", public: false }),
  );
  expect((await forked.api.get(table.path)).status).toBe(404);
});

test("an undo after export and import can go back to an earlier version of a book", async () => {
  const twin = await importTable(server, exported);
  await twin.commit("back", { undo: { reason: "Too far.", from: "show" } });
  expect((await twin.get("/books/atlas.md")).text).toBe("The river runs east.");
  expect(await (await unpack(await twin.exportZip())).validate()).toMatchObject(PASS);
});

describe("changing a package that ends in our transaction fails by name, however well it is rehashed", () => {
  test.each([
    [/status row/, "UPDATE campaign_status SET location = 'Vault'"],
    [
      /ledger row "ledger:GENESIS:0" differs/,
      "UPDATE ledger_entry SET amount = 999 WHERE entry_id = 'ledger:GENESIS:0'",
    ],
    [/ledger row "theft".*missing/, "DELETE FROM ledger_entry WHERE entry_id = 'theft'"],
    [/ledger row .* out of story order/, "UPDATE ledger_entry SET rowid = -1 WHERE entry_id = 'theft'"],
    [/sealed ledger row/, "UPDATE ledger_entry SET amount = 1 WHERE visibility = 'SEALED'"],
    [/project row "raft"/, "UPDATE progress_instance SET status = 'COMPLETE' WHERE progress_id = 'raft'"],
    [/timeline row "event:buy:0"/, "UPDATE timeline_event SET visibility = 'SEALED'"],
    [/recap row "new" is not in the log/, "INSERT INTO recap_entry VALUES ('new', '{}', '', 'EXACT', 'VISIBLE', '')"],
    [/sealed secret row "for-ila"/, "UPDATE sealed_state SET payload_json = '1' WHERE sealed_id = 'for-ila'"],
    [/value row "ila\/attribute\/hp"/, "UPDATE turnkeeper_row SET body_json = replace(body_json, '37', '100')"],
    [/balance row "coin"/, "UPDATE turnkeeper_row SET body_json = replace(body_json, '113', '999')"],
    [
      /"hide".*opening that does not match/,
      "UPDATE turnkeeper_sealed SET opening_json = replace(opening_json, 'CANARY-4', 'x')",
    ],
    [/lost the opening/, "DELETE FROM turnkeeper_sealed"],
    [/no snapshot can stand in/, `UPDATE turnkeeper_campaign SET base_json = '{"sealed_from":0,"snapshot_seq":3}'`],
    [/not in the log/, `UPDATE turnkeeper_campaign SET base_json = '{"sealed_from":0,"snapshot_seq":999}'`],
    [/book "books\/atlas.md" differs/, (opened) => opened.write("books/atlas.md", "West.")],
    [/book "books\/new.md" is not in the log/, (opened) => opened.write("books/new.md", "")],
    [/book "books\/atlas.md" is missing/, (opened) => rmSync(join(opened.folder, "books/atlas.md"))],
  ])("%s", async (fault, change) => {
    const opened = await unpack(exported);
    if (typeof change === "string") opened.run(change);
    else change(opened);
    await opened.rehash();
    expect((await opened.validate()).errors).toContainEqual(expect.stringMatching(fault));
  });
});

test("an expected hash ties a package to what the reader holds", async () => {
  const { folder } = await unpack(exported);
  const log = await game.table.log();
  expect(await validatePackage(folder, log.at(-1).transaction_hash)).toMatchObject({
    ...PASS,
    warnings: [],
    proof: { replayed_from: 0, sealed_state_checked: true, secrets_opened: 3 },
  });
  expect((await validatePackage(folder, log[2].transaction_hash)).warnings).toEqual([
    expect.stringMatching(/nothing after it/),
  ]);
  expect((await validatePackage(folder, "0".repeat(64))).status).toBe("FAIL");
  expect((await game.north.post("/verify", { expect_hash: "0".repeat(64) })).body.status).toBe("FAIL");
});

describe("a package that another engine has played on", () => {
  async function playedElsewhere() {
    const opened = await unpack(exported);
    await opened.addForeignTurn("overspend", { ledger_append: [spend(5000)] }, [
      "INSERT INTO ledger_entry VALUES ('ledger:overspend:0', '{}', 'coin', -5000, 'coin', 'Spent', 'EXACT', 'VISIBLE', 'state:x')",
      "UPDATE sealed_state SET last_changed_state_head = 'state:restamped'",
    ]);
    return opened;
  }

  test("imports, verifies and plays on, with our characters and secrets intact", async () => {
    const table = await importTable(server, await (await playedElsewhere()).zip());
    const secretsOf = async (one) =>
      (await one.get("/secrets")).body.sealed.sort((a, b) => a.commitment.localeCompare(b.commitment));
    expect(await secretsOf(table)).toEqual(await secretsOf(game.table));
    expect((await table.command("sheet")).records).toEqual((await game.table.command("sheet")).records);
    expect((await table.get("/commands/ledger")).body.balances[0].balance).toBe("-4887");
    expect(await table.verify()).toMatchObject(PASS);
    const again = await importTable(server, await table.exportZip());
    expect(await secretsOf(again)).toEqual(await secretsOf(table));

    expect((await table.play("1", { undo: { reason: "Too dear." } })).body.detail).toMatch(/before an import/);
    expect((await table.post("/forks", { turn_id: "buy" })).body.detail).toMatch(/before the import/);
    expect((await table.play("1", { recap_append: "A canary term." })).body.code).toBe("sealed_leak");
    await table.commit("1", { reveal: ["for-ila"], ledger_append: [earn(1)] });
    await table.commit("2", { undo: { reason: "Not yet." } });
    for (const one of [table, await fork(table, { turn_id: "overspend" }), await fork(table, { turn_id: "1" })]) {
      await one.commit("3");
      for (const audience of ["gm", "player"]) {
        const zip = await one.exportZip({ audience });
        expect(await (await unpack(zip)).validate()).toMatchObject({
          ...PASS,
          proof: { replayed_from: (await game.table.log()).length + 1 },
        });
        expect(await (await importTable(server, zip)).verify()).toMatchObject(PASS);
      }
    }
  });

  test("still cannot change our rows, nor after our next turn the rows that it left", async () => {
    const opened = await playedElsewhere();
    const table = await importTable(server, await opened.zip());
    opened.run("UPDATE turnkeeper_row SET body_json = replace(body_json, '37', '100') WHERE body_json LIKE '%\"hp\"%'");
    expect((await opened.validate()).errors).toEqual([expect.stringMatching(/ila\/attribute\/hp/)]);

    await table.commit("1");
    const after = await unpack(await table.exportZip());
    after.run("UPDATE ledger_entry SET amount = -5 WHERE amount = -5000");
    await after.rehash();
    expect((await after.validate()).errors).toEqual([expect.stringMatching(/"ledger:overspend:0" differs/)]);
    after.run("UPDATE turnkeeper_snapshot SET row_json = replace(row_json, '-5000.0', '-5.0')");
    expect((await after.validate()).errors).toEqual([expect.stringMatching(/another snapshot/)]);
  });
});
