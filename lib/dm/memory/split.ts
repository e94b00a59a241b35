/** Cutting text into pieces small enough to quote. */
import { isObject, type Json, JsonError, parseJson } from "../../campaign/json.ts";
import { textsIn } from "../../campaign/words.ts";

export const PASSAGE_CHARS = 600;
const HEADING_CHARS = 120;

export interface Section {
  heading: string;
  text: string;
}

/** Best first: a paragraph's end, a line's, a sentence's, a word's. */
const BREAKS = [/^.*\n\s*\n/s, /^.*\n/s, /^.*(?:[.!?]["'”’)]?\s|[。！？])/s, /^.*\s/s];

/** The longest start of `text` that fits and ends well, and never inside a character. */
function startOf(text: string, most: number): string {
  if (text.length <= most) return text;
  const room = text.slice(0, most).replace(/[\ud800-\udbff]$/, "");
  for (const pattern of BREAKS) {
    const start = pattern.exec(room)?.[0];
    if (start && start.length > most / 3) return start;
  }
  return room;
}

export function* piecesOf(text: string): Generator<string> {
  for (let at = 0; at < text.length; ) {
    const piece = startOf(text.slice(at, at + PASSAGE_CHARS + 1), PASSAGE_CHARS);
    at += piece.length;
    if (piece.trim()) yield piece.trim();
  }
}

/** On one line, and cut short if need be. */
export function clip(text: string, most: number): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length <= most ? line : `${startOf(line, most - 1).trimEnd()}…`;
}

function* markdownSections(text: string): Generator<Section> {
  let [heading, start] = ["", 0];
  let fence: string | undefined;
  for (const found of text.matchAll(/^ {0,3}(?:(```|~~~)|#{1,6}[ \t](.*)|([^\s#].*)\n(?:={3,}|-{3,})[ \t]*$)/gm)) {
    const [whole, mark, hashed, underlined] = found;
    if (mark && (fence ?? mark) === mark) fence = fence ? undefined : mark;
    if (mark || fence) continue;
    yield { heading, text: text.slice(start, found.index) };
    const title = hashed ?? underlined ?? "";
    heading = clip(title, HEADING_CHARS).replace(/ #+$/, "");
    // What is too long for a heading is still text to be found.
    start = found.index + (title.length > HEADING_CHARS ? 0 : whole.length);
  }
  yield { heading, text: text.slice(start) };
}

function* jsonLines(value: Json | undefined, path: string): Generator<string> {
  const label = path && `${path}: `;
  if (Array.isArray(value)) for (const item of value) yield* jsonLines(item, path);
  else if (isObject(value)) {
    for (const key in value) yield* jsonLines(value[key], path ? `${path.slice(-HEADING_CHARS)}.${key}` : key);
    yield "";
  } else yield label + (textsIn(value)[0] ?? String(value));
}

/** Each top-level key, or each item of a top-level list, is a section. */
function* jsonSections(value: Json): Generator<Section> {
  const parts = Array.isArray(value) || isObject(value) ? Object.entries(value) : [["", value] as const];
  for (const [key, part] of parts)
    yield { heading: clip(key, HEADING_CHARS), text: [...jsonLines(part, "")].join("\n") };
}

function sectionsOf(name: string, text: string): Iterable<Section> {
  if (!/\.json$/i.test(name)) return markdownSections(text);
  try {
    return jsonSections(parseJson(text));
  } catch (error) {
    if (error instanceof JsonError) return [{ heading: "", text }];
    throw error;
  }
}

/** Control characters and bytes that are not UTF-8 are rare in text, even in another encoding. */
function isBinary(text: string): boolean {
  const sample = text.slice(0, 8192);
  const odd = sample.match(/[^\P{Cc}\t\n\r\f]|\ufffd/gu)?.length ?? 0;
  return sample.startsWith("%PDF-") || sample.includes("\0") || odd > 2 + sample.length / 10;
}

export function* splitBook(name: string, content: string): Generator<Section> {
  if (isBinary(content)) return;
  for (const { heading, text } of sectionsOf(name, content.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n")))
    for (const piece of piecesOf(text.trim() ? text : heading)) yield { heading, text: piece };
}
