import { describe, expect, test } from "vitest";
import { boundsOf, rollDice } from "../../lib/campaign/dice/notation.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { hasShared, sharedLines } from "../support/shared.ts";

/** Valid in Avrae, and refused here. */
const REFUSED = [
  // Keeping by face
  ...["10d6k1k2k3", "10d6k1ph1"],
  // Remainders and comparisons
  ...["13 % 2", "1 + 2 == 2", "1 + (2 == 2)", "1 == 1", "1 == 2", "1 > 1", "2 > 1", "1 < 1", "1 < 2"],
  ...["1 >= 1", "1 >= 2", "1 <= 1", "2 <= 1", "1 != 1", "1 != 2"],
  // Sets, and modifiers on parentheses
  ...["(1,)", "(1, 1)", "(1)k1", "(1)k2", "(1, 2, 3)k1k2", "(1d4, 2+2, 3d6kl1)kh1", "((10d6kh5)kl2)kh1"],
  ...["k3", "k<3", "k>3", "kl2", "kh2", "k1k2", "kh1kl1", "p3", "p1p2", "ph1pl1"].map((it) => `(1, 2, 3, 4, 5)${it}`),
  // Rerolling a d1, rerolling by rank, and reroll-and-add
  ...["1d1ro1", "1d6rol1", "1d1ra1", "1d6ral1"],
  // The tens die
  ...["1d%", "0d%", "d%", "2d%"],
];

function seeded() {
  let state = 20;
  return (sides: number) => {
    state = (state * 48271) % 2147483647;
    return (state % sides) + 1;
  };
}

describe.skipIf(!hasShared)("public dice expressions", () => {
  test("each of Avrae's 92 cases is within its range or refused", () => {
    const cases = sharedLines("public-data/d20-cases.jsonl");
    expect(cases).toHaveLength(92);
    expect(cases.map(({ expr }) => expr)).toEqual(expect.arrayContaining(REFUSED));
    const draw = seeded();
    for (const { expr, error, min, max, one_of } of cases) {
      if (error || REFUSED.includes(expr)) {
        expect(() => rollDice(expr, draw), expr).toThrow(Refusal);
        continue;
      }
      for (let run = 0; run < 200; run++) {
        const { total } = rollDice(expr, draw);
        expect(one_of ? one_of.includes(total) : min <= total && total <= max, `${expr} = ${total}`).toBe(true);
      }
    }
  });

  test("each of the 151 SRD expressions reaches exactly its minimum and maximum", () => {
    const cases = sharedLines("public-data/srd-dice.jsonl");
    expect(cases).toHaveLength(151);
    for (const { expr, min, max } of cases) {
      const reached = { min: rollDice(expr, () => 1).total, max: rollDice(expr, (sides) => sides).total };
      expect(reached, expr).toEqual({ min, max });
      expect(boundsOf(expr), expr).toEqual({ min, max });
    }
  });
});
