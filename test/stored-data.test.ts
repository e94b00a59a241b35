/** Each folder of `stored` is what a version left after `fullGame`: a pg_dump, a package, and what it then answered. Never rewrite one. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { describe, expect, test } from "vitest";
import { parseJson } from "../lib/campaign/json.ts";
import { lockedSamples, renewInstallation } from "../lib/store/backups.ts";
import { withConnection } from "../lib/store/database.ts";
import { importTable, spend, tableAt } from "./support/play.ts";
import { withCluster } from "./support/server.ts";

const STORED = join(import.meta.dirname, "stored");

const KEEPING = { TURNKEEPER_RETENTION_DAYS: "36500", TURNKEEPER_AUDIT_DAYS: "36500" };

describe.each(readdirSync(STORED))("what version %s stored", (version) => {
  const read = (name) => readFileSync(join(STORED, version, name));
  const expected = parseJson(read("expected.json").toString());

  async function isWhole(table) {
    expect([await table.head(), await table.turnIds()]).toEqual([expected.head, expected.turn_ids]);
    for (const [name, content] of Object.entries(expected.commands)) expect(await table.command(name)).toEqual(content);
    expect((await table.get("/books/atlas.md")).text).toBe("The river runs east, then south.");
    await table.commit("after the upgrade", { ledger_append: [spend(1)] });
    expect(await table.verify()).toMatchObject({ status: "PASS", proof: { sealed_state_checked: true } });
  }

  async function groupIsWhole(owner) {
    const path = `/v1/groups/${expected.group.group_id}`;
    expect((await owner.get(path)).body).toMatchObject(expected.group);
    expect((await owner.get("/v1/audit")).body.entries).toEqual(expect.arrayContaining(expected.audit));
    // The address is refused, which it can be only once it has been decrypted.
    expect((await owner.post(`${path}/provider/check`)).text).toContain("is not a public address");
  }

  test("in its database opens whole, and its tokens still work", () =>
    withCluster(KEEPING, async (cluster) => {
      const client = new pg.Client(cluster.databaseUrl);
      await client.connect();
      await client.query(read("database.sql").toString()).finally(() => client.end());
      // What a restore asks of it, before any migration.
      await withConnection(cluster.databaseUrl, renewInstallation);
      expect(await withConnection(cluster.databaseUrl, lockedSamples)).toHaveLength(expected.group ? 1 : 0);
      const server = await cluster.start("serve");
      await isWhole(tableAt(server, expected.id));
      const seen = await tableAt(server.as(expected.player_token), expected.id).get("/transactions?limit=1000");
      expect([seen.status, seen.text.includes("CANARY")]).toEqual([200, false]);
      if (expected.group) await groupIsWhole(server.as(expected.owner_token));
    }));

  test("in a package opens whole", () =>
    withCluster(KEEPING, async (cluster) =>
      isWhole(await importTable(await cluster.start("serve"), read("package.zip"))),
    ));
});

test("processes that start together migrate once, and refuse a newer schema", () =>
  withCluster(KEEPING, async (cluster) => {
    await Promise.all(["api", "worker", "worker"].map((role) => cluster.start(role)));
    const { rows } = await cluster.sql.query("SELECT hash FROM drizzle.__drizzle_migrations");
    expect(rows).toHaveLength(
      readdirSync(join(import.meta.dirname, "../db/migrations")).filter((name) => name.endsWith(".sql")).length,
    );
    await cluster.sql.query(
      "INSERT INTO drizzle.__drizzle_migrations (hash, created_at) SELECT 'next', max(created_at) + 1 FROM drizzle.__drizzle_migrations",
    );
    await expect(cluster.start("api")).rejects.toThrow(/newer Turnkeeper/);
  }));
