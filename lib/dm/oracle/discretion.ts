/** What the oracle may say. A line can hold a secret's words by chance, and that must not cost the player a turn. */
import type { Json } from "../../campaign/json.ts";
import type { Row } from "../../campaign/rows.ts";
import { rowTexts } from "../../campaign/rules/leak.ts";
import { type Telltale, telltalesOf } from "../../campaign/secrets/phrases.ts";
import type { State } from "../../campaign/state.ts";
import { writtenIn } from "../../campaign/words.ts";

export class Discretion {
  readonly #released = new Set<string>();
  #heard: Set<Telltale> | undefined;

  constructor(private readonly state: State) {}

  allows(content: Json): boolean {
    return this.#matches(writtenIn(content)).every((match) => this.#isOut(match));
  }

  /** Frees a secret's words for this turn. False if its reveal would be refused, for holding another's terms. */
  release(secret: Row): boolean {
    const own = new Set(telltalesOf(secret).map(({ phrase }) => phrase));
    const matches = this.#matches(rowTexts(secret));
    const isOthers = (match: Telltale) => match.how === "one of its terms" && !own.has(match.phrase);
    if (matches.some((match) => isOthers(match) && !this.#isOut(match))) return false;
    for (const phrase of own) this.#released.add(phrase);
    for (const match of matches) if (!isOthers(match)) this.#released.add(match.phrase);
    return true;
  }

  #matches(texts: string[]): Telltale[] {
    return texts.flatMap((text) => this.state.secrets.find(text));
  }

  #isOut(match: Telltale): boolean {
    if (this.#released.has(match.phrase)) return true;
    this.#heard ??= this.#overheard();
    return this.#heard.has(match);
  }

  /** The rules read the log for words that are public already. The visible rows prove as much for most of them. */
  #overheard(): Set<Telltale> {
    const heard = new Set<Telltale>();
    for (const kind of ["record", "value", "project", "status", "secret"] as const) {
      for (const row of this.state.all(kind)) {
        if (row.sealed) continue;
        const texts = row.kind === "value" ? writtenIn({ name: row.body.name, value: row.body.value }) : rowTexts(row);
        for (const match of this.#matches(texts))
          if (row.kind === "secret" || (row.seq ?? -1) <= match.since) heard.add(match);
      }
    }
    return heard;
  }
}
