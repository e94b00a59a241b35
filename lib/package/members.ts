import { PackageError, quoteNames } from "./error.ts";
import { MANIFEST } from "./layout.ts";

export interface Member {
  /** Where its bytes are on disk. */
  file: string;
  size: number;
  sha256: string;
}

export interface Members {
  /** By forward-slash path from the package root. */
  files: Map<string, Member>;
  warnings: string[];
}

export interface PackageLimits {
  /** Counts the files that are kept; those left out are never read. */
  maxUnpackedBytes: number;
  /** Counts every entry, folders and junk included, because each one costs a read. */
  maxFiles: number;
}

export const DEFAULT_PACKAGE_LIMITS: PackageLimits = { maxUnpackedBytes: 2 * 1024 ** 3, maxFiles: 20_000 };

export const PACKAGE_FOLDERS = ["books", "checkpoints", "migrations"];

const MAX_PATH_LENGTH = 1024;
const NESTED_CHECKPOINT = /^checkpoints\/[^/]+\.zip$/i;

/** An entry as a ZIP or a folder lists it, before any of its bytes are read. */
export interface Listed {
  name: string;
  kind: "file" | "folder" | "symlink";
  size: number;
}

interface Placed<T> {
  path: string;
  entry: T;
}

export function checkEntryCount(count: number, limits: PackageLimits): void {
  if (count > limits.maxFiles) {
    throw new PackageError(
      `The package has too many files and folders: the limit is ${limits.maxFiles}. Remove those the campaign does not need.`,
    );
  }
}

/** Decides from the listing alone which entries are the package's files, and under which paths, in path order. */
export function selectMembers<T extends Listed>(
  listing: readonly T[],
  limits: PackageLimits,
): { kept: Map<string, T>; warnings: string[] } {
  const placed = listing.map(place).filter(({ path }) => !isJunk(path));
  const files = placed.filter(({ entry }) => !isFolder(entry)).sort(inTreeOrder);
  const root = findRoot(files.map(({ path }) => path));
  checkClashes(placed, root);

  const kept = new Map<string, T>();
  const outside: string[] = [];
  const checkpoints: string[] = [];
  let total = 0;
  for (const { path, entry } of files) {
    if (!path.startsWith(root)) {
      outside.push(path);
      continue;
    }
    // Cleaned again because taking off the root can uncover a drive letter.
    const inner = cleanPath(path.slice(root.length));
    if (NESTED_CHECKPOINT.test(inner)) {
      checkpoints.push(inner);
      continue;
    }
    kept.set(inner, entry);
    total += entry.size;
  }
  if (total > limits.maxUnpackedBytes) {
    throw new PackageError(
      `The package is too large: it unpacks to ${total} bytes and the limit is ${limits.maxUnpackedBytes}. Remove its largest files.`,
    );
  }

  const warnings: string[] = [];
  if (checkpoints.length > 0) warnings.push(`Left out nested checkpoint ZIPs: ${quoteNames(...checkpoints)}.`);
  if (outside.length > 0) {
    warnings.push(`Left out files outside the package folder ${quoteNames(root)}: ${quoteNames(...outside)}.`);
  }
  return { kept, warnings };
}

function place<T extends Listed>(entry: T): Placed<T> {
  if (entry.kind === "symlink") {
    throw new PackageError(`${quoteNames(entry.name)} is a symbolic link. Put a copy of its target in its place.`);
  }
  // Some download services list the archive's own top as "/".
  const path = entry.name === "/" ? "" : cleanPath(entry.name);
  if (path === "" && !isFolder(entry)) throw new PackageError("A file in the package has no name. Zip it again.");
  return { path, entry };
}

function cleanPath(name: string): string {
  if (name.length > MAX_PATH_LENGTH) {
    throw new PackageError(`The path ${quoteNames(name)} is longer than ${MAX_PATH_LENGTH} characters. Shorten it.`);
  }
  const parts = name.split(/[/\\]/);
  const path = parts.filter((part) => part !== "" && part !== ".").join("/");
  const escapes = (cause: string) =>
    new PackageError(
      `The path ${quoteNames(name)} escapes the package: ${cause}. Rename or remove it, and zip the package from its own folder.`,
    );
  if (name.includes("\0")) throw escapes("it holds a NUL character");
  if (/^[/\\]/.test(name)) throw escapes("it is absolute");
  if (/^[a-z]:/i.test(path)) throw escapes("it starts with a drive letter");
  if (parts.includes("..")) throw escapes('it holds ".."');
  return path;
}

function isFolder(entry: Listed): boolean {
  return entry.kind === "folder" || /[/\\]$/.test(entry.name);
}

function isJunk(path: string): boolean {
  return /(^|\/)(__MACOSX(\/|$)|\.DS_Store$|\._[^/]*$)/.test(path);
}

/** The root as a prefix: empty, or ending in a slash. */
function findRoot(paths: string[]): string {
  const manifests = [...new Set(paths.filter((path) => `/${path}`.endsWith(`/${MANIFEST}`)))];
  const [manifest] = manifests;
  if (manifest === undefined) {
    const found = paths.length > 0 ? `only ${quoteNames(...paths)}` : "and no other file";
    throw new PackageError(`The package has no ${MANIFEST}, ${found}. Give the folder that holds it, or its ZIP.`);
  }
  if (manifests.length > 1) {
    throw new PackageError(
      `The package has more than one ${MANIFEST}: ${quoteNames(...manifests)}. Keep one campaign and remove the rest.`,
    );
  }
  return manifest.slice(0, -MANIFEST.length);
}

/** With the separator as the lowest character, a path is followed at once by its twins and its children. */
function inTreeOrder(a: { path: string }, b: { path: string }): number {
  const [left, right] = [a.path.replaceAll("/", "\0"), b.path.replaceAll("/", "\0")];
  return left < right ? -1 : Number(left > right);
}

function checkClashes(placed: Placed<Listed>[], root: string): void {
  const all = [
    ...placed.map(({ path, entry }) => ({ path, folder: isFolder(entry) })),
    // Every export has these folders, so no file may take their names.
    ...PACKAGE_FOLDERS.map((name) => ({ path: root + name, folder: true })),
  ].sort(inTreeOrder);
  for (const [index, { path, folder }] of all.entries()) {
    const next = all[index + 1];
    if (next === undefined) return;
    if (next.path === path && !folder && !next.folder) {
      throw new PackageError(
        `Two files have the path ${quoteNames(path)}. Keep one of them and zip the package again.`,
      );
    }
    if (next.path === path ? folder !== next.folder : !folder && next.path.startsWith(`${path}/`)) {
      throw new PackageError(`The path ${quoteNames(path)} is both a file and a folder. Rename or remove the file.`);
    }
  }
}

/** Why a new book could not travel in a package under this name, if it could not. */
export function checkBookName(name: string): string | undefined {
  if (!/^[^\p{Cc}/\\:*?"<>|]{1,200}$/u.test(name))
    return 'it must be 1 to 200 characters, with none of / \\ : * ? " < > |';
  if (name.startsWith(".") || name === MANIFEST || isJunk(name))
    return "a package gives that name a meaning of its own";
  return undefined;
}
