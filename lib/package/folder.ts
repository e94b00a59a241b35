import { createReadStream } from "node:fs";
import { lstat, opendir, realpath } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { Digest } from "./digest.ts";
import { PackageError, quoteNames } from "./error.ts";
import {
  checkEntryCount,
  type Listed,
  type Member,
  type Members,
  type PackageLimits,
  selectMembers,
} from "./members.ts";

/** Gives what a ZIP of the folder would, but leaves the files where they are. */
export async function listFolder(dir: string, limits: PackageLimits): Promise<Members> {
  try {
    const top = await realpath(dir);
    const listing: Listed[] = [];
    for await (const entry of walk(top, "")) checkEntryCount(listing.push(entry), limits);
    const { kept, warnings } = selectMembers(listing, limits);
    const files = new Map<string, Member>();
    for (const [path, { name }] of kept) files.set(path, await describe(join(top, name)));
    return { files, warnings };
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new PackageError(`The package folder cannot be read (${error.message}). Check its path and permissions.`, {
      cause: error,
    });
  }
}

async function* walk(top: string, prefix: string): AsyncGenerator<Listed> {
  for await (const child of await opendir(join(top, prefix))) {
    const name = prefix + child.name;
    const stats = await lstat(join(top, name));
    if (stats.isDirectory()) {
      yield { name, kind: "folder", size: 0 };
      yield* walk(top, `${name}/`);
    } else if (stats.isFile() || stats.isSymbolicLink()) {
      yield { name, kind: stats.isFile() ? "file" : "symlink", size: stats.size };
    } else {
      // Reading a pipe or a device might never end.
      throw new PackageError(`${quoteNames(name)} is not a regular file. Remove it from the package.`);
    }
  }
}

async function describe(file: string): Promise<Member> {
  const digest = new Digest();
  await pipeline(createReadStream(file), digest.resume());
  return { file, ...digest.result() };
}
