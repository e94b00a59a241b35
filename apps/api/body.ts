import { canonical, type Json } from "../../lib/campaign/json.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { readJson } from "../../lib/campaign/shapes.ts";
import { type AllowedHost, objectionTo } from "../../lib/flow/addresses.ts";
import type { Limits } from "../../lib/server/settings.ts";

/** A request's body, from a socket or from a caller in this process. */
export interface Incoming {
  declaredBytes: number;
  pieces: AsyncIterable<Uint8Array> | Uint8Array[];
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

const tooLarge = (what: string, limit: number) =>
  new Refusal(
    "too_large",
    `${what} is larger than the limit of ${limit} bytes. Make it smaller, or ask the operator to raise the limit.`,
  );

/** The body's pieces. Past the limit it throws but leaves the connection open, so that the refusal is heard. */
export async function* bodyWithin(
  incoming: Incoming,
  limit: number,
  refusal = () => tooLarge("The request", limit),
): AsyncGenerator<Uint8Array> {
  if (incoming.declaredBytes > limit) throw refusal();
  let size = 0;
  try {
    for await (const piece of incoming.pieces) {
      size += piece.length;
      if (size > limit) break;
      yield piece;
    }
  } catch {
    throw new Refusal("invalid_request", "The connection closed before the whole request had arrived.");
  }
  if (size > limit) throw refusal();
}

export async function readBytes(incoming: Incoming, limit: number): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  for await (const piece of bodyWithin(incoming, limit)) pieces.push(piece);
  return Buffer.concat(pieces);
}

/** Room for a declaration, a narration and a delta, each at its limit and written with \u escapes. */
export const jsonLimit = (limits: Limits): number => 3 * (2 * limits.declarationBytes + limits.deltaBytes) + 65_536;

export const readJsonBody = async (incoming: Incoming, limits: Limits): Promise<Json> =>
  parseBody(await readBytes(incoming, jsonLimit(limits)), limits);

/** No body at all reads as `{}`. */
export function parseBody(bytes: Buffer, limits: Limits): Json {
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch {
    throw new Refusal("invalid_request", "The body is not UTF-8. Save it as UTF-8 and send it again.");
  }
  return text === "" ? {} : readJson(text, "body", limits.deltaDepth + 1);
}

/** Text is measured as UTF-8, and anything else as its canonical JSON. */
export function checkSize(name: string, value: Json | undefined, limit: number): void {
  if (value === undefined || value === null) return;
  if (Buffer.byteLength(typeof value === "string" ? value : canonical(value)) > limit) throw tooLarge(name, limit);
}

/** An address that the server is asked to call. Its name is checked again whenever it is resolved. */
export function readOutboundUrl(given: string, allowed: readonly AllowedHost[]): URL {
  if (!URL.canParse(given))
    throw new Refusal("invalid_request", "The url cannot be read. Give all of it, as in https://example.com/path.");
  const url = new URL(given);
  const objection = objectionTo(url, allowed);
  if (objection) throw new Refusal("invalid_request", objection);
  return url;
}
