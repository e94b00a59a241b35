import { generateKeyPairSync, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { decode, digestOfBytes, refuse, shaped } from "../../../lib/evidence/document.ts";
import { jsonBytes, save } from "../../../lib/evidence/files.ts";
import { fingerprint } from "../../../lib/evidence/keys.ts";
import { Id, Pack, Time } from "../../../lib/evidence/shapes.ts";
import { NO_TRUST, withCommitment, withKey } from "../../../lib/evidence/trust.ts";
import type { Verb } from "../flags/shared.ts";
import { OPEN_PACKS, readKeyFile, readPack, readTrust } from "../trial-inputs.ts";

export const keygen: Verb<object> = async (_, __, [file = ""]) => {
  const pub = `${file}.pub`;
  for (const path of [file, pub])
    if (existsSync(path)) refuse(`${path} exists already, and a key is never overwritten`);
  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, privateKey.export({ type: "pkcs8", format: "pem" }), { flag: "wx", mode: 0o600 });
  await writeFile(pub, publicKey.export({ type: "spki", format: "pem" }), { flag: "wx" });
  return {
    json: { status: "PASS", privateKey: file, publicKey: pub, keySha256: fingerprint(publicKey) },
    lines: () => [`Keep ${file} to yourself. Give ${pub} to whoever keeps the trust store.`],
  };
};

const ROLE = { issuer: "packIssuers", executor: "executors", adjudicator: "adjudicators" } as const;

export const trust: Verb<{ trust: string; role: keyof typeof ROLE; id: string }> = async (
  { trust: file, role, id },
  _,
  [pem = ""],
) => {
  const key = await readKeyFile("public", pem);
  const store = existsSync(file) ? await readTrust(file) : NO_TRUST;
  await save(file, jsonBytes(withKey(store, ROLE[role], shaped(Id, id, "--id"), key)));
  return {
    json: { status: "PASS", id, role, keySha256: fingerprint(key) },
    lines: () => [`${file} trusts ${id} as an ${role}.`],
  };
};

export const commit: Verb<{ pack: string; trust: string; key: string; unsealAt: string }> = async (options) => {
  const pack = await readPack(options.pack);
  const terms = {
    packId: decode(Pack, pack).id,
    packSha256: digestOfBytes(pack.bytes),
    commitmentId: `seal-${randomUUID()}`,
    committedAt: new Date().toISOString(),
    unsealedAt: shaped(Time, options.unsealAt, "--unseal-at"),
  };
  if (OPEN_PACKS.includes(terms.packSha256)) refuse("that pack is open, so it cannot be held out");
  const key = await readKeyFile("private", options.key);
  await save(options.trust, jsonBytes(withCommitment(await readTrust(options.trust), terms, key)));
  return { json: { status: "PASS", ...terms }, lines: () => [`${terms.packId} is sealed until ${terms.unsealedAt}.`] };
};
