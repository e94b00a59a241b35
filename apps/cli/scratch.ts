import { rmSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { SIGNALS } from "./interruptible.ts";

/** Lends a file name in a private folder under `parent`, and leaves nothing there, even on Ctrl-C. */
export async function withScratchFile<T>(parent: string, work: (file: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(parent, ".turnkeeper-"));
  const cleanUp = () => {
    for (const signal of SIGNALS) process.off(signal, interrupted);
    rmSync(folder, { recursive: true, force: true });
  };
  const interrupted = (signal: NodeJS.Signals) => {
    cleanUp();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.on(signal, interrupted);
  try {
    return await work(join(folder, "package.zip"));
  } finally {
    cleanUp();
  }
}
