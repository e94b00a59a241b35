import { NumberGenerator } from "@dice-roller/rpg-dice-roller";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { Refusal } from "../refusal.ts";
import { boundsOf, rollDice } from "./notation.ts";

/** Rolls with exactly these faces: one too many or too few fails. */
function roll(typed: string, faces: number[]) {
  const left = [...faces];
  const rolled = rollDice(typed, () => left.shift() ?? 0);
  expect(rolled.dice.map(([, face]) => face)).toEqual(faces);
  return rolled;
}

describe("rolling", () => {
  test.each<[string, number[], string]>([
    ["2d6 + 5", [3, 4], "2d6 (3, 4) + 5 = 12"],
    [" D20\n", [17], "1d20 (17) = 17"],
    ["0d6kh1", [], "0d6kh1 () = 0"],
    ["4d6KH3", [5, 4, 3, 1], "4d6kh3 (5, 4, 3, ~1~) = 12"],
    ["2d20kl", [9, 2], "2d20kl (~9~, 2) = 2"],
    ["4d6pl1", [2, 1, 6, 1], "4d6pl1 (2, ~1~, 6, 1) = 9"],
    ["3d6dh1", [2, 6, 3], "3d6dh1 (2, ~6~, 3) = 5"],
    ["2d6kh3", [2, 5], "2d6kh3 (2, 5) = 7"],
    ["2d6ph3", [2, 5], "2d6ph3 (~2~, ~5~) = 0"],
    ["4d6kh3pl1", [1, 2, 3, 4], "4d6kh3pl1 (~1~, ~2~, 3, 4) = 7"],
    ["1d20+5 adv", [3, 18], "2d20kh1 (~3~, 18) + 5 = 23"],
    ["d20 Advantage", [18, 3], "2d20kh1 (18, ~3~) = 18"],
    ["1d20+1d4 dis", [3, 18, 2], "2d20kl1 (3, ~18~) + 1d4 (2) = 5"],
    ["1d20ro1 disadvantage", [1, 8, 12], "2d20ro1kl1 (~1~, ~12~, 8) = 8"],
    ["2d6rr<3", [1, 5, 2, 3], "2d6rr<3 (~1~, ~2~, 3, 5) = 8"],
    ["2d6ro<3", [1, 2, 1, 6], "2d6ro<3 (~1~, 1, ~2~, 6) = 7"],
    ["2d6e6", [6, 2, 6, 1], "2d6e6 (6!, 6!, 1, 2) = 15"],
    ["1d6!+1", [6, 5], "1d6! (6!, 5) + 1 = 12"],
    ["1d6e>4", [5, 4], "1d6e>4 (5!, 4) = 9"],
    ["2d6kl1e6", [6, 2], "2d6kl1e6 (~6~, 2) = 2"],
    ["1d6ro1mi3", [1, 2], "1d6ro1mi3 (~1~, 2→3) = 3"],
    ["1d6mi3ro1", [1], "1d6mi3ro1 (1→3) = 3"],
    ["2d6ma4", [6, 2], "2d6ma4 (6→4, 2) = 6"],
    ["4dF", [1, 2, 3, 1], "4dF (-1, 0, 1, -1) = -1"],
    ["(1d4 − 1) × 3", [3], "(1d4 (3) - 1) * 3 = 6"],
    ["1d6/2*2", [5], "1d6 (5) / 2 * 2 = 5"],
    ["-1d6/2", [5], "-1d6 (5) / 2 = -2"],
    ["-1d6//2", [5], "-1d6 (5) // 2 = -3"],
    ["1d1000/1000", [999], "1d1000 (999) / 1000 = 0"],
    ["10-2-3", [], "10 - 2 - 3 = 5"],
  ])("%j", (typed, faces, shown) => {
    expect(roll(typed, faces)).toMatchObject({ shown, total: Number(shown.split(" = ")[1]), label: undefined });
  });

  test("a total is never negative zero", () => {
    expect(roll("-1d6/7", [1]).total).toBe(0);
  });

  test("each die is one draw of its own size, and the library's generator is not asked", () => {
    const integer = vi.spyOn(NumberGenerator.generator, "integer");
    expect(rollDice("d1 + dF + d1000000", (sides) => sides).dice).toEqual([1, 3, 1e6].map((sides) => [sides, sides]));
    for (let face = 1; face <= 100; face++) expect(roll("d100", [face]).total).toBe(face);
    expect(integer).not.toHaveBeenCalled();
    integer.mockRestore();
  });

  test("1,000 dice roll, and a run past that is refused, not capped", () => {
    expect(rollDice("1000d6", () => 2).total).toBe(2000);
    for (const typed of ["1d6!", "1d6rr6"]) {
      const draw = vi.fn(() => 6);
      expect(() => rollDice(typed, draw)).toThrow(/past 1,000 dice/);
      expect(draw).toHaveBeenCalledTimes(1000);
    }
  });

  test.each([0, 7, 1.5])("a draw of %d on a d6 is the caller's bug", (face) => {
    expect(() => rollDice("1d6", () => face)).toThrow(RangeError);
  });
});

test.each([
  ...[
    "fire",
    "death save",
    "kick",
    "Stealth",
    "dispel magic",
    "disarm",
    "advice",
    "two-handed",
    "élan",
    "dexterity",
  ].map((word) => [`1d20+3 ${word}`, word]),
  ["1d20+3[fire]", "fire"],
  ["1d20+3 # adv + 2d6, DC 15", "adv + 2d6, DC 15"],
  ["1d20+3 #", undefined],
])("the label of %j", (typed = "", label) => {
  expect(roll(typed, [10])).toMatchObject({ label, total: 13 });
});

