/** Which words would give a sealed row away. */
import { isObject, type Json } from "../json.ts";
import type { Row, RowOf, Seal } from "../rows.ts";
import { PhraseFinder, phraseOf, textsIn, wordsOf } from "../words.ts";

const RUN = 6;

export interface Telltale {
  phrase: string;
  row: Row;
  how: "one of its terms" | "a whole value" | "a run of six words";
  /** The transaction that first sealed these words. */
  since: number;
}

/**
 * A row's own words, by how readily they give it away. A name does so however short it is. A label is bookkeeping or
 * the game's vocabulary, such as "healing potion", and has to be unusual. Times, units and provenance never do.
 */
interface Texts {
  names?: string[];
  content?: string[];
  labels: string[];
}

const NAMING_KEY = /(^|[^a-z])(name|word|password|passphrase|code|pin|combination)$/i;

function payloadTexts(payload: Json | undefined, texts: Required<Texts>, key = ""): Required<Texts> {
  if (Array.isArray(payload)) for (const item of payload) payloadTexts(item, texts, key);
  else if (!isObject(payload)) (NAMING_KEY.test(key) ? texts.names : texts.content).push(...textsIn(payload));
  else {
    for (const [name, item] of Object.entries(payload)) {
      if (name.includes(" ")) texts.labels.push(name);
      payloadTexts(item, texts, name);
    }
  }
  return texts;
}

function textsOf({ id, kind, body }: Row): Texts {
  switch (kind) {
    case "secret": {
      const [only, other] = isObject(body.payload) ? Object.values(body.payload) : [body.payload];
      const whole = other === undefined && !isObject(only) && !Array.isArray(only) ? textsIn(only) : [];
      return payloadTexts(body.payload, { names: whole, content: [], labels: [id, body.scope] });
    }
    case "ledger":
      return { labels: [id, body.account, body.memo] };
    case "project":
      return {
        content: [body.title],
        labels: textsIn([id, body.state, body.prerequisites, body.blockers, body.legacy_progress], false),
      };
    case "timeline":
      return { content: [body.summary], labels: [id] };
    case "recap":
    case "fact":
      return { content: [body.text], labels: [id] };
    case "record":
      return { names: [body.name], labels: [id] };
    case "value":
      return body.section === "knowledge"
        ? { labels: [] }
        : payloadTexts(body.value, { names: [], content: [], labels: [body.name] }, body.name);
    default:
      return { labels: [] };
  }
}

const looksLikeCode = (phrase: string): boolean => phrase.length >= 8 && /\d\D+\d|\d{4}|^\D{8,}\d/.test(phrase);

const isProperName = (text: string): boolean => (text.match(/(^|[\s-])\p{Lu}/gu)?.length ?? 0) >= 2;

/** "Ash" or "the docks" would turn up in any story. "Aldric Vane", "Bo is the spy" and "K7-4412-B" would not. */
function isDistinctive(text: string, words: string[], isLabel: boolean): boolean {
  const phrase = words.join("");
  if (looksLikeCode(phrase) || (phrase.length >= 8 && (words.length >= 4 || isProperName(text)))) return true;
  return !isLabel && phrase.length >= (words.length > 1 ? 12 : 16);
}

export function telltalesOf(row: Row): Telltale[] {
  if (!row.sealed) return [];
  const { seq = 0, terms = [], older = [] } = row.seal ?? {};
  const ages = new Map(older);
  const telltales: Telltale[] = [];
  const add = (phrase: string, how: Telltale["how"]) =>
    telltales.push({ phrase, row, how, since: ages.get(phrase) ?? seq });
  const { names = [], content = [], labels } = textsOf(row);
  for (const term of terms) add(phraseOf(term), "one of its terms");
  for (const phrase of names.map(phraseOf))
    if (phrase.length >= (/^\d+$/.test(phrase) ? 4 : 3) || row.kind === "record") add(phrase, "a whole value");
  const said = new Set(content);
  for (const text of new Set([...names, ...content, ...labels])) {
    const words = wordsOf(text.replace(/['’]/g, ""));
    if (words.length < RUN && isDistinctive(text, words, !said.has(text))) add(words.join(""), "a whole value");
    for (let at = 0; at + RUN <= words.length; at++) add(words.slice(at, at + RUN).join(""), "a run of six words");
    // A password or a code in the middle of a sentence is a value of its own.
    for (const token of text.split(/\s+/)) {
      const phrase = token.length >= 12 && token !== text ? phraseOf(token) : "";
      if (looksLikeCode(phrase) && /\D/.test(phrase)) add(phrase, "a whole value");
    }
  }
  return telltales;
}

/** When each of a sealed row's phrases was first sealed. */
export const agesOf = (row: Row): Seal["older"] => [
  ...new Map(telltalesOf(row).map(({ phrase, since }) => [phrase, since])),
];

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
