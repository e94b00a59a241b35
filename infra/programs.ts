/** Finds a server program that is new enough and that the store's account can run. */
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Account } from "./account.ts";
import { run } from "./run.ts";

export interface Program {
  file: string;
  version: string;
  /** LD_LIBRARY_PATH, for a copy that was unpacked rather than installed. */
  libraries?: string;
}

/** What a store needs, and what each source calls it. */
export interface Need {
  /** With its versions, as in "Redis 6.2 or later". */
  title: string;
  /** The variable that names a server which is already running, if that would do. */
  variable?: string;
  /** Names of the server program, best first. */
  programs: string[];
  /** Programs that must lie beside it. */
  companions: string[];
  accepts(major: number, minor: number): boolean;
  /** Folders off PATH where packages put it. A `*` ends one name. */
  places: string[];
  /** Names its folder in the cache. */
  copyName: string;
  apt: { prefix: string; pattern: RegExp; install: string };
  conda: string;
  brew: string;
  dnf: string;
}

export const onPath = (name: string): boolean => pathFolders().some((folder) => existsSync(join(folder, name)));

const pathFolders = () => (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);

export const newestFirst = (a: string, b: string): number => b.localeCompare(a, "en", { numeric: true });

/** The folders that match a path with one `*`, highest version first. */
export function expand(place: string): string[] {
  const [, parent, prefix = "", rest = ""] = place.match(/^(.*)\/([^/]*)\*(.*)$/) ?? [];
  if (parent === undefined) return [place];
  try {
    const names = readdirSync(parent).filter((name) => name.startsWith(prefix));
    return names.sort(newestFirst).map((name) => join(parent, name, rest));
  } catch {
    return [];
  }
}

export const findInstalled = (need: Need, account: Account): Promise<Program | undefined> =>
  findIn([...pathFolders(), ...need.places.flatMap(expand)], need, account, process.env.LD_LIBRARY_PATH);

export async function findIn(folders: string[], need: Need, account: Account, libraries?: string) {
  for (const name of need.programs) {
    for (const folder of folders) {
      if (![name, ...need.companions].every((file) => existsSync(join(folder, file)))) continue;
      // Only the folder is resolved: Debian's redis-server is a link to a program that acts by the name it is called.
      const file = join(realpathSync(folder), name);
      const options = { ...account, cwd: "/", env: { LD_LIBRARY_PATH: libraries }, timeout: 20_000 };
      const said = await run(file, ["--version"], options).catch(() => "");
      const [version, major, minor = 0] = said.match(/(\d+)(?:\.(\d+))?(?:\.\d+)?/) ?? [];
      if (version && need.accepts(Number(major), Number(minor))) return { file, version, libraries };
    }
  }
  return undefined;
}
