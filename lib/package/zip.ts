import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { finished, type Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import yazl from "yazl";
import { byCodePoint } from "../campaign/json.ts";
import { Digest } from "./digest.ts";
import { PACKAGE_FOLDERS } from "./members.ts";

const FASTEST = 1;

/** Writes the same bytes for the same files, whenever and wherever it runs. A failure leaves no file behind. */
export async function writeZip(
  files: Map<string, () => Readable>,
  zipFile: string,
): Promise<{ size: number; sha256: string }> {
  // DOS timestamps are local time, so local midnight is the same in every zone. yazl's extra UTC field would not be.
  const stamp = { mtime: new Date(1980, 0, 1), forceDosTimestamp: true };
  const paths = [...files.keys(), ...PACKAGE_FOLDERS.map((name) => `${name}/`)].sort(byCodePoint);
  const zip = new yazl.ZipFile();
  const digest = new Digest();
  const written = pipeline(zip.outputStream, digest, createWriteStream(zipFile));
  const fail = (error: unknown) => digest.destroy(error instanceof Error ? error : new Error(String(error)));
  zip.on("error", fail);

  let source: Readable | undefined;
  const start = (open: () => Readable, give: (error: null, stream: Readable) => void) => {
    if (digest.destroyed) return;
    try {
      source = open();
      // yazl only pipes, so it would wait for ever on a source that fails or closes early.
      finished(source, (error) => error && fail(error));
      give(null, source);
    } catch (error) {
      fail(error);
    }
  };

  try {
    for (const path of paths) {
      const open = files.get(path);
      if (open) zip.addReadStreamLazy(path, { ...stamp, compressionLevel: FASTEST }, (give) => start(open, give));
      else zip.addEmptyDirectory(path, stamp);
    }
    zip.end();
  } catch (error) {
    fail(error);
  }

  try {
    await written;
    return digest.result();
  } catch (error) {
    source?.destroy();
    await rm(zipFile, { force: true });
    throw error;
  }
}
