import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { memoryTable } from "../../test/support/memory-table.ts";
import { anyPlay } from "../../test/support/random-play.ts";
import { CAMP, secret } from "../../test/support/world.ts";
import { faceOf } from "./dice/faces.ts";
import { canonical } from "./json.ts";
import { link, tipOf } from "./transaction.ts";

test("after any play, replay gives the rows, for the GM and for a player, and no secret is in the log unrevealed", async () => {
  let committed = 0;
  const property = fc.asyncProperty(anyPlay(40), async (deltas) => {
    const table = await memoryTable(CAMP);
    for (const delta of deltas) await table.play(delta);
    committed += table.log.length - 1;
    for (const audience of ["gm", "player"]) expect((await table.audit(audience)).errors).toEqual([]);
    const opened = canonical(table.log.map(({ entry }) => entry.validation_receipt.opened ?? []));
    for (const canary of table.publicLog().match(/CANARY-\w+/g) ?? []) expect(opened).toContain(canary);
  });
  await fc.assert(property, { seed: 7, numRuns: 150 });
  expect(committed).toBeGreaterThan(2000);
});

test("undoing any run of turns without a reveal gives back the state before them", async () => {
  const stateOf = (table) =>
    [...table.rows.everyRow()]
      .filter(({ kind }) => kind !== "dice")
      .map(({ kind, id, sealed, body }) => canonical({ kind, id, sealed, body }))
      .sort();
  const property = fc.asyncProperty(anyPlay(15), anyPlay(15), async (before, after) => {
    const table = await memoryTable(CAMP);
    for (const delta of before) await table.play(delta);
    const expected = stateOf(table);
    await table.commits({}, { turn_id: "mark" });
    for (const delta of after) if (!delta.reveal && !delta.undo) await table.play(delta);
    await table.commits({ undo: { reason: "All of it.", from: "mark" } });
    expect(stateOf(table)).toEqual(expected);
  });
  await fc.assert(property, { seed: 11, numRuns: 100 });
});

test("faces are even over a die whose sides do not divide the range", () => {
  const counts = Array(7).fill(0);
  for (let n = 0; n < 14_000; n++) counts[faceOf("a seed", n, 7) - 1]++;
  // 22.46 is chi-squared's 0.1% point for six degrees of freedom.
  expect(counts.reduce((sum, count) => sum + (count - 2000) ** 2 / 2000, 0)).toBeLessThan(22.46);
});

describe("a server that cheats, and hashes its chain properly, is caught by a player", () => {
  /** The log with one entry changed, and every later one linked on again. */
  function forge(log, seq, change) {
    const forged = log.slice(0, seq);
    for (const { entry, committedAt } of log.slice(seq)) {
      const { resulting_state_head, ...content } = structuredClone(entry);
      if (forged.length === seq) change(content.validation_receipt);
      forged.push(link(tipOf(forged.at(-1)), content, committedAt));
    }
    return forged;
  }
  const otherFace = ({ rolls: [roll] }) => {
    roll.total = (roll.total % 20) + 1;
    roll.faces = [[20, roll.total]];
  };

  test.each([
    [
      /did not commit to/,
      3,
      (receipt) => Object.assign(receipt.opened[0].body, { payload: "It was the player all along." }),
    ],
    [/otherwise than the published seed/, 2, otherFace],
    [/faces do not make/, 2, ({ rolls }) => Object.assign(rolls[0], { total: 99 })],
    [/skips or repeats a die/, 2, ({ rolls }) => Object.assign(rolls[0], { first: 1 })],
    [/never committed to/, 4, ({ seed }) => Object.assign(seed, { published: "a better one" })],
    [/puts back something other/, 6, ({ restored }) => Object.assign(restored[0].body, { value: 1 })],
  ])("%s", async (fault, seq, change) => {
    const table = await memoryTable(CAMP);
    const turns = [
      { seal: [secret("who", "It was the cook.")] },
      { rolls: [{ dice: "1d20" }] },
      { reveal: ["who"] },
      { rotate_seed: true },
      { world: [{ op: "adjust", record: "ila", attribute: "hp", by: -1 }] },
      { undo: { reason: "Missed." } },
    ];
    for (const delta of turns) await table.commits(delta);
    expect(await table.audit("player")).toMatchObject({
      errors: [],
      proof: { rolls_recomputed: 1, rolls_unpublished: 0 },
    });
    expect((await table.audit("player", forge(table.log, seq, change))).errors).toContainEqual(
      expect.stringMatching(fault),
    );
  });
});
