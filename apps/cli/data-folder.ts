/** The folder where a local server keeps its stores, and leaves its address and token for the command line. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const URL_FILE = "server-url";
const TOKEN_FILE = "operator-token";

export const dataFolder = (given?: string): string => resolve(given ?? ".turnkeeper");

export function read(folder: string, name: string): string | undefined {
  const file = join(folder, name);
  return existsSync(file) ? readFileSync(file, "utf8").trim() : undefined;
}

export function write(folder: string, name: string, text: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, name), `${text}\n`, { mode: 0o600 });
}

export function localServer(dataDir?: string): { url?: string; token?: string } {
  const folder = dataFolder(dataDir);
  return { url: read(folder, URL_FILE), token: process.env.TURNKEEPER_OPERATOR_TOKEN || read(folder, TOKEN_FILE) };
}

export const leaveAddress = (folder: string, url: string): void => write(folder, URL_FILE, url);

/** The folder's operator token. The first start makes it. */
export function keptToken(folder: string, make: () => string): { token: string; file: string; isNew: boolean } {
  const file = join(folder, TOKEN_FILE);
  const kept = read(folder, TOKEN_FILE);
  const token = kept || make();
  if (!kept) write(folder, TOKEN_FILE, token);
  return { token, file, isNew: !kept };
}
