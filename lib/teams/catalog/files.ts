/** The only part of teams that touches the disk. */
import { constants, type Stats } from "node:fs";
import { lstat, readFile } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { Problems, type Report } from "../error.ts";
import { type Config, type LoadOptions, loadConfig } from "./config.ts";
import { CONFIG_VERSION, promptKey } from "./schema.ts";
import { decodeText, parseSyntax } from "./syntax.ts";

const FORMATS = new Map<string, "json" | "yaml">([
  [".json", "json"],
  [".yaml", "yaml"],
  [".yml", "yaml"],
]);

/** All that a catalog is compiled from, but for its Host. */
export async function readSources(options: LoadOptions & { file?: string }) {
  const { file, contracts } = options;
  const config = loadConfig(file === undefined ? { configVersion: CONFIG_VERSION } : await readDocument(file), options);
  const prompts = file === undefined ? undefined : await readPrompts(config, dirname(file));
  return { config, prompts, contracts };
}

function reportUnread(error: unknown, report: Report, what: string) {
  const code = error instanceof Error && "code" in error ? error.code : error;
  if (code === "ENOENT" || code === "ENOTDIR") report([], `${what} does not exist`, "PROFILE_RESOURCE_MISSING");
  else report([], `${what} cannot be read (${code})`);
}

async function readDocument(file: string): Promise<unknown> {
  const problems = new Problems();
  const report = problems.at(file);
  const format = FORMATS.get(extname(file).toLowerCase());
  if (!format) {
    report([], "must end in .json, .yaml or .yml");
    throw problems.error();
  }
  const bytes = await readFile(file).catch((error) =>
    reportUnread(error, (path, cause) => report(path, cause), "the file"),
  );
  const text = bytes ? decodeText(bytes, (cause) => report([], cause)) : undefined;
  const document = text === undefined ? undefined : parseSyntax(text, format, report);
  problems.throwIfAny();
  return document;
}

/** What is at a path, unless it is absent or any step of the way is a symlink. */
export async function inspect(base: string, path: string, report: Report) {
  let full = base;
  let stats: Stats | undefined;
  try {
    for (const part of path.split("/")) {
      full = join(full, part);
      stats = await lstat(full);
      if (stats.isSymbolicLink()) {
        report([], `"${part}" is a symlink`);
        return undefined;
      }
    }
    return stats && { full, stats };
  } catch (error) {
    reportUnread(error, report, `"${path}"`);
    return undefined;
  }
}

async function readPrompts(config: Config, directory: string): Promise<Map<string, string>> {
  const problems = new Problems();
  const roots = new Map<string, string>();
  for (const [name, path] of Object.entries(config.resourceRoots)) {
    const report = problems.at("resourceRoots", name);
    const found = await inspect(directory, path, report);
    if (found?.stats.isDirectory()) roots.set(name, found.full);
    else if (found) report([], `"${path}" is not a directory`);
  }

  const prompts = new Map<string, string>();
  for (const [name, { promptFiles = [] }] of Object.entries(config.profiles)) {
    let total = 0;
    for (const [at, file] of promptFiles.entries()) {
      const report = problems.at("profiles", name, "promptFiles", at);
      const refuse = (cause: string) => report([], `"${file.path}" ${cause}`);
      const root = roots.get(file.root);
      const found = root === undefined ? undefined : await inspect(root, file.path, report);
      if (!found) continue;
      if (!found.stats.isFile()) {
        refuse("is not a file");
        continue;
      }
      // By its size, so that a huge file is never read.
      total += found.stats.size;
      if (total > config.maxResourceBytes) {
        refuse(`brings the Profile to ${total} bytes, over maxResourceBytes, ${config.maxResourceBytes}`);
        break;
      }
      if (prompts.has(promptKey(file))) continue;
      const bytes = await readFile(found.full, { flag: constants.O_RDONLY | constants.O_NOFOLLOW }).catch((error) =>
        reportUnread(error, report, `"${file.path}"`),
      );
      const text = bytes ? decodeText(bytes, refuse) : undefined;
      if (text !== undefined) prompts.set(promptKey(file), text);
    }
  }
  problems.throwIfAny();
  return prompts;
}
