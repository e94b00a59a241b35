import { quote } from "../refusal.ts";
import { refuse } from "./notation-tree.ts";

/** Words alone. A digit or an operator is more likely a slip in the roll than part of its name. */
const WORDS = /^\p{L}(?:[\p{L}\p{M} '’,.:;!?&()]|(?<=\p{L})[-/](?=\p{L}))*$/u;
const ADVANTAGE_LIKE = /\b(?:adv|adv(?:an?t|n|e?nta)\w*|dis|dis+a[dv]\w*)\b/i;
const NOTATION_LIKE = /^(?:[kpd][hl]?|r[roa]?|ea?|m[ia]|df|x|plus|minus|(?:keep|drop) (?:high|low)\w*)(?:[ !]|$)/i;

/** The label in what follows a complete expression. Anything that may have been meant to change the roll is refused. */
export function readLabel(rest: string): string | undefined {
  const text = rest.trim();
  if (text === "") return undefined;
  if (text.startsWith("#")) return text.slice(1).trim() || undefined;
  if (text.startsWith("[")) {
    if (!/^\[[^[\]]*\]$/.test(text)) {
      refuse(`${quote(text)} is not one label at the end. Type the whole roll first, as in 2d6 + 1d4 [fire].`);
    }
    return text.slice(1, -1).trim() || undefined;
  }
  if (ADVANTAGE_LIKE.test(text)) {
    refuse(
      `${quote(text)} looks like advantage or disadvantage. Type adv or dis once, between the roll and its label, as in 1d20+5 adv Stealth, or put # before a label.`,
    );
  }
  if (!rest.startsWith(" ") || !WORDS.test(text) || NOTATION_LIKE.test(text)) {
    refuse(
      `${quote(text)} is neither part of the roll nor a label of plain words. Join terms with + - * /, type modifiers without spaces (4d6kh3), or put # before a label.`,
    );
  }
  return text;
}
