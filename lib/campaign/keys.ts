import { hashText } from "./hash.ts";
import type { Body } from "./rows.ts";
import type { Tip } from "./state.ts";

export const seedCommitment = (seed: string): string => hashText(seed);

/**
 * Salts and dice seeds, all drawn from one random key that never leaves the server. A fork or an import gets a new key,
 * so it can neither use nor publish a seed that it inherits.
 */
export class Keys {
  #lastSeed: { since: number; seed: string; commitment: string } | undefined;

  constructor(private readonly key: string) {}

  /** For the transaction that follows this tip. */
  salt(tip: Tip): string {
    return hashText(`${this.key}:salt:${tip.hash}`);
  }

  /** The seed that transaction `since` commits to. */
  seed(since: number): { seed: string; commitment: string } {
    if (this.#lastSeed?.since !== since) {
      const seed = hashText(`${this.key}:seed:${since}`);
      this.#lastSeed = { since, seed, commitment: seedCommitment(seed) };
    }
    return this.#lastSeed;
  }

  /** The seed in use, unless it is inherited or there is none. */
  ownSeed(dice: Body<"dice"> | undefined): string | undefined {
    const ours = dice && this.seed(dice.since);
    return ours && ours.commitment === dice.commitment ? ours.seed : undefined;
  }
}
