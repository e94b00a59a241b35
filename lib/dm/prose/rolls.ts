import { NUMERAL, numberOf, PHRASE_END } from "./numerals.ts";
import { cite, type Scene } from "./scene.ts";

const N = `(?<n>${NUMERAL})${PHRASE_END}`;
const pattern = (source: string) => new RegExp(source, "gi");

const RESULTS = [
  `\\broll(?:s|ed|ing)?(?: an?| of| is an?| is| was|:) ${N}`,
  `\\broll(?:s|ed) (?=\\d)${N}`,
  `\\b(?:die|dice|d\\d{1,3}|roll|check)(?::| shows?| showed| comes? up| came up| lands? on| landed on| totals?| comes to)(?: an?)? ${N}`,
  `\\b(?:check|save|throw) of ${N}`,
  `(?<n>${NUMERAL}) (?:on (?:the|your|a|his|her|their) (?:\\w{1,20} )?(?:die|dice|d\\d{1,3}|roll|check|save)\\b|(?:against|vs\\.?|versus) (?:a |the )?(?:DC|difficulty))`,
].map(pattern);
const NATURAL = pattern(`\\b(?:natural|nat) (?<n>\\d{1,3}\\b|twenty\\b|(?<=(?:rolls?|rolled) a natural )one\\b)`);
const DIFFICULTY = pattern(`\\b(?:DC|difficulty)(?: of|:)? ?(?<n>${NUMERAL})`);
const VERDICT = pattern(
  "\\b(?:your (?:\\w{1,20} )?(?:roll|check|saving throw) (?:succeeds|fails|is a (?:success|failure))|" +
    "(?:pass|passes|fail|fails|succeeds? on) (?:the|your|a|an|his|her|their) (?:saving throw|\\w{1,20} (?:check|saving throw))|" +
    "critical (?:hit|success|failure))\\b",
);

/** Rolls that the narration states and the turn did not make. */
export function rollFaults(sentence: string, { rolls }: Scene): string[] {
  const faces = rolls.flatMap((roll) => roll.faces.map(([, face]) => face));
  const totals = rolls.map((roll) => roll.total);
  const mend =
    rolls.length === 0
      ? "No dice were rolled this turn: tell what happens without a roll."
      : `This turn's dice came to ${totals.join(", ")}: leave the figure out, as the table sees the dice.`;
  const unheld = (search: RegExp, held: (number | undefined)[]) =>
    [...sentence.matchAll(search)].some((match) => !held.includes(numberOf(match.groups?.n ?? "")));

  const invented =
    RESULTS.some((result) => unheld(result, [...totals, ...faces])) ||
    unheld(NATURAL, faces) ||
    unheld(
      DIFFICULTY,
      rolls.map((roll) => roll.difficulty),
    ) ||
    (rolls.length === 0 && sentence.search(VERDICT) >= 0);
  return invented ? [`${cite(sentence)} states a roll that was not made. ${mend}`] : [];
}
