/** Turns text into Discord messages. All text is escaped here, so that only a block's style can format anything. */
import { printable } from "../telling/text.ts";

const MESSAGE_CHARS = 2000;

/** `ours` is the bot's own Markdown, and must hold nobody else's words unless they have been through `inline`. */
export interface Block {
  style: "prose" | "quote" | "strong" | "small" | "ours";
  text: string;
}

const styled =
  (style: Block["style"]) =>
  (text: string): Block => ({ style, text });
export const prose = styled("prose");
export const quote = styled("quote");
export const strong = styled("strong");
export const small = styled("small");
export const ours = styled("ours");

/** Markdown, mentions, timestamps, custom emoji and links all begin with one of these. */
const escaped = (text: string): string =>
  text
    .replace(/[\\*_~|`<>[\]#@]|:(?=\/\/)/g, "\\$&")
    .replace(
      /^([^\S\n]*)(?:([-+])|(\d+)\.)/gm,
      (_, indent, bullet, number) => indent + (bullet ? `\\${bullet}` : `${number}\\.`),
    );

const tidy = (text: string): string => printable(text.toWellFormed().replace(/\r\n?|[\u2028\u2029]/g, "\n")).trim();

export const oneLine = (text: string): string => tidy(text).replace(/\s+/g, " ");

export const inline = (text: string): string => escaped(oneLine(text));

const RENDER: Record<Block["style"], (text: string) => string> = {
  prose: escaped,
  quote: (text) => escaped(text).replace(/^/gm, "> "),
  strong: (text) => `**${inline(text)}**`,
  small: (text) => `-# ${inline(text)}`,
  ours: (text) => text,
};

const graphemes = new Intl.Segmenter();

const WINDOW_CHARS = 500;

/** A window at a time, since the segmenter's cost for each character grows with the length of its text. */
function charactersOf(text: string): string[] {
  const found: string[] = [];
  for (let from = 0, length = WINDOW_CHARS; ; ) {
    const some = Array.from(graphemes.segment(text.slice(from, from + length)), ({ segment }) => segment);
    if (from + length >= text.length) return found.concat(some);
    // The window's edge may have cut one character into two.
    const whole = some.slice(0, -2);
    for (const character of whole) found.push(character);
    from += whole.join("").length;
    length = whole.length > 0 ? WINDOW_CHARS : length * 2;
  }
}

/** From the best place to break to the worst. Only a letter with hundreds of accents needs the last. */
const BREAKS: ((text: string) => string[])[] = [
  (text) => text.split(/(?<=\n\n)(?!\n)/),
  (text) => text.split(/(?<=\n)/),
  (text) => text.split(/(?<=[.!?…]["'”’)]? |[。！？])/),
  (text) => text.split(/(?<= )/),
  charactersOf,
  (text) => [...text],
];

/** The text in pieces, each broken as gently as lets it fit in a message. */
function* piecesOf(text: string, render: (text: string) => string, level = 0): Generator<string> {
  const split = BREAKS[level];
  if (!split || render(text).length <= MESSAGE_CHARS) yield text;
  else for (const piece of split(text)) yield* piecesOf(piece, render, level + 1);
}

/** The largest count that fits. It strides, since a try for each piece would render a page once a character. */
function mostThat(fits: (count: number) => boolean, limit: number): number {
  let count = 0;
  for (let stride = 1; stride > 0; ) {
    if (count + stride <= limit && fits(count + stride)) [count, stride] = [count + stride, stride * 2];
    else stride >>= 1;
  }
  return count;
}

/** Lays blocks out in order, in as many messages as they need. */
export function paginate(blocks: Block[]): string[] {
  const pages: string[] = [];
  let page = "";
  let last: Block["style"] | undefined;
  for (const { style, text } of blocks.filter(({ text }) => tidy(text))) {
    const render = (some: string) => RENDER[style](some.trim());
    const gap = style === "prose" || last === "prose" || (style === "quote" && last === "quote") ? "\n\n" : "\n";
    const joined = (some: string) => (some.trim() === "" ? page : (page && page + gap) + render(some));
    const pieces = [...piecesOf(tidy(text), render)];
    for (let from = 0; from < pieces.length; ) {
      const taking = (count: number) => joined(pieces.slice(from, from + count).join(""));
      const count = mostThat((count) => taking(count).length <= MESSAGE_CHARS, pieces.length - from);
      page = taking(count);
      from += count;
      if (from === pieces.length) break;
      pages.push(page);
      page = "";
    }
    last = style;
  }
  return page ? [...pages, page] : pages;
}

/** Cut between characters, for a label or a line. */
export function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = graphemes.segment(text.slice(0, length + 1)).containing(length - 1)?.index ?? 0;
  return `${text.slice(0, end)}…`;
}
