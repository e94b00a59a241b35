import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hashJson } from "../../lib/campaign/hash.ts";
import { canonical, parseJson, Verbatim } from "../../lib/campaign/json.ts";
import { fullGame } from "../support/full-game.ts";
import { unpack } from "../support/package.ts";
import { earn, importTable } from "../support/play.ts";
import { startServer } from "../support/server.ts";
import { checkPackage, hasShared, sharedFile, sharedLines } from "../support/shared.ts";

const COMMANDS = ["status", "ledger", "projects", "timeline", "recap"];

const headless = ({ state_head, transaction_hash, ...content }) => canonical(content);

function projectionsOf(opened) {
  const stored = opened.select("SELECT projection_kind, payload_json FROM current_projection");
  return COMMANDS.map((name) => headless(parseJson(stored.find((row) => row.projection_kind === name).payload_json)));
}

describe.skipIf(!hasShared)("the reference engine's packages", () => {
  let server;
  beforeAll(async () => {
    server = await startServer();
  });
  afterAll(() => server.stop());

  test("all 69 canonical JSON vectors", () => {
    const vectors = sharedLines("packages/canonical-json.jsonl");
    expect(vectors).toHaveLength(69);
    for (const { input, ...expected } of vectors) {
      expect({ canonical: canonical(parseJson(input)), sha256: hashJson(parseJson(input)) }).toEqual(expected);
    }
  });

  test.each(["lantern-40", "numbers-and-text"])("the turns of %s give its projections", async (name) => {
    const table = await importTable(server, sharedFile("packages/lantern-genesis.zip"));
    for (const { turn_id, delta_json, campaign_time_after_json, ...rest } of sharedLines(
      `packages/${name}.turns.jsonl`,
    )) {
      const campaign_time_after = campaign_time_after_json && new Verbatim(campaign_time_after_json);
      await table.commit(turn_id, new Verbatim(delta_json), { ...rest, campaign_time_after });
    }
    const [ours, theirs] = [await unpack(await table.exportZip()), await unpack(sharedFile(`packages/${name}.zip`))];
    expect(projectionsOf(ours)).toEqual(projectionsOf(theirs));
    const logged =
      "SELECT turn_id, declaration, phase_after, campaign_time_after_json, domain_delta_json, source_references_json FROM transaction_log";
    expect(ours.select(logged)).toEqual(theirs.select(logged));
    expect(await Promise.all(COMMANDS.map(async (command) => headless(await table.command(command))))).toEqual(
      projectionsOf(theirs),
    );
    expect(checkPackage(ours.zipFile)).toMatch(/^PASS/);
  });

  test.each(["lantern-genesis", "lantern-40", "numbers-and-text", "long-3000"])(
    "%s imports, plays on and exports",
    async (name) => {
      const source = await unpack(sharedFile(`packages/${name}.zip`));
      const table = await importTable(server, sharedFile(`packages/${name}.zip`));
      const unplayed = await unpack(await table.exportZip());
      const { state_head, manifest_recovery, current_projection, ...before } = source.tables();
      expect(unplayed.tables()).toMatchObject(before);
      expect(unplayed.manifest()).toMatchObject({ ...source.manifest(), updated_at: expect.any(String) });
      for (const path of source.paths.filter((path) => !/sqlite|MANIFEST/.test(path)))
        expect(unplayed.read(path)).toEqual(source.read(path));

      await table.commit("new", { ledger_append: [earn(1)], recap_append: "A new day." });
      await table.post("/checkpoints");
      const played = await unpack(await table.exportZip());
      expect(checkPackage(played.zipFile)).toMatch(/^PASS/);
      expect((await played.validate()).errors).toEqual([]);
      expect((await table.verify()).errors).toEqual([]);

      const players = await unpack(await table.exportZip({ audience: "player" }));
      expect(checkPackage(players.zipFile)).toMatch(/^PASS/);
      expect((await players.validate()).errors).toEqual([]);
      for (const path of players.paths) expect(players.read(path).includes("CANARY"), path).toBe(false);
    },
  );

  test.each(["gm", "player"])(
    "a campaign that uses every rule of play passes the checker as a %s's package",
    async (audience) => {
      const { table } = await fullGame(server);
      expect(checkPackage((await unpack(await table.exportZip({ audience }))).zipFile)).toMatch(/^PASS/);
    },
  );
});
