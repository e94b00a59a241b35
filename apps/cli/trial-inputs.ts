/** What the trial verbs read, with the open pack's defaults. */
import { generateKeyPairSync } from "node:crypto";
import { OPEN_PACK } from "../../lib/dm/open-pack/pack.ts";
import { openTeams, type Teams } from "../../lib/dm/teams.ts";
import { decode, refuse, type Source, textOf } from "../../lib/evidence/document.ts";
import { readSource } from "../../lib/evidence/files.ts";
import { readKey, type Signer } from "../../lib/evidence/keys.ts";
import { type Role, Trust } from "../../lib/evidence/shapes.ts";
import { signerOf } from "../../lib/evidence/trust.ts";
import { digestOfText } from "../../lib/teams/digest.ts";

export const OPEN_PACKS: readonly string[] = [digestOfText(OPEN_PACK.pack)];

const shipped = (part: "pack" | "rubric" | "thresholds"): Source => ({
  name: `the shipped ${part}`,
  bytes: Buffer.from(OPEN_PACK[part]),
});

export const needed = (flag: string): never => refuse(`a held-out pack needs --${flag}`);

export const readPack = async (name: string): Promise<Source> =>
  name === OPEN_PACK.name ? shipped("pack") : readSource(name);

export async function readPart(
  part: "rubric" | "thresholds",
  file: string | undefined,
  open: boolean,
): Promise<Source> {
  if (file !== undefined) return readSource(file);
  return open ? shipped(part) : needed(part);
}

export const readTrust = async (file: string | undefined): Promise<Trust> =>
  decode(Trust, await readSource(file ?? needed("trust")));

export const readKeyFile = async (kind: "public" | "private", file: string) =>
  readKey(kind, textOf(await readSource(file)), file);

export interface Signing {
  trust?: string;
  key?: string;
}

/** An open pack's signatures prove nothing, so a key that is thrown away will do. */
export async function readSigner(role: Role, { trust, key }: Signing, open: boolean): Promise<Signer> {
  if (open && (key === undefined || trust === undefined))
    return { id: "anonymous", key: generateKeyPairSync("ed25519").privateKey };
  return signerOf(await readTrust(trust), role, await readKeyFile("private", key ?? needed("key")));
}

export const teamsOf = (config: string | undefined): Promise<Teams> =>
  openTeams(process.env, config ?? (process.env.TURNKEEPER_TEAMS_CONFIG || undefined));
