/** An out-of-character answer, made only of quotations from the record. */
import { canonical, field, type Json } from "../../campaign/json.ts";
import type { Row } from "../../campaign/rows.ts";
import { wordsOf, writtenIn } from "../../campaign/words.ts";
import { STAGE_DIRECTIONS } from "../oracle/stage.ts";
import type { Passage } from "./passages.ts";
import { clip, PASSAGE_CHARS } from "./split.ts";

const MOST_STATEMENTS = 6;

export const NOTHING = "The record has nothing on that.";

/** A piece of the present state as a sentence, with the words by which a question may ask for it. */
export type Statement = Passage & { words: string[] };

const shown = (value: Json): string => (typeof value === "string" ? value : canonical(value));

/** The sentence, and other words for what it is about. */
function describe(row: Row, nameOf: (id: string) => string): [text: string, about: string] | undefined {
  switch (row.kind) {
    case "balance": {
      const sums = row.body.units.map(({ amount, unit }) => `${amount} ${unit}`).join(", ");
      const debt = row.body.units.some(({ amount }) => amount.startsWith("-")) ? "owe debt" : "";
      return [`The account ${row.id} stands at ${sums || "nothing"}.`, `${row.id} ${sums} balance money ${debt}`];
    }
    case "project": {
      const { title, status, owner_id, state, model_type, blockers } = row.body;
      const debt = model_type === "CONTRACT_OBLIGATION" ? "owe debt promise" : "";
      return [
        `${title} (${nameOf(owner_id)}) is ${status.toLowerCase()}: ${shown(state)}`,
        `${title} ${nameOf(owner_id)} ${writtenIn({ state, blockers }).join(" ")} project ${debt}`,
      ];
    }
    case "value": {
      const { record, section, name, value, bounds, provenance } = row.body;
      if (section === "knowledge" || (section === "attribute" && STAGE_DIRECTIONS.includes(name))) return undefined;
      const unset = bounds ? `between ${shown(bounds.min)} and ${shown(bounds.max)}` : provenance;
      const text = `${nameOf(record)}, ${name}: ${value === undefined ? unset : shown(value)}`;
      return [text, `${text} ${record} ${section === "item" ? "item inventory carry" : section}`];
    }
    case "fact":
      return [row.body.text, `${row.body.text} ${row.body.about.map(nameOf).join(" ")}`];
    case "secret": {
      const text = shown(field(row.body.payload, "text") ?? row.body.payload);
      return [text, `${row.id} ${text}`];
    }
    case "status":
      return row.body.location ? [`The scene is ${row.body.location}.`, `${row.body.location} location`] : undefined;
    default:
      return undefined;
  }
}

/** `rows` must be only those that the asker may see, since names are taken from them too. */
export function statementsOf(rows: Row[]): Statement[] {
  const names = new Map(rows.flatMap((row) => (row.kind === "record" ? [[row.id, row.body.name]] : [])));
  return rows.flatMap((row) => {
    const [text, about] = describe(row, (id) => names.get(id) ?? id) ?? [];
    if (text === undefined || about === undefined) return [];
    return [{ source: row.id, text: clip(text, PASSAGE_CHARS), sealed: row.sealed, words: wordsOf(about) }];
  });
}

/** Ranks as the search does, by shared votes, and leaves out what is far behind the best. */
export function bestStatements(statements: Statement[], asked: string[], stems: Map<string, string>): Passage[] {
  const stemmed = (words: string[]) => new Set(words.flatMap((word) => stems.get(word) ?? []));
  const wanted = stemmed(asked);
  const matches = statements.map(({ words, ...passage }) => ({
    passage,
    shared: [...stemmed(words)].filter((stem) => wanted.has(stem)),
  }));
  const holders = new Map<string, number>();
  for (const stem of matches.flatMap(({ shared }) => shared)) holders.set(stem, (holders.get(stem) ?? 0) + 1);
  const ranked = matches
    .map(({ passage, shared }) => ({
      passage,
      score: shared.reduce((sum, stem) => sum + 1 / (1 + (holders.get(stem) ?? 0)), 0),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  const enough = (ranked[0]?.score ?? 0) / 2;
  return ranked.flatMap(({ passage, score }) => (score >= enough ? [passage] : [])).slice(0, MOST_STATEMENTS);
}

function quoted(title: string, passages: Passage[]): string[] {
  const lines = passages.map(
    ({ source, text, sealed }) => `- ${clip(text, PASSAGE_CHARS)} [${source}${sealed ? ", sealed" : ""}]`,
  );
  return lines.length > 0 ? [[title, ...lines].join("\n")] : [];
}

export function answerFrom(state: Passage[], found: Passage[]): { answer: string; sources: Passage[] } {
  // A fact or a revealed secret is both state and a passage.
  const record = found.filter(({ text }) => !state.some((said) => said.text === text));
  const parts = [...quoted("As things stand:", state), ...quoted("From the record:", record)];
  return { answer: parts.join("\n\n") || NOTHING, sources: [...state, ...record] };
}
