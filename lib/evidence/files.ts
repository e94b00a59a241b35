/** Where evidence meets the disk. */
import { constants } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { inspect } from "../teams/catalog/files.ts";
import { decode, digestOfBytes, refuse, type Source } from "./document.ts";
import { Pack, type Ref, Thresholds, Trial, type Trust } from "./shapes.ts";
import { type Score, scoreTrial } from "./verdict.ts";
import { refsOf } from "./verify.ts";

export const readSource = async (name: string, flag = constants.O_RDONLY): Promise<Source> => ({
  name,
  bytes: await readFile(name, { flag }).catch((error: NodeJS.ErrnoException) =>
    refuse(error.code === "ENOENT" ? `${name} does not exist` : `${name} cannot be read (${error.code})`),
  ),
});

export async function readRefs(folder: string, refs: Ref[]): Promise<Map<string, Source>> {
  const files = new Map<string, Source>();
  for (const uri of new Set(refs.map((ref) => ref.uri))) {
    const found = await inspect(folder, uri, (_, cause) => refuse(`in ${folder}, ${cause}`));
    if (!found?.stats.isFile()) refuse(`in ${folder}, "${uri}" is not a file`);
    files.set(uri, await readSource(found.full, constants.O_RDONLY | constants.O_NOFOLLOW));
  }
  return files;
}

export const jsonBytes = (value: unknown): Uint8Array => Buffer.from(`${JSON.stringify(value, null, 2)}\n`);

/** Whole or not at all, so that a kill leaves no half of a file. */
export async function save(path: string, bytes: Uint8Array, mode = 0o644): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const part = `${path}.${process.pid}.part`;
  await writeFile(part, bytes, { mode, flush: true });
  await rename(part, path);
}

export async function saveRef(folder: string, uri: string, bytes: Uint8Array): Promise<Ref> {
  await save(join(folder, uri), bytes);
  return { uri, sha256: digestOfBytes(bytes) };
}

export interface Grounds {
  pack: Source;
  thresholds: Source;
  trust: Trust | undefined;
  /** The digests of the packs that ship as open. Any other is held out. */
  openPacks: readonly string[];
}

export async function scoreFile(path: string, grounds: Grounds): Promise<Score> {
  const source = await readSource(path);
  const trial = decode(Trial, source);
  const { rubric, adjudicationReceipt } = trial.campaign;
  const packSha256 = digestOfBytes(grounds.pack.bytes);
  const bundle = {
    trial,
    trialSha256: digestOfBytes(source.bytes),
    pack: decode(Pack, grounds.pack),
    packSha256,
    thresholdsSha256: digestOfBytes(grounds.thresholds.bytes),
    files: await readRefs(dirname(path), [rubric, adjudicationReceipt, ...trial.runs.flatMap(refsOf)]),
    trust: grounds.openPacks.includes(packSha256)
      ? undefined
      : (grounds.trust ?? refuse("a held-out pack needs a trust store")),
  };
  return scoreTrial(bundle, decode(Thresholds, grounds.thresholds));
}
