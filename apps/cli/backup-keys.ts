/** A data folder's secrets go beside a backup and not in it, so that the dump alone does not give them away. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { readIfThere, writePrivate } from "../../infra/files.ts";
import { KEY_FILE, read, TOKEN_FILE, write } from "./data-folder.ts";

const Name = z.enum([KEY_FILE, TOKEN_FILE]);
const Keys = z.partialRecord(Name, z.string().min(1));
type Keys = z.infer<typeof Keys>;

export const keysFileOf = (backup: string): string => `${backup}.keys`;

/** Gives the file's name, if the folder has any secret. An earlier backup's file must not pass for this one's. */
export function saveKeys(folder: string, backup: string): string | undefined {
  const file = keysFileOf(backup);
  const found = Name.options.map((name) => [name, read(folder, name)]).filter(([, secret]) => secret);
  if (found.length === 0) return void rmSync(file, { force: true });
  writePrivate(file, JSON.stringify(Object.fromEntries(found)));
  return file;
}

export function readKeys(backup: string): Keys {
  const file = keysFileOf(backup);
  const text = readIfThere(file) ?? "{}";
  try {
    return Keys.parse(JSON.parse(text));
  } catch {
    // The parser's own message would quote the secrets.
    throw new Error(`${file} is cut short or damaged`);
  }
}

/** Puts the secrets in the folder, and takes them out again if `work` fails. It replaces none. */
export async function withKeys(folder: string, keys: Keys, work: () => Promise<void>): Promise<void> {
  const missing = Object.entries(keys).filter(([name, secret]) => read(folder, name) !== secret);
  const [taken] = missing.find(([name]) => read(folder, name)) ?? [];
  if (taken) throw new Error(`${folder} holds another server's ${taken}: restore with a new --data-dir`);
  try {
    for (const [name, secret] of missing) write(folder, name, secret);
    await work();
  } catch (error) {
    for (const [name] of missing) rmSync(join(folder, name), { force: true });
    throw error;
  }
}
