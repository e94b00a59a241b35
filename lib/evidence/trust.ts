import type { KeyObject } from "node:crypto";
import { refuse } from "./document.ts";
import { fingerprint, isSigned, readKey, type Signer, signatureOf } from "./keys.ts";
import { type Commitment, ROLES, type Role, type Trust } from "./shapes.ts";

export const NO_TRUST: Trust = {
  schemaVersion: "legion-adjudicator-trust-v1",
  adjudicators: {},
  executors: {},
  packIssuers: {},
  heldOutPacks: {},
};

function trustedKey(trust: Trust, role: Role, id: string): KeyObject {
  const pem = Object.hasOwn(trust[role], id) ? trust[role][id] : undefined;
  return readKey("public", pem ?? refuse(`the trust store's ${role} do not include "${id}"`), `${role}.${id}`);
}

const idOf = (trust: Trust, role: Role, key: KeyObject) =>
  Object.keys(trust[role]).find((id) => fingerprint(trustedKey(trust, role, id)) === fingerprint(key));

export const signerOf = (trust: Trust, role: Role, key: KeyObject): Signer => ({
  id: idOf(trust, role, key) ?? refuse(`the key is not among the trust store's ${role}: add it with \`trial trust\``),
  key,
});

export function withKey(trust: Trust, role: Role, id: string, key: KeyObject): Trust {
  for (const other of ROLES) {
    const holder = idOf(trust, other, key);
    if (other === role && holder === id) return trust;
    if (holder !== undefined) refuse(`that key is already ${other}.${holder}: each signer needs its own`);
    if (Object.hasOwn(trust[other], id)) refuse(`${other}.${id} already has another key`);
  }
  return { ...trust, [role]: { ...trust[role], [id]: key.export({ type: "spki", format: "pem" }).toString() } };
}

export function withCommitment(trust: Trust, terms: Omit<Commitment, "issuer" | "signature">, key: KeyObject): Trust {
  const earlier = trust.heldOutPacks[terms.packSha256];
  if (earlier) refuse(`the pack is already committed, as ${earlier.commitmentId}`);
  if (Date.parse(terms.unsealedAt) <= Date.parse(terms.committedAt)) refuse("the pack must be unsealed in the future");
  const payload = { ...terms, issuer: signerOf(trust, "packIssuers", key).id };
  const commitment = { ...payload, signature: signatureOf(payload, key) };
  return { ...trust, heldOutPacks: { ...trust.heldOutPacks, [terms.packSha256]: commitment } };
}

/** Checks the signature, and gives the key's fingerprint. */
export function vouch(trust: Trust, role: Role, id: string, payload: unknown, signature: string, what: string): string {
  const key = trustedKey(trust, role, id);
  return isSigned(payload, signature, key) ? fingerprint(key) : refuse(`${what} does not bear the signature of ${id}`);
}

export function sealOf(trust: Trust, packId: string, sha256: string, window: { startedAt: string; endedAt: string }) {
  const { signature, ...terms } =
    trust.heldOutPacks[sha256] ?? refuse(`the pack ${packId} is held out, and the trust store has no commitment to it`);
  const issuerKeySha256 = vouch(trust, "packIssuers", terms.issuer, terms, signature, "the pack commitment");
  const { issuer, commitmentId, committedAt, unsealedAt } = terms;
  if (terms.packId !== packId || terms.packSha256 !== sha256) refuse("the pack commitment is for another pack");
  if (Date.parse(committedAt) >= Date.parse(window.startedAt)) refuse("the pack was not committed before the trial");
  if (Date.parse(unsealedAt) < Date.parse(window.endedAt)) refuse("the pack was unsealed before the trial's end");
  return { issuer, issuerKeySha256, commitmentId, committedAt, unsealedAt };
}
