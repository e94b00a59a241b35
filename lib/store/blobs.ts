import { createHash } from "node:crypto";
import { and, eq } from "drizzle-orm";
import { blobChunk } from "../../db/schema/index.ts";
import type { Queries } from "./database.ts";

export const CHUNK_BYTES = 1024 * 1024;

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** A blob that is there already is left as it is, so its name must stand for its content. */
export async function writeBlob(db: Queries, owner: string, name: string, source: Bytes): Promise<void> {
  let index = 0;
  const write = (bytes: Buffer) =>
    db.insert(blobChunk).values({ owner, name, index: index++, bytes }).onConflictDoNothing();
  let pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of source) {
    pieces.push(piece);
    size += piece.length;
    if (size < CHUNK_BYTES) continue;
    let rest = Buffer.concat(pieces);
    for (; rest.length >= CHUNK_BYTES; rest = rest.subarray(CHUNK_BYTES)) await write(rest.subarray(0, CHUNK_BYTES));
    pieces = [rest];
    size = rest.length;
  }
  // The last chunk is always short, even empty, so a reader knows the end from a blob cut off.
  await write(Buffer.concat(pieces));
}

export async function* readBlob(db: Queries, owner: string, name: string): AsyncGenerator<Buffer> {
  for (let index = 0; ; index++) {
    const [chunk] = await db
      .select({ bytes: blobChunk.bytes })
      .from(blobChunk)
      .where(and(eq(blobChunk.owner, owner), eq(blobChunk.name, name), eq(blobChunk.index, index)));
    if (!chunk) throw new Error(`chunk ${index} of blob ${owner}/${name} is missing`);
    yield chunk.bytes;
    if (chunk.bytes.length < CHUNK_BYTES) return;
  }
}

export async function deleteBlob(db: Queries, owner: string, name: string): Promise<void> {
  await db.delete(blobChunk).where(and(eq(blobChunk.owner, owner), eq(blobChunk.name, name)));
}

const MAX_TEXT_CHUNKS = 16;

/** A blob as text to search, up to its first 16 MiB. */
export async function readText(db: Queries, owner: string, name: string): Promise<string> {
  const chunks: Buffer[] = [];
  for await (const chunk of readBlob(db, owner, name)) if (chunks.push(chunk) === MAX_TEXT_CHUNKS) break;
  return Buffer.concat(chunks).toString();
}

export async function blobNames(db: Queries, owner: string): Promise<Set<string>> {
  const blobs = await db
    .select({ name: blobChunk.name })
    .from(blobChunk)
    .where(and(eq(blobChunk.owner, owner), eq(blobChunk.index, 0)));
  return new Set(blobs.map(({ name }) => name));
}

/** For a blob that is named by its digest. */
export async function blobMatchesName(db: Queries, owner: string, name: string): Promise<boolean> {
  if ((await db.$count(blobChunk, and(eq(blobChunk.owner, owner), eq(blobChunk.name, name)))) === 0) return false;
  const hash = createHash("sha256");
  for await (const chunk of readBlob(db, owner, name)) hash.update(chunk);
  return hash.digest("hex") === name;
}
