/** Encrypts what the server must be able to read back, such as a webhook's secret. */
import { createCipheriv, createDecipheriv, createHash, randomBytes } from "node:crypto";

const CIPHER = "aes-256-gcm";

export const WRONG_KEY =
  "Some webhooks, bots or groups' providers were locked with another key. Set TURNKEEPER_SECRET_KEY as it was, in every process.";

function derive(secret: string) {
  const key = createHash("sha256").update(secret).digest();
  return { key, id: createHash("sha256").update(key).digest("hex").slice(0, 8) };
}

export class Vault {
  readonly #current: ReturnType<typeof derive>;
  readonly #keys: Map<string, Buffer>;

  /** `earlier` keys only open, so a server can move to a better-kept key and lose nothing. */
  constructor(current: string, earlier: string[] = []) {
    this.#current = derive(current);
    this.#keys = new Map([this.#current, ...earlier.map(derive)].map(({ id, key }) => [id, key]));
  }

  lock(text: string): string {
    const nonce = randomBytes(12);
    const cipher = createCipheriv(CIPHER, this.#current.key, nonce);
    const locked = Buffer.concat([cipher.update(text), cipher.final()]);
    return `${this.#current.id}.${Buffer.concat([nonce, cipher.getAuthTag(), locked]).toString("base64url")}`;
  }

  opensAll(secrets: string[]): boolean {
    return secrets.every((stored) => this.#keys.has(stored.split(".")[0] ?? ""));
  }

  open(stored: string): string {
    const [id = "", encoded = ""] = stored.split(".");
    const key = this.#keys.get(id);
    if (!key) throw new Error(WRONG_KEY);
    const bytes = Buffer.from(encoded, "base64url");
    const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, 12)).setAuthTag(bytes.subarray(12, 28));
    return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString();
  }
}
