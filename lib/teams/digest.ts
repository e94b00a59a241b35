import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import canonicalize from "canonicalize";

/** The contract's C(v): compact JSON, with keys sorted by UTF-16 unit. */
export function canonical(value: unknown): string {
  const text = canonicalize(value);
  if (text === undefined) throw new TypeError("only JSON has a canonical form");
  return text;
}

/** What `JSON.parse` lets through and `canonical` throws on, if the value holds any. */
export function whyNoDigest(value: unknown): string | undefined {
  if (typeof value === "string") return value.isWellFormed() ? undefined : "holds half of a surrogate pair";
  if (typeof value === "number") return Number.isFinite(value) ? undefined : "holds a number too large for a double";
  if (typeof value !== "object" || value === null) return undefined;
  for (const [key, item] of Object.entries(value)) {
    const why = whyNoDigest(key) ?? whyNoDigest(item);
    if (why) return why;
  }
  return undefined;
}

export const digestOfText = (text: string): string => `sha256:${bytesToHex(sha256(utf8ToBytes(text)))}`;

/** The contract's D(v). */
export const digest = (value: unknown): string => digestOfText(canonical(value));
