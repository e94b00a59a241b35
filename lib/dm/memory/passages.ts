/** What there is to remember of a turn, a row or a book. */
import { BOOKS } from "../../campaign/files.ts";
import { canonical, parseJson, toNumber } from "../../campaign/json.ts";
import { type Receipt, RestoredShape } from "../../campaign/receipt.ts";
import { KindShape, type Ref, type Row } from "../../campaign/rows.ts";
import { type Entry, GENESIS, type Transaction } from "../../campaign/transaction.ts";
import { wordsOf } from "../../campaign/words.ts";
import { piecesOf, splitBook } from "./split.ts";

export type Passage = { source: string; text: string; sealed: boolean };

/** A passage, with the words by which it is found. */
export type Findable = Passage & { words: string };

const WORD_CHARS = 64;
const MOST_WORDS = 20_000;
/** What is left of "I'll" and "we've", which Postgres does not count among its stop words. */
const ENDINGS = new Set(["ll", "ve", "re", "d", "m"]);

/** Only letters, digits and spaces, so that nothing in people's text means anything to Postgres's parser. */
export const searchWords = (text: string): string =>
  [...new Set(wordsOf(text))]
    .filter((word) => word.length <= WORD_CHARS && !ENDINGS.has(word))
    .slice(0, MOST_WORDS)
    .join(" ");

const passagesOf = (source: string, whole: string, sealed: boolean): Findable[] =>
  [...piecesOf(whole)].map((text) => ({ source, text, sealed, words: searchWords(text) }));

export function turnPassages(entry: Entry, receipt: Receipt | undefined, sealed: boolean): Findable[] {
  // An undo's own words tend to repeat what it took back.
  if (receipt?.undone) return [];
  const isErrand = entry.turn_id === GENESIS || /^\/\w+$/.test(entry.declaration);
  const said = [isErrand ? "" : entry.declaration, receipt?.narration].filter(Boolean).join("\n\n");
  return passagesOf(`turn:${entry.turn_id}`, said, sealed);
}

/** Empty for a kind of row that tells no story. */
export function toldBy(row: Row): string {
  if (row.kind === "recap" || row.kind === "fact") return row.body.text;
  if (row.kind === "timeline") return row.body.summary;
  if (row.kind !== "ledger") return "";
  const { account, amount, unit, memo } = row.body;
  return `${account}: ${canonical(toNumber(amount))} ${unit}. ${memo}`;
}

export const rowPassages = (row: Row): Findable[] => passagesOf(row.id, toldBy(row), row.sealed);

export function* bookPassages(path: string, content: string, sealed: boolean): Generator<Findable> {
  const name = path.slice(BOOKS.length);
  for (const { heading, text } of splitBook(name, content))
    yield { source: `book:${name}#${heading}`, text, sealed, words: searchWords(`${heading} ${text}`) };
}

const Touched = RestoredShape.pick({ kind: true, id: true }).array();

/** The rows that a transaction changed, removed or revealed. */
export function touchedBy({ reversal }: Transaction, receipt: Receipt | undefined): Ref[] {
  const revealed = (receipt?.opened ?? []).flatMap(({ kind, id }) => {
    const known = KindShape.safeParse(kind).data;
    return known ? [{ kind: known, id }] : [];
  });
  return [...Touched.parse(parseJson(reversal ?? "[]")), ...revealed];
}
