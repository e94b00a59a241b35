/** Offsets that include the marks. An open quotation runs to the end of the text. */
export type Quotation = { start: number; end: number; open: boolean };

const CLOSERS: Record<string, string> = { '"': '"”', "“": '”"', "„": "“”", "«": "»", "「": "」", "'": "'’", "‘": "’'" };
const WORD = /[\p{L}\p{N}]/u;

function opens(text: string, at: number): boolean {
  const mark = text.charAt(at);
  if (CLOSERS[mark] === undefined) return false;
  if (mark !== '"' && mark !== "'" && mark !== "‘") return true;
  // After a letter or digit it is an apostrophe or an inch mark.
  if (WORD.test(text.charAt(at - 1))) return false;
  return mark === '"' || /^(?!T(?:is|was)\b)\p{Lu}/u.test(text.slice(at + 1, at + 7));
}

function closes(text: string, at: number, opener: string): boolean {
  if (!CLOSERS[opener]?.includes(text.charAt(at))) return false;
  if (opener !== "'" && opener !== "‘") return true;
  return !WORD.test(text.charAt(at + 1)) && !WORD.test(text.charAt(at - 1)) && text.charAt(at - 1) !== " ";
}

/** The outermost quotations, in order. */
export function quotations(text: string): Quotation[] {
  const found: Quotation[] = [];
  let start = -1;
  for (let at = 0; at < text.length; at++) {
    if (start < 0) {
      if (opens(text, at)) start = at;
    } else if (text.startsWith("\n\n", at) && /\S/.test(text.charAt(at + 2))) {
      // A long speech repeats its mark at each paragraph. Without one, the writer forgot to close it.
      if (text.charAt(at + 2) === text.charAt(start)) at += 2;
      else {
        found.push({ start, end: at, open: false });
        start = -1;
      }
    } else if (closes(text, at, text.charAt(start))) {
      found.push({ start, end: at + 1, open: false });
      start = -1;
    }
  }
  if (start >= 0) found.push({ start, end: text.length, open: true });
  return found;
}

/** Stands for each character of a quotation in `masked` text. */
export const QUOTED = "\uE000";

/** The text with its quotations blanked out and every offset kept, which leaves the narrator's own words. */
export function masked(text: string, quotes: Quotation[]): string {
  let result = "";
  for (const { start, end } of quotes) result += text.slice(result.length, start) + QUOTED.repeat(end - start);
  return result + text.slice(result.length);
}
