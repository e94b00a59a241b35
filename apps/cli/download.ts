import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { mkdir, open, rename } from "node:fs/promises";
import { dirname } from "node:path";
import { withScratchFile } from "./scratch.ts";

/** An earlier file at `path` stays whole until the new one is. A path that cannot be written fails before `write`. */
export async function replaceFile<T>(path: string, write: (file: string) => Promise<T>): Promise<T> {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) throw new Error(`--output ${path} is not a file: name the file to write`);
  await mkdir(dirname(path), { recursive: true });
  return withScratchFile(dirname(path), async (file) => {
    const result = await write(file);
    await rename(file, path);
    return result;
  });
}

export async function saveAndHash(bytes: ReadableStream<Uint8Array>, file: string, onBytes: (total: number) => void) {
  const hash = createHash("sha256");
  const handle = await open(file, "w");
  let total = 0;
  const write = (chunk: Uint8Array) => {
    hash.update(chunk);
    total += chunk.length;
    onBytes(total);
    return handle.appendFile(chunk);
  };
  try {
    await bytes.pipeTo(new WritableStream({ write }));
    await handle.sync();
  } finally {
    await handle.close();
  }
  return hash.digest("hex");
}

export function requireIntact(received: string, expected: string): void {
  if (received === expected) return;
  throw new Error(`the download is damaged (SHA-256 ${received}, not ${expected}) and was not kept: try again`);
}
