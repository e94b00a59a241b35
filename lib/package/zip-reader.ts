import { createReadStream } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import type { Readable } from "node:stream";
import yauzl from "yauzl";

/**
 * yauzl's own file reader passes ZIP64 offsets to `fs.read` unchecked. One above 2^53 throws inside a callback,
 * where nothing can catch it, and ends the process. This reader reports such an offset as an ordinary error.
 */
export class BoundedReader extends yauzl.RandomAccessReader {
  readonly #path: string;
  readonly #handle: FileHandle;
  readonly #size: number;

  constructor(path: string, handle: FileHandle, size: number) {
    super();
    this.#path = path;
    this.#handle = handle;
    this.#size = size;
  }

  override read(buffer: Buffer, offset: number, length: number, at: number, done: (error: Error | null) => void): void {
    if (at + length > this.#size) done(new Error("an offset lies past the end of the file"));
    else this.#handle.read(buffer, offset, length, at).then(() => done(null), done);
  }

  // By path, because destroying a stream made from the handle would close the handle.
  override _readStreamForRange(start: number, end: number): Readable {
    return createReadStream(this.#path, { start, end: end - 1 });
  }
}
