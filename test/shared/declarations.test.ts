import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { check, effect, roleOf, ruling, scriptModel } from "../support/model.ts";
import { unpack } from "../support/package.ts";
import { importTable } from "../support/play.ts";
import { startProvider } from "../support/provider.ts";
import { startServer } from "../support/server.ts";
import { checkPackage, hasShared, sharedFile, sharedLines } from "../support/shared.ts";

describe.skipIf(!hasShared)("what players said at a real table", () => {
  let provider;
  let server;
  beforeAll(async () => {
    provider = await startProvider();
    server = await startServer(provider.env());
  });
  afterAll(() => Promise.all([server.stop(), provider.stop()]));

  test.each(["oracle", "team"])(
    "plays through %s, in an imported campaign with secrets and no characters",
    async (adjudicator) => {
      const declarations = sharedLines("public-data/crd3-declarations.jsonl").map(({ text }) => text);
      expect(declarations).toHaveLength(175);
      const table = await importTable(server, sharedFile("packages/lantern-40.zip"));
      await server.call("PATCH", `${table.path}/settings`, { adjudicator });
      const player = await table.as("player");
      const noted = effect({ op: "event", summary: "Something went amiss." }, { when: "failure", check: 1 });
      const asked = scriptModel(provider, { referee: [ruling({ minutes: 1, checks: [check()], effects: [noted] })] });
      for (const [n, declaration] of declarations.entries()) {
        expect((await player.post("/turns", { turn_id: `said ${n}`, declaration })).body).toMatchObject({
          status: "COMMITTED",
          narration: expect.any(String),
        });
      }
      const played = (await player.log()).slice(-175);
      expect(played.map(({ declaration }) => declaration)).toEqual(declarations);
      expect(new Set(played.map((entry) => entry.validation_receipt.ruled_by))).toEqual(new Set([adjudicator]));
      expect(JSON.stringify(played)).not.toMatch(/CANARY-/);
      expect(asked.narrator).toHaveLength(adjudicator === "team" ? 175 : 0);
      for (const request of provider.requests)
        expect(/CANARY-/.test(JSON.stringify(request.body))).toBe(roleOf(request) === "referee");
      expect((await table.verify()).errors).toEqual([]);
      for (const audience of ["gm", "player"])
        expect(checkPackage((await unpack(await table.exportZip({ audience }))).zipFile)).toMatch(/^PASS/);
    },
    180_000,
  );
});
