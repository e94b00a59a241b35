import { sameJson } from "../json.ts";
import { seedCommitment } from "../keys.ts";
import { type Receipt, type Roll, rollsIn, verdictOn } from "../receipt.ts";
import { quote, Refusal } from "../refusal.ts";
import { faceOf } from "./faces.ts";

export type Fail = (what: string) => void;

/** Follows the dice through a log: no die skipped or drawn twice, and each as its seed gives it once that is published. */
export class DiceAudit {
  /** Drawn rolls that were recomputed from a published seed, and all drawn rolls. */
  readonly counts = { recomputed: 0, drawn: 0 };
  #commitment: string | undefined;
  #next = 0;
  #underSeed: { roll: Roll; fail: Fail }[] = [];
  readonly #all: { roll: Roll; fail: Fail }[] = [];

  receipt(receipt: Receipt, fail: Fail): void {
    const { seed } = receipt;
    for (const roll of rollsIn(receipt)) {
      this.#all.push({ roll, fail });
      if (roll.physical) continue;
      if (this.#commitment === undefined && roll.faces.length > 0) fail("rolls before any seed was committed");
      if (roll.first !== this.#next) fail("skips or repeats a die");
      this.#next += roll.faces.length;
      this.#underSeed.push({ roll, fail });
      this.counts.drawn++;
    }
    if (!seed) return;
    if (seed.published !== undefined) this.#recompute(seed.published, fail);
    this.#commitment = seed.commitment;
    this.#underSeed = [];
  }

  /** Checks that each total is what its faces make. */
  async finish(): Promise<void> {
    const withFaces = this.#all.filter(({ roll }) => roll.faces.length > 0 || !roll.physical);
    if (withFaces.length === 0) return;
    const { rollWith } = await import("./rolls.ts");
    for (const { roll, fail } of withFaces) {
      try {
        const { total, dice } = rollWith(
          roll.dice,
          roll.faces.map(([, face]) => face),
        );
        if (
          sameJson(
            { ...roll, success: undefined, mixed: undefined, total, faces: dice, ...verdictOn(total, roll) },
            roll,
          )
        )
          continue;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
      fail(`gives ${quote(roll.dice)} a result that its faces do not make`);
    }
  }

  #recompute(seed: string, failPublication: Fail): void {
    if (seedCommitment(seed) !== this.#commitment) failPublication("publishes a seed that was never committed to");
    for (const { roll, fail } of this.#underSeed) {
      const fair = roll.faces.every(([sides, face], index) => face === faceOf(seed, (roll.first ?? 0) + index, sides));
      if (!fair) fail(`rolls ${quote(roll.dice)} otherwise than the published seed does`);
      this.counts.recomputed++;
    }
  }
}
