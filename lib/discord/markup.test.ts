import fc from "fast-check";
import { expect, test } from "vitest";
import { cut, ours, paginate, prose, quote, small, strong } from "./markup.ts";
import { pendingMessages } from "./story.ts";

const FAMILY = "👨‍👩‍👧‍👦";
const unescaped = (text) => text.replace(/\\(.)/gs, "$1");
const hostile = fc
  .array(
    fc.constantFrom(
      "*",
      "\\",
      "\n",
      "\n\n",
      "> ",
      "# ",
      "-# ",
      "- ",
      "1. ",
      " ",
      ". ",
      "<@1>",
      "`",
      "||",
      "[a](https://b)",
      "é",
      FAMILY,
      "word",
      "x".repeat(700),
    ),
    { maxLength: 400, size: "max" },
  )
  .map((pieces) => pieces.join(""));

test("a long narration is split at the ends of paragraphs", () => {
  const paragraphs = ["a", "b", "c", "d", "e"].map((letter) => `${letter.repeat(20)}. `.repeat(41).trim());
  expect(paginate([prose(paragraphs.join("\n\n"))])).toEqual([
    paragraphs.slice(0, 2).join("\n\n"),
    paragraphs.slice(2, 4).join("\n\n"),
    paragraphs[4],
  ]);
});

test("a long paragraph is split at sentences, and a long word between characters", () => {
  expect(paginate([prose("The tide turns. ".repeat(200))]).every((page) => page.endsWith("turns."))).toBe(true);
  expect(paginate([prose(FAMILY.repeat(400))]).map((page) => page.replaceAll(FAMILY, ""))).toEqual(["", "", ""]);
  expect(cut(`ab${FAMILY}cd`, 8)).toBe("ab…");
});

test("any text fits, loses nothing, and formats nothing", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const pages = paginate([prose(text)]);
      expect(unescaped(pages.join("")).replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
      for (const page of pages) {
        expect(page.length).toBeLessThanOrEqual(2000);
        expect(page.replace(/\\./gs, "_")).not.toMatch(/[*`|<>[#\\]|:\/\/|^\s*(-|\d+\.)/m);
      }
    }),
    { seed: 6, numRuns: 40 },
  );
});

test("the longest narration is laid out quickly, whatever it is made of", () => {
  const began = performance.now();
  for (const filler of ["x", "*", " "]) {
    const text = `a${filler.repeat(65_000)}b`;
    expect(unescaped(paginate([prose(text)]).join(""))).toBe(text.replaceAll(" ", ""));
  }
  expect(performance.now() - began).toBeLessThan(3000);
});

test("a player's words never leave their quotation", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      for (const page of paginate([quote(text)]))
        expect(page.split("\n").filter((line) => !line.startsWith("> "))).toEqual([]);
    }),
    { seed: 7, numRuns: 40 },
  );
  expect(paginate([strong("A\r\n**B"), quote("x\u2028**🎲 20**"), small("\u202e@here"), ours("`/act`")])).toEqual([
    "**A \\*\\*B**\n> x\n> \\*\\*🎲 20\\*\\*\n-# \\@here\n`/act`",
  ]);
});

test("a waiting turn is always one message", () => {
  const worst = "*".repeat(9000);
  for (const why of [undefined, worst])
    expect(
      pendingMessages({ turn_id: worst, status: why ? "REJECTED" : "HELD", who: worst, declaration: worst, why }),
    ).toHaveLength(1);
});
