import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { canonical, type Writable } from "./json.ts";

const utf8 = new TextEncoder();

// Allocating a buffer costs as much as hashing a log entry, so all but very long texts share one.
const shared = new Uint8Array(64 * 1024);

export function hashText(text: string): string {
  const fits = text.length * 3 <= shared.length;
  return bytesToHex(sha256(fits ? shared.subarray(0, utf8.encodeInto(text, shared).written) : utf8.encode(text)));
}

export const hashJson = (value: Writable): string => hashText(canonical(value));
