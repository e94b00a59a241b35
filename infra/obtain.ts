/** The order in which the ways to get a server are tried. */
import { type Account, isRoot } from "./account.ts";
import { dockerAnswers } from "./containers.ts";
import { APT, fetchCopy, findCopy, MICROMAMBA } from "./copies.ts";
import { findInstalled, type Need, onPath, type Program } from "./programs.ts";
import { messageOf } from "./run.ts";
import type { Say } from "./store.ts";

const SOURCES = [APT, MICROMAMBA];

interface Options {
  account: Account;
  containerWillDo: boolean;
  say: Say;
}

export function obtain(need: Need, options: Options & { containerWillDo: false }): Promise<Program>;
export function obtain(need: Need, options: Options): Promise<Program | "container">;
export async function obtain(need: Need, options: Options): Promise<Program | "container"> {
  const { account, say } = options;
  let found = await findInstalled(need, account);
  for (const source of SOURCES) found ??= await findCopy(need, source, account);
  if (found) return found;

  const failures: string[] = [];
  for (const source of SOURCES.filter(({ command }) => onPath(command))) {
    try {
      return await fetchCopy(need, source, account, say);
    } catch (error) {
      failures.push(`Tried ${source.name}: ${messageOf(error)}`);
    }
  }
  if (options.containerWillDo && (await dockerAnswers())) return "container";
  const remedy = need.variable ? `Set ${need.variable} to a running server, or install one` : "Install it";
  const advice = `${remedy}:\n\n  ${installCommand(need)}`;
  throw new Error([`Turnkeeper needs ${need.title}, and could not find or fetch it.`, ...failures, advice].join("\n"));
}

function installCommand(need: Need): string {
  const sudo = isRoot() ? "" : "sudo ";
  if (process.platform === "darwin" || onPath("brew")) return `brew install ${need.brew}`;
  if (onPath("dnf")) return `${sudo}dnf install ${need.dnf}`;
  return `${sudo}apt-get install ${need.apt.install}`;
}
