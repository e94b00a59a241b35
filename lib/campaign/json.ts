/** JSON in the contract's dialect (Python's), where `40` and `40.0` differ and integers have any size. */

/** A number that JavaScript's own would change: a whole double such as `40.0`, or an integer past 2^53. */
export class Numeral {
  constructor(readonly literal: string) {}
}

/** Text that is already canonical JSON, to be written out as it is. */
export class Verbatim {
  constructor(readonly text: string) {}
}

export type Json = null | boolean | string | number | Numeral | Json[] | JsonObject;
/** A key whose value is undefined is not there: it is never written, and never read. */
export type JsonObject = { [key: string]: Json | undefined };
export type JsonNumber = number | Numeral;

/** What `canonical` can write. */
export type Writable = Json | Verbatim | readonly Writable[] | { readonly [key: string]: Writable | undefined };

export class JsonError extends Error {}

/** Deeper than this and the recursive walks here, and Python's, would run out of stack. */
const MAX_JSON_DEPTH = 900;

export const isNumber = (value: unknown): value is JsonNumber => typeof value === "number" || value instanceof Numeral;

export const isObject = (value: Json | undefined): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Numeral);

/** An object's own field: a campaign may name things `constructor` or `__proto__`. */
export const field = (value: Json | undefined, key: string): Json | undefined =>
  isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;

export const toNumber = (value: JsonNumber): number => (typeof value === "number" ? value : Number(value.literal));

/** The number as a double, which is written `40.0` even when it is whole. */
export const asDouble = (value: number): JsonNumber =>
  Math.trunc(value) === value ? new Numeral(doubleText(value)) : value;

function doubleText(value: number): string {
  if (!Number.isFinite(value)) throw new JsonError(`${value} is not a number that JSON can hold`);
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const size = Math.abs(value);
  if (size < 1e-4 || size >= 1e16) return value.toExponential().replace(/e([+-])(\d)$/, "e$10$2");
  return Number.isInteger(value) ? `${value}.0` : `${value}`;
}

function numberOf(literal: string): JsonNumber {
  const value = Number(literal);
  if (!/[.eE]/.test(literal)) return Number.isSafeInteger(value) ? value + 0 : new Numeral(literal);
  if (!Number.isFinite(value)) throw new JsonError(`the number ${literal.slice(0, 40)} is too large for a double`);
  return asDouble(value);
}

// Matches every number whose form JSON.parse could lose, and now and then a harmless piece of a string. It starts
// only where a number can, or a long run of digits would be read again from each of them.
const MAYBE_LOSSY = /(?:^|[[,:\s])(?:-?(?:\d+[.eE]|\d{16})[-+.\deE]*|-0)\s*(?:[,\]}]|$)/;
// A group repeated for each escape would overflow the stack, so a string ends at its first quote that is not escaped.
const STRING_OR_NUMBER = /"[^"\\]*"|".*?(?<!\\)(?:\\\\)*"|-?\d[-+.\deE]*/gs;
// Input with a lone surrogate is refused, so one can mark a number's place without meeting its like.
const MARK = "\udfff";

/** Reads JSON without changing a number. The last of two equal keys wins, as it does in Python. */
export function parseJson(text: string, maxDepth = MAX_JSON_DEPTH): Json {
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new JsonError(`not valid JSON: ${error instanceof Error ? error.message : error}`);
  }
  check(value, maxDepth, maxDepth);
  if (!MAYBE_LOSSY.test(text)) return value;
  const marked = text.replace(STRING_OR_NUMBER, (token) => (token[0] === '"' ? token : `"${MARK}${token}"`));
  return restoreNumbers(JSON.parse(marked));
}

function check(value: Json, levelsLeft: number, maxDepth: number): void {
  if (typeof value === "string") {
    if (!value.isWellFormed()) throw new JsonError("a string holds a lone surrogate, which is half of a character");
  } else if (typeof value === "object" && value !== null) {
    if (levelsLeft === 0) throw new JsonError(`nested more than ${maxDepth} levels deep`);
    if (Array.isArray(value)) {
      for (const item of value) check(item, levelsLeft - 1, maxDepth);
    } else if (isObject(value)) {
      for (const key in value) {
        check(key, 0, maxDepth);
        check(value[key] ?? null, levelsLeft - 1, maxDepth);
      }
    }
  }
}

function restoreNumbers(value: Json): Json {
  if (typeof value === "string") return value[0] === MARK ? numberOf(value.slice(1)) : value;
  if (Array.isArray(value)) return value.map(restoreNumbers);
  if (isObject(value)) for (const key in value) value[key] = restoreNumbers(value[key] ?? null);
  return value;
}

/** Orders text by code point. JavaScript's `<` goes by UTF-16 unit, and puts emoji before U+FF5E. */
export function byCodePoint(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    if (a.charCodeAt(i) !== b.charCodeAt(i)) return (a.codePointAt(i) ?? 0) - (b.codePointAt(i) ?? 0);
  }
  return a.length - b.length;
}

const isList = (value: Writable): value is readonly Writable[] => Array.isArray(value);

// A turn writes a few hundred small objects, mostly with the same keys, so these two are worth their lines.
const NEEDS_ESCAPE = /["\\\p{Cc}\p{Cs}]/u;
const quoted = (text: string): string => (NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`);

type Layout = { keys: string[]; fields: [key: string, label: string][] };
const layouts = new Map<string | undefined, Layout[]>();

/** An object's keys in canonical order, each with the text that goes before its value. */
function fieldsOf(keys: string[]): Layout["fields"] {
  const known = layouts.get(keys[0]) ?? [];
  for (const layout of known) {
    if (layout.keys.length === keys.length && keys.every((key, index) => key === layout.keys[index]))
      return layout.fields;
  }
  const fields = keys.toSorted(byCodePoint).map((key): [string, string] => [key, `${quoted(key)}:`]);
  if (keys.length <= 32 && keys.every((key) => key.length <= 32)) {
    if (layouts.size >= 512) layouts.clear();
    layouts.set(keys[0], [{ keys, fields }, ...known.slice(0, 7)]);
  }
  return fields;
}

/** The one spelling of a value that every hash is taken over. */
export function canonical(value: Writable): string {
  if (typeof value === "string") return quoted(value);
  if (typeof value === "number") return Number.isSafeInteger(value) ? `${value}` : doubleText(value);
  if (typeof value === "boolean" || value === null) return `${value}`;
  if (value instanceof Numeral) return value.literal;
  if (value instanceof Verbatim) return value.text;
  if (isList(value)) return `[${value.map(canonical).join(",")}]`;
  let fields = "";
  for (const [key, label] of fieldsOf(Object.keys(value))) {
    const item = value[key];
    if (item !== undefined) fields += (fields && ",") + label + canonical(item);
  }
  return `{${fields}}`;
}

export const sameJson = (a: Writable, b: Writable): boolean => a === b || canonical(a) === canonical(b);
