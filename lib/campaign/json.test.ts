import fc from "fast-check";
import { expect, test } from "vitest";
import { asDouble, canonical, parseJson } from "./json.ts";

const respell = (text) => canonical(parseJson(text));

test.each([
  ["[7, 7.0, 7e0, 70E-1]", "[7,7.0,7.0,7.0]"],
  ["[-0, -0.0, 0e5]", "[0,-0.0,0.0]"],
  ["-0", "0"],
  ['{"n": -0 }', '{"n":0}'],
  ["[0.0002, 0.00002, 2e15, 2e16, 2.5e-120]", "[0.0002,2e-05,2000000000000000.0,2e+16,2.5e-120]"],
  ["[9007199254740995, 9007199254740995.0]", "[9007199254740995,9007199254740996.0]"],
  ['{"9":0,"11":0,"🎲":0,"ﬁ":0}', '{"11":0,"9":0,"ﬁ":0,"🎲":0}'],
  ['{"__proto__":{"x":3.0},"a":1,"a":2.0}', '{"__proto__":{"x":3.0},"a":2.0}'],
  ['["3.0]", "\\"", 3.0, "\\\\", 4.0]', '["3.0]","\\"",3.0,"\\\\",4.0]'],
  ['"\\u0000\\u007f\\u2028\\/"', '"\\u0000\u007f\u2028/"'],
])("%s is written %s", (input, expected) => expect(respell(input)).toBe(expected));

test.each([
  ["[NaN]", /not valid JSON/],
  ["[1e999]", /too large/],
  ['"\\ud83c"', /lone surrogate/],
  ['{"\\udfff1": 1.0}', /lone surrogate/],
  ["{1.0: 2}", /not valid JSON/],
  [`${"[".repeat(100_000)}${"]".repeat(100_000)}`, /levels deep/],
])("bad input %# is refused", (input, cause) => expect(() => parseJson(input)).toThrow(cause));

test("any double and any integer survive being written and read", () => {
  const double = fc.double({ noNaN: true, noDefaultInfinity: true });
  const property = fc.property(double, fc.bigInt(), fc.string({ unit: "binary" }), (real, whole, text) => {
    const written = `[${canonical(asDouble(real))},${whole},${JSON.stringify(text)}]`;
    expect(respell(written)).toBe(written);
    expect(JSON.parse(written)[0]).toBe(real);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each(["1", "1.", "1e", "-0 ", "\\"])("a long string of %j over and over is read", (unit) => {
  // In quadratic time, this would outlast the test.
  const text = `${unit.repeat(600_000)}x`;
  expect(parseJson(JSON.stringify([text]))).toEqual([text]);
  expect(respell(`[${JSON.stringify(text)},1.0]`)).toBe(`[${JSON.stringify(text)},1.0]`);
});

test("a string with millions of escapes does not overflow the stack", () => {
  const [text, number] = parseJson(`["${"\\n".repeat(7e6)}",1.0]`);
  expect([text.length, canonical(number)]).toEqual([7e6, "1.0"]);
});

test("numbers keep their form beside any string, however the text is spaced", () => {
  const tricky = fc.string({ unit: fc.constantFrom(...'"\\\n 1.e-0,]') });
  const number = fc.constantFrom("1.0", "-2.0", "1e+16", "-9007199254740993", "9007199254740993", "7");
  const space = fc.constantFrom("", " ", "\r\n\t");
  const property = fc.property(tricky, number, space, (text, literal, gap) => {
    const tokens = ["{", JSON.stringify(text), ":", "[", JSON.stringify(text), ",", literal, "]", "}"];
    expect(respell(tokens.join(gap))).toBe(tokens.join(""));
    expect(respell(gap + literal + gap)).toBe(literal);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
