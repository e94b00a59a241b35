/** Private copies of server programs, fetched once and kept in the cache folder. */
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { type Account, isRoot } from "./account.ts";
import { fetchWithApt } from "./apt.ts";
import { takeLock } from "./lock.ts";
import { expand, findIn, type Need, type Program } from "./programs.ts";
import { run } from "./run.ts";
import type { Say } from "./store.ts";

export interface Source {
  name: string;
  command: string;
  fetch(need: Need, target: string, scratch: string): Promise<unknown>;
  find(need: Need, copy: string, account: Account): Promise<Program | undefined>;
}

export const APT: Source = {
  name: "apt",
  command: "apt-get",
  fetch: fetchWithApt,
  find(need, copy, account) {
    const within = (...places: string[]) => places.flatMap((place) => expand(join(copy, place)));
    const libraries = within("usr/lib", "usr/lib/*", "lib/*").join(":");
    return findIn(within("usr/bin", "usr/lib/postgresql/*/bin"), need, account, libraries);
  },
};

export const MICROMAMBA: Source = {
  name: "micromamba",
  command: "micromamba",
  fetch(need, target, scratch) {
    const channel = ["--override-channels", "-c", "conda-forge"];
    return run("micromamba", ["create", "-y", "-q", "-r", scratch, "-p", target, ...channel, need.conda]);
  },
  find: (need, copy, account) => findIn([join(copy, "bin")], need, account),
};

function cacheFolder(): string {
  const { XDG_CACHE_HOME: given = "" } = process.env;
  const usual = join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache");
  const base = isAbsolute(given) ? given : usual;
  // PostgreSQL finds its files from its own real path, so the account that root runs it as must be able to get there.
  return join(isRoot() && !anyoneCanReach(base) ? "/var/cache" : base, "turnkeeper");
}

function anyoneCanReach(folder: string): boolean {
  const mode = statSync(folder, { throwIfNoEntry: false })?.mode ?? 0o001;
  return (mode & 0o001) !== 0 && (folder === dirname(folder) || anyoneCanReach(dirname(folder)));
}

const copyFolder = (name: string, source: Source) => join(cacheFolder(), `${source.name}-${process.arch}-${name}`);

/** A conda environment cannot be moved into place, so a mark tells a finished copy from an interrupted one. */
const markOf = (copy: string) => join(copy, ".complete");

/** Any copy will do: one fetched as the newest PostgreSQL is asked for by its version from the second start on. */
export async function findCopy(need: Need, source: Source, account: Account): Promise<Program | undefined> {
  let found: Program | undefined;
  for (const copy of expand(copyFolder("*", source)))
    if (existsSync(markOf(copy))) found ??= await source.find(need, copy, account);
  return found;
}

export async function fetchCopy(need: Need, source: Source, account: Account, say: Say): Promise<Program> {
  const copy = copyFolder(need.copyName, source);
  const scratch = `${copy}.scratch`;
  const remove = (folder: string) => rmSync(folder, { recursive: true, force: true });
  // Whatever root's umask is, the store's account must get through the folders made here.
  if (isRoot() && !existsSync(dirname(copy))) await run("install", ["-d", "-m", "755", dirname(copy)]);
  const release = await takeLock(`${copy}.lock`, 900_000, (pid) => `process ${pid} is still fetching ${copy}`);
  try {
    const fetchedMeanwhile = await findCopy(need, source, account);
    if (fetchedMeanwhile) return fetchedMeanwhile;
    say(`Fetching a private copy of ${need.title} with ${source.name}, into ${copy}`);
    for (const folder of [copy, scratch]) remove(folder);
    mkdirSync(scratch);
    await source.fetch(need, copy, scratch);
    if (isRoot()) await run("chmod", ["-R", "a+rX", copy]);
    const program = await source.find(need, copy, account);
    if (!program) throw new Error("its build is the wrong version or does not run here");
    writeFileSync(markOf(copy), "");
    return program;
  } finally {
    remove(scratch);
    if (!existsSync(markOf(copy))) remove(copy);
    release();
  }
}
