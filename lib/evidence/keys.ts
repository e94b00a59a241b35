import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import { canonical } from "../teams/digest.ts";
import { digestOfBytes, refuse } from "./document.ts";

export interface Signer {
  id: string;
  key: KeyObject;
}

export function readKey(kind: "public" | "private", pem: string, name: string): KeyObject {
  // Node would derive a public key from a private one, and the secret would then lie in a trust store.
  if (kind === "public" && pem.includes("PRIVATE KEY")) refuse(`${name} is a private key: give the public one`);
  let key: KeyObject;
  try {
    key = kind === "public" ? createPublicKey(pem) : createPrivateKey(pem);
  } catch {
    refuse(`${name} is not a ${kind} key in PEM`);
  }
  return key.asymmetricKeyType === "ed25519" ? key : refuse(`${name} is ${key.asymmetricKeyType}, not Ed25519`);
}

/** The same for both halves of a pair, however the PEM is wrapped. */
export const fingerprint = (key: KeyObject): string =>
  digestOfBytes((key.type === "private" ? createPublicKey(key) : key).export({ type: "spki", format: "der" }));

export const signatureOf = (payload: unknown, key: KeyObject): string =>
  sign(null, Buffer.from(canonical(payload)), key).toString("base64");

export function isSigned(payload: unknown, signature: string, key: KeyObject): boolean {
  const bytes = Buffer.from(signature, "base64");
  // Node's decoder skips what is not base64, so many texts would pass as one signature.
  return bytes.toString("base64") === signature && verify(null, Buffer.from(canonical(payload)), key, bytes);
}
