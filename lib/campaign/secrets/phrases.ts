/** Which words would give a sealed row away. */
import type { Row, RowOf } from "../rows.ts";
import { PhraseFinder, phraseOf, textsIn, wordsOf } from "../words.ts";

const RUN = 6;

export interface Telltale {
  phrase: string;
  row: Row;
  how: "one of its terms" | "a whole value" | "a run of six words";
  /** The transaction that first sealed these words. */
  since: number;
}

/** The row's own words. Its time, units and provenance are the campaign's ordinary vocabulary. */
export function secretTexts(row: Pick<Row, "id"> & BodyOfKind): string[] {
  const { id, kind, body } = row;
  switch (kind) {
    case "secret":
      return textsIn([id, body.scope, body.payload], false);
    case "ledger":
      return [id, body.account, body.memo];
    case "project":
      return textsIn([id, body.title, body.state, body.prerequisites, body.blockers, body.legacy_progress], false);
    case "timeline":
      return [id, body.summary];
    case "recap":
    case "fact":
      return [id, body.text];
    case "record":
      return [id, body.name];
    case "value":
      return body.section === "knowledge" ? [] : textsIn([body.name, body.value ?? null], false);
    default:
      return [];
  }
}

type BodyOfKind<R = Row> = R extends Row ? Pick<R, "kind" | "body"> : never;

const looksLikeCode = (phrase: string): boolean => phrase.length >= 8 && /\d/.test(phrase);

/** "Ash" or "the docks" would turn up in any story. "The Drowned Abbot" or "K7-4412-B" would not. */
function isDistinctive(words: string[]): boolean {
  const phrase = words.join("");
  return (
    phrase.length >= (words.length > 1 ? 12 : 16) || (looksLikeCode(phrase) && /^[^\d]*\d+\D+\d|\d{4}/.test(phrase))
  );
}

/** A name, or a secret that is a single word, is the whole of what is hidden, however short. */
function namesOf(row: Row): string[] {
  if (row.kind === "record") return [row.body.name];
  if (row.kind === "value") return textsIn(row.body.value, false).filter((text) => /^\p{Lu}\S{5,}$/u.test(text));
  const texts = row.kind === "secret" ? textsIn(row.body.payload, false) : [];
  return texts.length === 1 ? texts.filter((text) => phraseOf(text).length >= 6) : [];
}

export function telltalesOf(row: Row): Telltale[] {
  if (!row.sealed) return [];
  const { seq = 0, terms = [], older = [] } = row.seal ?? {};
  const ages = new Map(older);
  const telltales: Telltale[] = [];
  const add = (text: string, phrase: string, how: Telltale["how"]) =>
    telltales.push({ phrase, row, how, since: ages.get(text) ?? seq });
  for (const term of terms) add(term, phraseOf(term), "one of its terms");
  for (const name of namesOf(row)) add(name, phraseOf(name), "a whole value");
  for (const text of secretTexts(row)) {
    const words = wordsOf(text.replace(/['’]/g, ""));
    if (words.length < RUN && isDistinctive(words)) add(text, words.join(""), "a whole value");
    for (let at = 0; at + RUN <= words.length; at++)
      add(text, words.slice(at, at + RUN).join(""), "a run of six words");
    // A password or a code in the middle of a sentence is a value of its own.
    for (const token of text.split(/\s+/)) {
      const phrase = token.length >= 12 && token !== text ? phraseOf(token) : "";
      if (looksLikeCode(phrase) && /\D/.test(phrase)) add(text, phrase, "a whole value");
    }
  }
  return telltales;
}

/** A state's sealed rows, ready for the questions that every turn asks of them. */
export class SecretIndex {
  readonly #finder = new PhraseFinder<Telltale>();
  readonly #telltales = new Map<Row, Telltale[]>();
  readonly #entries = new Set<RowOf<"ledger">>();

  constructor(rows: Iterable<Row>) {
    for (const row of rows) this.add(row);
  }

  get isEmpty(): boolean {
    return this.#finder.isEmpty;
  }

  get ledgerEntries(): Iterable<RowOf<"ledger">> {
    return this.#entries;
  }

  add(row: Row): void {
    if (!row.sealed) return;
    if (row.kind === "ledger") this.#entries.add(row);
    const telltales = telltalesOf(row);
    this.#telltales.set(row, telltales);
    for (const telltale of telltales) this.#finder.add(telltale.phrase, telltale);
  }

  remove(row: Row): void {
    if (row.kind === "ledger") this.#entries.delete(row);
    for (const telltale of this.#telltales.get(row) ?? []) this.#finder.remove(telltale.phrase, telltale);
    this.#telltales.delete(row);
  }

  find(text: string): Telltale[] {
    return this.#finder.find(text);
  }
}