test("a label can follow advantage", () => {
  expect(roll("1d20+3 adv Stealth", [4, 9])).toMatchObject({ label: "Stealth", total: 12 });
});

describe.each<[RegExp, string[]]>([
  [/should come at/, ["", "1d20 + x", "1d20 +", "fire", "sqrt(4)", "()"]],
  [/plain words/, ["2d6 3", "2d6 d4", "4d6 kh3", "2d20 kh", "2d6 x 2", "2d6 fire + 1d4", "1d20 hit -1", "1e3", "2d"]],
  [/plain words/, ["4d6 drop lowest", "1d20 plus five", "1d20 ea"]],
  [/one label at the end/, ["2d6[fire] + 1d4", "2d6 [fire", "1d20 [x] adv"]],
  [/looks like advantage/, ["1d20 Stealth adv", "1d20 adv dis", "1d20 advantge", "1d20 with advantage"]],
  [/starts with one d20/, ["2d20 adv", "1d6 dis", "5 + 1d20 adv", "1d20! adv"]],
  [/after the whole roll/, ["1d20 adv + 5"]],
  [/not a dice modifier/, ["4d6k3", "4d6d1", "1d6r1", "1d6!!", "1d6!>4", "1d6min2", "2d6fire", "1d20kick"]],
  [/twice/, ["4d6kh1kl1", "2d6ro1ro2"]],
  [/picks no dice/, ["2d6kh0"]],
  [/1d100/, ["d%", "1 + 2d%"]],
  [/Comparisons/, ["1d20>10", "1d20 + 1 == 5"]],
  [/Sets/, ["(1, 2)", "{1d6, 1d8}kh1"]],
  [/powers/, ["2^3", "2**3", "5 % 2"]],
  [/cannot follow/, ["(2d6)kh1", "(1d4)d6"]],
  [/not closed/, ["(1d6"]],
  [/divide by zero/, ["1/0", "6/(1d6-1)", "6//1dF"]],
  [/whole numbers/, ["1//0.1"]],
  [/no such die/, ["1d0", "1d1000001"]],
  [/no other face/, ["1d1!", "1d6rr<7", "1d6e>0"]],
  [/more than 1,000 dice/, ["1001d6", "600d6+401d4", "501d6ro1", "1d1000rr>1", "900d6!"]],
  [/10\^15/, ["d1000000*d1000000*d1000000", "9".repeat(200)]],
  [/too large/, ["1d6mi1000001"]],
  [/10 deep/, [`${"(".repeat(11)}1${")".repeat(11)}`]],
  [/200 characters/, [`1d6 # ${"a".repeat(195)}`]],
  [/one line/, ["1d6\n+1", "1d6 # \0", "1d6 # \ud800"]],
])("refused before any draw: %s", (cause, texts) => {
  test.each(texts)("%j", (typed) => {
    const draw = vi.fn(() => 1);
    expect(() => rollDice(typed, draw)).toThrow(cause);
    expect(() => boundsOf(typed)).toThrow(Refusal);
    expect(draw).not.toHaveBeenCalled();
  });
});

test.each([
  ["4d6kh3", { min: 3, max: 18 }],
  ["1d20+5 adv Stealth", { min: 6, max: 25 }],
  ["10 - 2d6rr1", { min: -2, max: 6 }],
  ["4dF * 1d4", { min: -16, max: 16 }],
  ["3d6mi2 / 4", { min: 1, max: 4 }],
  ["1d6! + 1", undefined],
])("the bounds of %j", (typed, bounds) => {
  expect(boundsOf(typed)).toEqual(bounds);
});

test("any text is refused, or rolls within its bounds and rolls the same again", () => {
  const pieces = (from: string, maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...from.split("|")), maxLength });
  const modifiers = pieces("kh2|kl1|ph1|pl3|rr1|rr>2|ro<3|e2|!|mi3|mi9|ma2|ma0", 3);
  const term = fc.tuple(fc.constantFrom("d2", "0d6", "3d6", "d20", "4dF", "d1"), modifiers).map((it) => it.join(""));
  const operator = fc.constantFrom("+", "-", "*", "/", "//", "*-", "*1.5+");
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    pieces("d|1|0|20|999|F|%|(|)|+|-|*|/|.|,|!|<|k|h|e|rr| |adv|fire|[|]|#", 10),
    term,
    fc.tuple(term, operator, term, operator, term).map(([a, b, c, d, e]) => `(${a}${b}${c})${d}${e}`),
  );
  let rolls = 0;
  const holds = (typed: string, seed: number) => {
    let state = seed;
    const draw = (sides: number) => {
      state = (state * 48271) % 2147483647;
      return (state % sides) + 1;
    };
    let bounds: ReturnType<typeof boundsOf>;
    try {
      bounds = boundsOf(typed);
    } catch (error) {
      expect(error).toBeInstanceOf(Refusal);
      expect(() => rollDice(typed, draw)).toThrow(Refusal);
      return;
    }
    const rolled = rollDice(typed, draw);
    rolls++;
    expect(Number.isSafeInteger(rolled.total)).toBe(true);
    if (bounds) expect(bounds.min <= rolled.total && rolled.total <= bounds.max).toBe(true);
    const faces = rolled.dice.map(([, face]) => face);
    expect(roll(typed, faces)).toEqual(rolled);
  };
  fc.assert(fc.property(text, fc.integer({ min: 1, max: 2147483646 }), holds), { seed: 20, numRuns: 10_000 });
  expect(rolls).toBeGreaterThan(2000);
});
