import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { digest } from "./digest.ts";

test("a digest is SHA-256 of compact UTF-8 JSON, with keys sorted by UTF-16 unit at every depth", () => {
  const hex = createHash("sha256").update('{"10":[{"a":2,"b":1}],"9":"é","😀":0,"ﬁ":0}').digest("hex");
  expect(digest({ ﬁ: 0, "😀": 0, 9: "é", 10: [{ b: 1, a: 2 }] })).toBe(`sha256:${hex}`);
});
