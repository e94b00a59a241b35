import { masked, QUOTED, quotations } from "./quotations.ts";

const ABBREVIATION = /(?:^|[^\p{L}])(?:Mr|Mrs|Ms|Dr|St|Mt|Capt|Sgt|Lt|Prof|vs|e\.g|i\.e|[A-HJ-Z])$/u;
const STOP = /[.!?…]+[)\]*_]*|[。！？]+|\n/g;

/** Where each finished sentence ends. A quotation stays with the sentence after it, which may be its attribution. */
export function sentenceEnds(text: string): number[] {
  const own = masked(text, quotations(text));
  const ends: number[] = [];
  for (const { 0: stop, index } of own.matchAll(STOP)) {
    const end = index + stop.length;
    if (stop === "\n") {
      const spoken = own.charAt(index - 1) === QUOTED;
      // `"Done,"` and `You say:` still wait for their other half.
      const waits = /[,:\s]/.test(text.charAt(index - (spoken ? 2 : 1)));
      if (index > (ends.at(-1) ?? 0) && !waits) ends.push(index);
    } else if (/[。！？]/.test(stop)) ends.push(end);
    else if (/\s/.test(own.charAt(end))) {
      if (stop === "." && ABBREVIATION.test(own.slice(Math.max(0, index - 6), index))) continue;
      // An ellipsis ends a sentence only if a new one follows.
      if (/…|\.\./.test(stop) && !/^(?:\n|\s+[^\s\p{Ll}])/u.test(text.slice(end, end + 8))) continue;
      ends.push(end);
    }
  }
  return ends;
}

/**
 * The length of the longest prefix of still-growing text that is made of finished sentences. A full stop counts once
 * white space follows it, since "3." may become "3.5", so the caller takes the remainder when the text is complete.
 */
export function wholeSentences(text: string): number {
  return sentenceEnds(text).at(-1) ?? 0;
}
