import { randomBytes } from "node:crypto";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export function readIfThere(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8").trim();
  } catch (error) {
    if (error instanceof Error && "code" in error && error.code === "ENOENT") return undefined;
    throw error;
  }
}

/** Writes a file that only its owner can read, whole or not at all. */
export function writePrivate(file: string, text: string): void {
  const draft = `${file}.${randomBytes(4).toString("hex")}`;
  writeFileSync(draft, `${text}\n`, { mode: 0o600, flag: "wx", flush: true });
  renameSync(draft, file);
}

/** A store's password, made on first use. It is hexadecimal, so no URL or configuration file needs to quote it. */
export function keptPassword(folder: string): string {
  const file = join(folder, "password");
  const kept = readIfThere(file);
  if (kept) return kept;
  const password = randomBytes(24).toString("hex");
  writePrivate(file, password);
  return password;
}
