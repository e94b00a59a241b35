import { quote } from "../refusal.ts";
import { MAX_SIDES, type Modifier, refuse } from "./notation-tree.ts";

const MODIFIER = /^(?:([kpd])([hl])(\d*)|(rr|ro|e)([<>]?)(\d+)|(mi|ma)(\d+)|!(?![!p<>=\d]))/;

/** Spellings whose meaning depends on the roller, or that only some rollers have. */
const HINTS: [RegExp, string][] = [
  [/^k/, "To keep the highest or lowest dice type kh3 or kl3. In Avrae, k3 keeps the dice that show 3."],
  [/^[pd]/, "To drop the lowest or highest dice type pl1 or ph1."],
  [/^r/, "Type rr1 or rr<3 to reroll until the die shows something else, and ro1 or ro<3 to reroll once."],
  [/^[e!]/, "Type ! to explode on the highest face, or name the faces, as in e6 or e>4."],
  [/^m/, "Type mi2 for a minimum on each die, or ma5 for a maximum."],
];
const GENERAL_HINT = "The modifiers are kh, kl, ph, pl, rr, ro, e, !, mi and ma. Put a space before a label.";

function numberIn(digits: string): number {
  const value = Number(digits);
  if (value > MAX_SIDES) refuse(`${quote(digits)} is too large for a modifier. Type a number up to 1,000,000.`);
  return value;
}

function toModifier(found: RegExpExecArray, highest: number): Modifier {
  const [text, pick, end, count, repeat, compare, face = "", clamp, limit = ""] = found;
  if (pick) {
    const kept = numberIn(count || "1");
    if (kept === 0) refuse(`${quote(text)} picks no dice. Type a count of 1 or more, as in kh1.`);
    return { kind: pick === "k" ? "keep" : "drop", end: end === "h" ? "h" : "l", count: kept };
  }
  if (clamp) return { kind: clamp === "mi" ? "minimum" : "maximum", value: numberIn(limit) };
  if (!repeat) return { kind: "explode", on: { compare: "=", value: highest } };
  return {
    kind: repeat === "e" ? "explode" : repeat === "rr" ? "reroll" : "reroll once",
    on: { compare: compare === "<" || compare === ">" ? compare : "=", value: numberIn(face) },
  };
}

/** Reads all of the lower-case text that is attached to a die, such as "ro1kh3". */
export function readModifiers(text: string, highest: number): Modifier[] {
  const modifiers: Modifier[] = [];
  for (let rest = text; rest !== ""; ) {
    const found = MODIFIER.exec(rest);
    if (!found) {
      const hint = HINTS.find(([start]) => start.test(rest))?.[1] ?? GENERAL_HINT;
      refuse(`${quote(rest)} is not a dice modifier here. ${hint}`);
    }
    const modifier = toModifier(found, highest);
    // Avrae merges a repeated modifier into one selection, where other rollers apply it twice.
    if (modifiers.some(({ kind }) => kind === modifier.kind)) {
      refuse(`${quote(text)} has "${modifier.kind}" twice. Type each modifier once, as in ro<3 for ro1ro2.`);
    }
    modifiers.push(modifier);
    rest = rest.slice(found[0].length);
  }
  return modifiers;
}
