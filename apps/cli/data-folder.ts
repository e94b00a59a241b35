/** The folder where a local server keeps its stores, and leaves its address and token for the command line. */
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { writePrivate } from "../../infra/files.ts";

const URL_FILE = "server-url";
export const TOKEN_FILE = "operator-token";
export const KEY_FILE = "secret-key";

export const dataFolder = (given?: string): string => resolve(given ?? ".turnkeeper");

export function read(folder: string, name: string): string | undefined {
  const file = join(folder, name);
  return existsSync(file) ? readFileSync(file, "utf8").trim() : undefined;
}

export function write(folder: string, name: string, text: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writePrivate(join(folder, name), text);
}

export function localServer(dataDir?: string): { url?: string; token?: string } {
  const folder = dataFolder(dataDir);
  return { url: read(folder, URL_FILE), token: process.env.TURNKEEPER_OPERATOR_TOKEN || read(folder, TOKEN_FILE) };
}

export const leaveAddress = (folder: string, url: string): void => write(folder, URL_FILE, url);

/** One of the folder's secrets. The first start makes it. */
export function kept(
  folder: string,
  name: string,
  make: () => string,
): { secret: string; file: string; isNew: boolean } {
  const found = read(folder, name);
  const secret = found || make();
  if (!found) write(folder, name, secret);
  return { secret, file: join(folder, name), isNew: !found };
}
