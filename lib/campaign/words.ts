/** Comparing text as people hear it: without case, accents, spacing or punctuation. */
import { canonical, isObject, type Json } from "./json.ts";

// Chinese and Japanese put no spaces between words, so each of their characters counts as one.
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}";
const WORD = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}])+`, "gu");

export function wordsOf(text: string): string[] {
  if (/^[ -~\n]*$/.test(text)) return text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  // By way of upper case, so that ß and ss, and both of Greek's small sigmas, come out alike.
  const plain = text.normalize("NFKD").toUpperCase().toLowerCase().replaceAll("ς", "σ");
  return plain.replace(/[\p{M}\p{Cf}]/gu, "").match(WORD) ?? [];
}

/** A phrase is its words run together, so that no way of spacing them makes it another. */
export const phraseOf = (text: string): string => wordsOf(text).join("");

const PREFIX = 4;

/** Finds which of many phrases a text holds, as whole words, in a time that depends on the text alone. */
export class PhraseFinder<T> {
  readonly #owners = new Map<string, Set<T>>();
  readonly #lengthsByPrefix = new Map<string, Set<number>>();
  readonly #prefixSizes = new Set<number>();

  get isEmpty(): boolean {
    return this.#owners.size === 0;
  }

  add(phrase: string, owner: T): void {
    if (phrase === "") return;
    const prefix = phrase.slice(0, PREFIX);
    this.#prefixSizes.add(prefix.length);
    this.#lengthsByPrefix.set(prefix, (this.#lengthsByPrefix.get(prefix) ?? new Set()).add(phrase.length));
    this.#owners.set(phrase, (this.#owners.get(phrase) ?? new Set()).add(owner));
  }

  remove(phrase: string, owner: T): void {
    const owners = this.#owners.get(phrase);
    if (owners?.delete(owner) && owners.size === 0) this.#owners.delete(phrase);
  }

  find(text: string): T[] {
    if (this.isEmpty) return [];
    const words = wordsOf(text);
    const run = words.join("");
    const isEdge = new Uint8Array(run.length + 1);
    let at = 0;
    for (const word of words) {
      at += word.length;
      isEdge[at] = 1;
    }
    const found: T[] = [];
    at = 0;
    for (const word of words) {
      for (const size of this.#prefixSizes) {
        for (const length of this.#lengthsByPrefix.get(run.slice(at, at + size)) ?? []) {
          if (isEdge[at + length])
            for (const owner of this.#owners.get(run.slice(at, at + length)) ?? []) found.push(owner);
        }
      }
      at += word.length;
    }
    return found;
  }
}

export function holdsPhrase(text: string, quoted: string): boolean {
  const finder = new PhraseFinder<true>();
  finder.add(phraseOf(quoted), true);
  return finder.find(text).length > 0;
}

/** Every key, string and number in a piece of free-form JSON. */
export function textsIn(value: Json | undefined, keys = true, texts: string[] = []): string[] {
  if (Array.isArray(value)) {
    for (const item of value) textsIn(item, keys, texts);
  } else if (isObject(value)) {
    for (const key in value) {
      if (keys) texts.push(key);
      textsIn(value[key], keys, texts);
    }
  } else if (value !== undefined && value !== null && typeof value !== "boolean") {
    texts.push(typeof value === "string" ? value : canonical(value));
  }
  return texts;
}

const FREE_FORM = new Set([
  ...["campaign_time", "condition", "resources", "notes", "source_references", "created_at_campaign_time"],
  ...["state", "prerequisites", "blockers", "dependencies", "legacy_progress"],
  ...["payload", "value", "attributes", "inventory"],
]);
const VOCABULARY = new Set([
  "op",
  "type",
  "kind",
  "section",
  "provenance",
  "visibility",
  "model_type",
  "status",
  "sha256",
]);

/** What somebody wrote in a delta or a row, leaving out the format's own keys and fixed words. */
export function writtenIn(value: Json | undefined, texts: string[] = []): string[] {
  if (Array.isArray(value)) for (const item of value) writtenIn(item, texts);
  else if (!isObject(value)) textsIn(value, true, texts);
  else {
    for (const key in value) {
      if (FREE_FORM.has(key)) textsIn(value[key], true, texts);
      else if (!VOCABULARY.has(key)) writtenIn(value[key], texts);
    }
  }
  return texts;
}
