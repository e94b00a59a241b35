import { readFile } from "node:fs/promises";
import type { Json } from "../../lib/campaign/json.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { readJson } from "../../lib/campaign/shapes.ts";
import { messageOf } from "./output.ts";

/** Reads text as editors save it. The decoder drops a byte order mark. */
export async function readTextFile(path: string, flag: string): Promise<string> {
  const what = `${flag} ${path}`;
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new Error(`cannot read ${what}: ${messageOf(error)}`);
  });
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    const cause = bytes.includes(0) ? "it looks like UTF-16" : "it may be in a legacy encoding such as Windows-1252";
    throw new Refusal("invalid_request", `${what} is not UTF-8 (${cause}): save it again as UTF-8`);
  }
}

export const readJsonFile = async (path: string, flag: string): Promise<Json> =>
  readJson(await readTextFile(path, flag), `${flag} ${path}`);

export interface DeltaOptions {
  deltaFile?: string;
  deltaJson?: string;
}

export async function givenDelta({ deltaFile, deltaJson }: DeltaOptions): Promise<Json | undefined> {
  if (deltaFile !== undefined) return readJsonFile(deltaFile, "--delta-file");
  return deltaJson === undefined ? undefined : readJson(deltaJson, "--delta-json");
}
