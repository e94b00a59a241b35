/** What a narration may rest on. */
export type Scene = {
  /** The players' characters, with the attributes and item counts that their records hold after the turn. */
  characters: { name: string; numbers: Record<string, number> }[];
  declarations: string[];
  /** The ruling's own words, which may name a price that nobody has paid. */
  accounts?: string[];
  /** Each of `faces` is a die's sides, then what it showed. */
  rolls: { total: number; faces: [number, number][]; difficulty?: number }[];
  /** Every amount that the ruling and the visible state hold. */
  numbers: number[];
};

const TITLES = /^(?:the|old|young|little|sir|dame|lady|lord|captain|brother|sister|father|mother|doctor|dr\.?)$/i;

export const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** What prose calls a character: the whole name, or the first word of it that is no title. */
export function aliases(name: string): string[] {
  const given = name.split(/\s+/).find((word) => !TITLES.test(word));
  return [name.trim(), given ?? ""].filter((alias) => alias !== "");
}

/** A pattern for any player character. It needs the `u` flag, and no `i`: "Will" is a name and "will" is not. */
export function playerPattern(scene: Scene): string {
  const names = scene.characters.flatMap(({ name }) => aliases(name)).map(literal);
  return `(?<![\\p{L}\\p{N}])(?:${[...names, "[Yy]ou"].join("|")})(?![\\p{L}\\p{N}])`;
}

/** Lower-case words with single spaces, for comparing what was said. */
export const plain = (text: string) =>
  (
    text
      .toLowerCase()
      .replace(/['’]/g, "")
      .match(/[\p{L}\p{N}]+/gu) ?? []
  ).join(" ");

/** Words of the narration, short enough to quote in a fault. */
export function cite(words: string): string {
  const line = words.trim().replace(/\s+/g, " ");
  return `«${line.length > 160 ? `${line.slice(0, 160).toWellFormed()}…` : line}»`;
}
