/** Another engine's log may hold a secret in the clear, and a hashed entry cannot be edited. */
import { field } from "../json.ts";
import { type Ref, type Row, refKey } from "../rows.ts";
import { entryTexts, rowTexts } from "../rules/leak.ts";
import type { Transaction } from "../transaction.ts";
import { PhraseFinder, textsIn } from "../words.ts";
import { idsCitedIn } from "./find.ts";
import { SecretIndex, type Telltale } from "./phrases.ts";

export interface Exposure {
  /** For each transaction that holds a secret, the sealed rows that it gives away. */
  holds: Map<number, Ref[]>;
  /** Visible rows that repeat a secret. The package marks them visible, so the table can read them. */
  repeats: Row[];
}

/** Earlier than any row of an import, so that not even those make a phrase public. */
const NEVER_PUBLIC = -2;

/** It also marks, in `rows`, the phrases that were let slip, so that slipping out does not end their protection. */
export function findExposure(log: Iterable<Transaction>, rows: Row[]): Exposure {
  const exposure: Exposure = { holds: new Map(), repeats: [] };
  const secrets = new SecretIndex(rows);
  const byId = new Map(rows.filter((row) => row.sealed && row.kind !== "file").map((row) => [row.id, row]));
  if (byId.size === 0) return exposure;

  const suspects: { seq: number; named: Row[]; found: Telltale[] }[] = [];
  const suspectTexts = new Set<string>();
  for (const { seq, entry } of log) {
    const updates = field(entry.domain_delta, "project_updates");
    const projects = Array.isArray(updates)
      ? textsIn(updates.map((update) => field(update, "progress_id") ?? null))
      : [];
    // An id as short as "12" would turn up by chance.
    const cited = idsCitedIn([entry.domain_delta, entry.source_references]).filter((id) => id.length >= 4);
    const named = [...projects, ...cited].flatMap((id) => byId.get(id) ?? []);
    const found = entryTexts(entry).flatMap((text) => {
      const telltales = secrets.find(text);
      if (telltales.length > 0) suspectTexts.add(text);
      return telltales;
    });
    if (named.length > 0 || found.length > 0) suspects.push({ seq, named, found });
  }

  // Words are public if a visible row has them, unless the row is only a copy of the very text under suspicion.
  const finder = new PhraseFinder<string>();
  for (const { found } of suspects) for (const { phrase } of found) finder.add(phrase, phrase);
  const heard = new Set<string>();
  const copies: { row: Row; phrases: string[] }[] = [];
  for (const row of finder.isEmpty ? [] : rows) {
    for (const text of row.sealed ? [] : rowTexts(row)) {
      const phrases = finder.find(text);
      if (suspectTexts.has(text)) copies.push({ row, phrases });
      else for (const phrase of phrases) heard.add(phrase);
    }
  }
  for (const { seq, named, found } of suspects) {
    const slipped = found.filter(({ phrase }) => !heard.has(phrase));
    for (const { row, phrase } of slipped)
      if (row.seal) row.seal.older = [...new Map(row.seal.older).set(phrase, NEVER_PUBLIC)];
    const given = [...named, ...slipped.map(({ row }) => row)];
    const refs = new Map(given.map(({ kind, id }) => [refKey({ kind, id }), { kind, id }]));
    if (refs.size > 0) exposure.holds.set(seq, [...refs.values()]);
  }
  exposure.repeats = [
    ...new Set(copies.filter(({ phrases }) => phrases.some((phrase) => !heard.has(phrase))).map(({ row }) => row)),
  ];
  return exposure;
}
