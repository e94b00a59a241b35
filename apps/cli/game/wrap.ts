const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/u;
const graphemes = new Intl.Segmenter();

const letters = (text: string): string[] => Array.from(graphemes.segment(text), ({ segment }) => segment);
const widthOf = (text: string): number =>
  /^[ -~]*$/.test(text) ? text.length : letters(text).reduce((sum, letter) => sum + (WIDE.test(letter) ? 2 : 1), 0);

/** Breaks text at spaces to fit `columns`, and inside a word only if it is longer than a line. Indents carry on. */
export function wrap(text: string, columns: number): string[] {
  return text.split("\n").flatMap((paragraph) => {
    const indent = /^ */.exec(paragraph)?.[0].slice(0, 8) ?? "";
    const lines: string[] = [];
    let line = "";
    for (const word of paragraph.replaceAll("\t", " ").match(/ *[^ ]+/g) ?? []) {
      for (const piece of widthOf(indent + word) > columns ? letters(word) : [word]) {
        if (line.trim() !== "" && widthOf(line + piece) > columns) {
          lines.push(line.trimEnd());
          line = indent + piece.trimStart();
        } else line += piece;
      }
    }
    return [...lines, line];
  });
}
