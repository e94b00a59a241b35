/** Gathers a turn's narration and recap, and leaves out whatever would give a secret away. */
import type { Discretion } from "./discretion.ts";

/** Enough of the text so far to catch a phrase that runs on from it. */
const OVERLAP_CHARS = 400;

export class Voice {
  narration = "";
  readonly recap: string[] = [];
  #draws = 0;

  constructor(
    private readonly head: string,
    private readonly discretion: Discretion,
  ) {}

  /** Which words are used changes nothing, so the head chooses them, and the roll list stays short. */
  pick<T>(choices: readonly T[]): T | undefined {
    let hash = 0x811c9dc5;
    for (const letter of `${this.#draws++} ${this.head}`) hash = Math.imul(hash ^ letter.charCodeAt(0), 0x01000193);
    return choices[(hash >>> 8) % choices.length];
  }

  draw(lines: readonly string[], name = ""): string {
    const filled = lines.map((line) => line.replace("{name}", () => name));
    return this.pick(filled.filter((line) => this.discretion.allows(line))) ?? "";
  }

  /** One paragraph. */
  tell(...sentences: string[]): void {
    this.#add("\n\n", sentences);
  }

  /** More of the last paragraph. */
  follow(...sentences: string[]): void {
    this.#add(" ", sentences);
  }

  #add(firstGap: string, sentences: string[]): void {
    let gap = firstGap;
    for (const sentence of sentences.filter(Boolean)) {
      const more = `${this.narration && gap}${sentence.replace(/^\p{Ll}/u, (first) => first.toUpperCase())}`;
      const tail = this.narration.length > OVERLAP_CHARS ? this.#tail() : this.narration;
      if (!this.discretion.allows(tail + more)) continue;
      this.narration += more;
      gap = " ";
    }
  }

  note(entry: string): void {
    if (entry && this.discretion.allows(entry)) this.recap.push(entry);
  }

  /** From a word's start, since half a word could pass for another. */
  #tail(): string {
    return this.narration.slice(this.narration.lastIndexOf(" ", this.narration.length - OVERLAP_CHARS) + 1);
  }
}
