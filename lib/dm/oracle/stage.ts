/** The places, people and sheets that the oracle may speak of: only what the whole table can see. */
import { isNumber, type Json, toNumber } from "../../campaign/json.ts";
import { type Body, type RowOf, type Section, STATUS_ID, valueId } from "../../campaign/rows.ts";
import type { State } from "../../campaign/state.ts";
import { wordsOf } from "../../campaign/words.ts";
import { APPROACHES, type Approach } from "./intent.ts";

export type Thing = RowOf<"record">;

/** Attributes that direct the oracle. They are no secret, but to recite them would spoil a game. */
export const STAGE_DIRECTIONS = ["finds", "complications", "rumours", "mystery", "leads"];

const SMALL_WORDS = new Set(["the", "and", "of", "a", "an", "old"]);
/** From here up, an attribute is a d20 game's score, in which 10 is average. */
const LEAST_SCORE = 6;
/** On a sheet that has such scores, they run down to this. */
const WORST_SCORE = 3;
const RATED = new Set(Object.values(APPROACHES).flatMap(({ attributes }) => attributes));

export class Stage {
  readonly status: Body<"status"> | undefined;
  readonly #things: Thing[];
  #party: Thing[] | undefined;
  readonly #said: string;
  /** Where each word was last said, so that no look-up reads a long declaration again. */
  readonly #lastSaid: Map<string, number>;

  constructor(
    private readonly state: State,
    declaration: string,
  ) {
    this.status = state.get("status", STATUS_ID)?.body;
    this.#things = [...state.all("record")].filter(({ sealed }) => !sealed).sort((a, b) => a.position - b.position);
    const words = wordsOf(declaration);
    this.#said = ` ${words.join(" ")} `;
    this.#lastSaid = new Map(words.map((word, index) => [word, index]));
  }

  all(type: Thing["body"]["type"]): Thing[] {
    return this.#things.filter(({ body }) => body.type === type);
  }

  placeAt(location: Json | undefined): Thing | undefined {
    return this.all("place").find(({ id, body }) => location === id || location === body.name);
  }

  peopleAt(place: Thing | undefined): Thing[] {
    if (!place) return [];
    return this.all("npc").filter(({ id }) => [place.id, place.body.name].includes(this.text(id, "location") ?? ""));
  }

  /** The one that shares most words with the declaration. Of equals the last named wins, as in "from the inn to the quay". */
  named(things: Thing[]): Thing | undefined {
    const ranked = things.flatMap((thing) => {
      const words = [...new Set(wordsOf(`${thing.id} ${thing.body.name}`))].filter((word) => !SMALL_WORDS.has(word));
      const at = words.flatMap((word) => this.#lastSaid.get(word) ?? []);
      return at.length > 0 ? [{ thing, shared: at.length, last: Math.max(...at) }] : [];
    });
    return ranked.sort((a, b) => b.shared - a.shared || b.last - a.last)[0]?.thing;
  }

  says(phrase: string): boolean {
    const words = wordsOf(phrase);
    if (words.length === 0 || !words.every((word) => this.#lastSaid.has(word))) return false;
    return words.length === 1 || this.#said.includes(` ${words.join(" ")} `);
  }

  nameOf(id: string | null | undefined): string | undefined {
    const record = id ? this.state.get("record", id) : undefined;
    return record?.sealed ? undefined : record?.body.name;
  }

  /** By anyone in the party, so that it does not matter who picked it up. */
  isCarried(item: string): boolean {
    this.#party ??= this.all("character");
    return this.#party.some(({ id }) => {
      const count = this.#value(id, "item", item);
      return isNumber(count) && toNumber(count) > 0;
    });
  }

  attribute(record: string, name: string): Json | undefined {
    return this.#value(record, "attribute", name);
  }

  text(record: string, name: string): string | undefined {
    const value = this.attribute(record, name);
    return typeof value === "string" ? value : undefined;
  }

  number(record: string, name: string): number | undefined {
    const value = this.attribute(record, name);
    return isNumber(value) ? toNumber(value) : undefined;
  }

  /** The story has settled the truth about this record, so dice must not answer for it. */
  isMystery(record: string): boolean {
    return this.attribute(record, "mystery") === true;
  }

  /** A list of lines that a record keeps under `name`, to be drawn from. */
  table(thing: Thing | undefined, name: string): string[] {
    const value = thing && this.attribute(thing.id, name);
    return Array.isArray(value) ? value.filter((line) => typeof line === "string") : [];
  }

  /** The sheet's attribute, one more for naming something carried, and one less with no hit points left. */
  modifier(character: string, approach: Approach): number {
    const values = [...this.state.all("value")].flatMap(({ sealed, body }) =>
      !sealed && body.record === character && isNumber(body.value) ? [{ ...body, value: toNumber(body.value) }] : [],
    );
    const rated = values.filter(({ section, name }) => section === "attribute" && RATED.has(name.toLowerCase()));
    // In the approach's own order, since the state's changes whenever a value does.
    const [fitting] = APPROACHES[approach].attributes.flatMap((usual) =>
      rated.filter(({ name }) => name.toLowerCase() === usual),
    );
    const rating = fitting?.value ?? 0;
    const hasScores = rated.some(({ value }) => value >= LEAST_SCORE);
    const bonus = Math.floor(hasScores && rating >= WORST_SCORE ? (rating - 10) / 2 : rating);
    const equipped = values.some(({ section, name, value }) => section === "item" && value > 0 && this.says(name));
    const spent = (this.number(character, "hp") ?? 1) <= 0;
    return Math.min(3, Math.max(-3, bonus)) + Number(equipped) - Number(spent);
  }

  #value(record: string, section: Section, name: string): Json | undefined {
    const row = this.state.get("value", valueId(record, section, name));
    return row?.sealed ? undefined : row?.body.value;
  }
}
