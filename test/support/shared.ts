import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Packages from the reference engine, and public data, which are not ours to ship. */
const SHARED = process.env.TURNKEEPER_SHARED ?? join(import.meta.dirname, "../../../shared");

export const hasShared = existsSync(join(SHARED, "packages"));
if (!hasShared) console.warn("Skipped: these tests read ../shared, which is not here.");

export const sharedFile = (path) => readFileSync(join(SHARED, path));

export const sharedLines = (path) =>
  sharedFile(path)
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Runs the independent checker, which throws unless the package passes. */
export const checkPackage = (path) =>
  execFileSync("python3", [join(SHARED, "tools/check-package"), path], { encoding: "utf8" });
