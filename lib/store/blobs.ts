import { and, eq } from "drizzle-orm";
import { blobChunk } from "../../db/schema/index.ts";
import type { Queries } from "./database.ts";

const CHUNK_BYTES = 1024 * 1024;

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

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
