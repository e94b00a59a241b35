import { createHash } from "node:crypto";
import type * as z from "zod";
import { parse } from "../teams/catalog/parse.ts";
import { decodeText } from "../teams/catalog/syntax.ts";
import { Problems } from "../teams/error.ts";

/** Evidence that cannot be believed, as against evidence that says no. */
export class EvidenceError extends Error {
  override name = "EvidenceError";
}

export function refuse(cause: string): never {
  throw new EvidenceError(cause);
}

/** A file's raw bytes, which are what a digest covers, and what to call it in an error. */
export interface Source {
  name: string;
  bytes: Uint8Array;
}

export const digestOfBytes = (bytes: Uint8Array): string =>
  `sha256:${createHash("sha256").update(bytes).digest("hex")}`;

export const textOf = ({ name, bytes }: Source): string =>
  decodeText(bytes, (cause) => refuse(`${name} ${cause}`)) ?? "";

export function shaped<T>(shape: z.ZodType<T>, given: unknown, name: string): T {
  const problems = new Problems("REQUEST_INVALID", "the value");
  return parse(shape, given, problems.at()) ?? refuse(`${name}: ${problems.error().message.split("\n", 5).join("; ")}`);
}

export function decode<T>(shape: z.ZodType<T>, source: Source): T {
  const text = textOf(source);
  let given: unknown;
  try {
    given = JSON.parse(text);
  } catch {
    // The parser's message quotes the text, which may be a private key given by mistake.
    refuse(`${source.name} is not valid JSON`);
  }
  return shaped(shape, given, source.name);
}
