const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const SCALES: Record<string, number> = { dozen: 12, hundred: 100, thousand: 1000, million: 1_000_000 };

const SCALE = `(?:${Object.keys(SCALES).join("|")})`;
const WORD = `(?:${[...TENS, ...SMALL].join("|")}|${SCALE})\\b`;

/** A pattern for a number in digits or English words. Its repeats are bounded, to keep a search linear. */
export const NUMERAL =
  "(?<![\\w.]|\\d,)(?:\\d{1,15}(?:,\\d{3}){0,4}(?:\\.\\d{1,6})?(?!\\d)|" +
  `(?:half a |a (?=${SCALE}))?${WORD}(?:(?:[ -]|(?<=hundred|thousand) and )${WORD}){0,7})`;

/** The value of a match of `NUMERAL`. */
export function numberOf(numeral: string): number {
  if (/^\d/.test(numeral)) return Number(numeral.replaceAll(",", ""));
  let total = 0;
  let group = 0;
  for (const word of numeral.toLowerCase().split(/[ -]/)) {
    const scale = SCALES[word];
    if (word === "half") group = 0.5;
    else if (SMALL.includes(word)) group += SMALL.indexOf(word);
    else if (TENS.includes(word)) group += 20 + 10 * TENS.indexOf(word);
    else if (scale !== undefined && scale < 1000) group = (group || 1) * scale;
    else if (scale !== undefined) {
      total += (group || 1) * scale;
      group = 0;
    }
  }
  return total + group;
}

/** What follows a phrase that is complete. It tells "three silver for it" from "three silver bells". */
export const PHRASE_END =
  "(?=\\s{0,3}(?:$|[^\\s\\w-])|\\s(?:and|or|but|for|to|from|in|into|on|onto|at|as|with|against|across|over|each|apiece|a|an|the|" +
  "is|are|was|were|will|plus|minus|left|remain|remains|remaining|now|richer|poorer|lighter|if|that|which|versus|vs)\\b)";
