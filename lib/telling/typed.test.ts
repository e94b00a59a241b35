import fc from "fast-check";
import { expect, test } from "vitest";
import { MEASURES, quotaToEdit, readQuota } from "./quotas.ts";
import { pastedToken } from "./text.ts";

test.each([
  ["storage_bytes", "1 GB", 1e9],
  ["storage_bytes", " 1,500.5mb ", 1_500_500_000],
  ["storage_bytes", "0", 0],
  ["daily_tokens", "2,000,000", 2_000_000],
  ["campaigns", "No limit", null],
])("a quota of %s typed as %j is %j", (measure, typed, quota) => expect(readQuota(measure, typed)).toBe(quota));

test.each([
  ["storage_bytes", "500", /unit/],
  ["storage_bytes", "1,5 GB", /unit/],
  ["storage_bytes", "99999TB", /too much/],
  ["daily_tokens", "1.000", /whole number/],
  ["campaigns", "-1", /whole number/],
  ["campaigns", "", /whole number/],
])("a quota of %s typed as %j is refused", (measure, typed, why) =>
  expect(() => readQuota(measure, typed)).toThrow(why),
);

test("a form that is saved untouched keeps its quotas", () => {
  const property = fc.property(fc.constantFrom(...MEASURES), fc.integer({ min: 0, max: 1e14 }), (measure, quota) => {
    expect(readQuota(measure, quotaToEdit(measure, quota))).toBe(quota);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("a token is found in what was copied with it, and an operator's own is left alone", () => {
  for (const pasted of ["TURNKEEPER_TOKEN=tk_a-b\r\n", "export TURNKEEPER_TOKEN='tk_a-b'", '"tk_a-b"', "Bearer tk_a-b"])
    expect(pastedToken(pasted)).toBe("tk_a-b");
  expect(pastedToken('"open-sesame"')).toBe('"open-sesame"');
});
