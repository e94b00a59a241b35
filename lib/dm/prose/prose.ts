import { agencyChecker } from "./agency.ts";
import { masked, QUOTED, quotations } from "./quotations.ts";
import { rollFaults } from "./rolls.ts";
import type { Scene } from "./scene.ts";
import { sentenceEnds } from "./sentences.ts";
import { sumChecker } from "./sums.ts";

/**
 * What is unfair in an English narration, in words for the model that must mend it. A false alarm can fail a turn, so
 * doubtful cases pass, such as a character called only "she". Each sentence is judged alone, which keeps every
 * `wholeSentences` prefix of fair prose fair.
 */
export function proseFaults(text: string, scene: Scene): string[] {
  const agencyFaults = agencyChecker(scene);
  const sumFaults = sumChecker(scene);
  const narratorsOwn = masked(text, quotations(text));
  const faults = new Set<string>();
  let start = 0;
  for (const end of [...sentenceEnds(text), text.trimEnd().length]) {
    const sentence = text.slice(start, end);
    const own = narratorsOwn.slice(start, end);
    const sums = sumFaults(sentence, (at) => own.charAt(at) === QUOTED);
    for (const fault of [...agencyFaults(sentence, own), ...rollFaults(sentence, scene), ...sums]) faults.add(fault);
    start = end;
  }
  return [...faults];
}
