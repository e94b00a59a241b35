import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { canonical, type Writable } from "./json.ts";

const utf8 = new TextEncoder();

export const hashText = (text: string): string => bytesToHex(sha256(utf8.encode(text)));

export const hashJson = (value: Writable): string => hashText(canonical(value));
