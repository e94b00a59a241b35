import { writeFileSync } from "node:fs";
import Sqlite from "better-sqlite3";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { PackageError } from "../../lib/package/error.ts";
import { validatePackage } from "../../lib/package/offline.ts";
import { fullGame } from "../support/full-game.ts";
import { fuzz, HOSTILE, mutated, spliced, TIME } from "../support/fuzz.ts";
import { unpack } from "../support/package.ts";
import { newTable, sendZip } from "../support/play.ts";
import { anyDelta } from "../support/random-play.ts";
import { startServer } from "../support/server.ts";
import { CAMP } from "../support/world.ts";
import { buildZip } from "../support/zip.ts";

let server;
let zip;
beforeAll(async () => {
  server = await startServer({ NODE_OPTIONS: "--max-old-space-size=256" });
  zip = await (await fullGame(server)).table.exportZip();
});
afterAll(() => server.stop());

function answered({ status, body, text }) {
  expect(status, text).toBeLessThan(500);
  if (status >= 400) expect(body.detail).toMatch(/\w/);
  return status < 400;
}

async function passes(path) {
  const { status, errors } = await validatePackage(path);
  if (status === "FAIL") expect(errors[0]).toMatch(/\w/);
  return status === "PASS";
}

test("a turn over HTTP commits or gets a 4xx, and the campaign still verifies", TIME, async () => {
  const table = await newTable(server, CAMP);
  let n = 0;
  await fuzz(120, mutated(anyDelta), async (delta) =>
    answered(await table.post("/turns", `{"turn_id":"t${++n}","declaration":"I wait.","delta":${delta}}`)),
  );
  expect(await table.verify()).toMatchObject({ status: "PASS" });
});

test("a genesis over HTTP starts a campaign or gets a 4xx", TIME, async () => {
  await fuzz(100, mutated(fc.constant({ title: "The weir", genesis: CAMP })), async (body) =>
    answered(await server.post("/v1/campaigns", body)),
  );
});

test("a package with changed bytes passes or fails", TIME, async () => {
  const { zipFile } = await unpack(zip);
  const bytes = spliced(fc.constant(zip.toString("latin1")), ["\0", "\xff\xff\xff\xff", "PK\x01\x02", "PK\x05\x06"]);
  await fuzz(40, fc.oneof({ arbitrary: bytes, weight: 6 }, fc.constant(zip.toString("latin1"))), (text) => {
    writeFileSync(zipFile, text, "latin1");
    return passes(zipFile);
  });
});

test("a package with a changed manifest passes or fails", TIME, async () => {
  const opened = await unpack(zip);
  await fuzz(50, mutated(fc.constant(JSON.parse(opened.read("CAMPAIGN_MANIFEST.json")))), (text) => {
    opened.write("CAMPAIGN_MANIFEST.json", text);
    return passes(opened.folder);
  });
});

test("a package with a changed cell passes or fails, and an import says the same", TIME, async () => {
  const opened = await unpack(zip);
  const database = opened.read("campaign.sqlite");
  const anyValue = fc.constantFrom(null, -1, 0.5, Infinity, 2n ** 62n, Buffer.from([255, 0]), "", "a\0b", ...HOSTILE);
  const cells = Object.entries(opened.tables())
    .filter(([table, rows]) => rows.length > 0 && !table.startsWith("sqlite_"))
    .flatMap(([table, rows]) =>
      Object.keys(rows[0]).map((column) =>
        fc.nat(rows.length - 1).chain((at) => {
          const cell = rows[at][column];
          const value = /^[[{]/.test(cell) ? fc.oneof(mutated(fc.constant(JSON.parse(cell))), anyValue) : anyValue;
          return fc.record({ table: fc.constant(table), column: fc.constant(column), at: fc.constant(at), value });
        }),
      ),
    );
  let n = 0;
  await fuzz(80, fc.noBias(fc.oneof(...cells)), async ({ table, column, at, value }) => {
    const db = new Sqlite(database);
    db.exec("PRAGMA ignore_check_constraints = ON; PRAGMA foreign_keys = OFF");
    const row = `SELECT rowid FROM "${table}" ORDER BY rowid LIMIT 1 OFFSET ${at}`;
    try {
      db.prepare(`UPDATE OR IGNORE "${table}" SET "${column}" = ? WHERE rowid = (${row})`).run(value);
    } catch (error) {
      // SQLite itself keeps a row's id a whole number.
      if (error.code !== "SQLITE_MISMATCH") throw error;
    }
    opened.write("campaign.sqlite", db.serialize());
    db.close();
    await opened.repair().catch((error) => expect(error).toBeInstanceOf(PackageError));
    const passed = await passes(opened.folder);
    // An import starts a process, so only a sample is sent.
    if (n++ % 40 === 0) {
      const members = opened.paths.map((name) => ({ name, data: opened.read(name) }));
      expect(answered(await sendZip(server, buildZip(members)))).toBe(passed);
    }
    return passed;
  });
});
