/** The places, people and sheets that the oracle may speak of: only what the whole table can see. */
import { isNumber, type Json, toNumber } from "../../campaign/json.ts";
import { type Body, type RowOf, type Section, STATUS_ID, valueId } from "../../campaign/rows.ts";
import type { State } from "../../campaign/state.ts";
import { wordsOf } from "../../campaign/words.ts";
import { APPROACHES, type Approach } from "./intent.ts";

export type Thing = RowOf<"record">;

/** Attributes that direct the oracle. They are no secret, but to recite them would spoil a game. */
export const STAGE_DIRECTIONS = ["finds", "complications", "rumours", "mystery"];

const SMALL_WORDS = new Set(["the", "and", "of", "a", "an", "old"]);
/** From here up, an attribute is a d20 game's score, in which 10 is average. */
const LEAST_SCORE = 6;

export class Stage {
  readonly status: Body<"status"> | undefined;
  readonly #things: Thing[];
  readonly #said: string[];

  constructor(
    private readonly state: State,
    declaration: string,
  ) {
    this.status = state.get("status", STATUS_ID)?.body;
    this.#things = [...state.all("record")].filter(({ sealed }) => !sealed).sort((a, b) => a.position - b.position);
    this.#said = wordsOf(declaration);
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
      const at = words.map((word) => this.#said.lastIndexOf(word)).filter((index) => index >= 0);
      return at.length > 0 ? [{ thing, shared: at.length, last: Math.max(...at) }] : [];
    });
    return ranked.sort((a, b) => b.shared - a.shared || b.last - a.last)[0]?.thing;
  }

  says(words: string): boolean {
    return ` ${this.#said.join(" ")} `.includes(` ${wordsOf(words).join(" ")} `);
  }

  text(record: string, name: string): string | undefined {
    const value = this.#value(record, "attribute", name);
    return typeof value === "string" ? value : undefined;
  }

  number(record: string, name: string): number | undefined {
    const value = this.#value(record, "attribute", name);
    return isNumber(value) ? toNumber(value) : undefined;
  }

  /** The story has settled the truth about this record, so dice must not answer for it. */
  isMystery(record: string): boolean {
    return this.#value(record, "attribute", "mystery") === true;
  }

  /** A list of lines that a record keeps under `name`, to be drawn from. */
  table(thing: Thing | undefined, name: string): string[] {
    const value = thing && this.#value(thing.id, "attribute", name);
    return Array.isArray(value) ? value.filter((line) => typeof line === "string") : [];
  }

  /** The sheet's attribute, one more for naming something carried, and one less with no hit points left. */
  modifier(character: string, approach: Approach): number {
    const values = [...this.state.all("value")].flatMap(({ sealed, body }) =>
      !sealed && body.record === character && isNumber(body.value) ? [{ ...body, value: toNumber(body.value) }] : [],
    );
    const { attributes } = APPROACHES[approach];
    const rating =
      values.find(({ section, name }) => section === "attribute" && attributes.includes(name.toLowerCase()))?.value ??
      0;
    const bonus = Math.floor(rating >= LEAST_SCORE ? (rating - 10) / 2 : rating);
    const equipped = values.some(({ section, name, value }) => section === "item" && value > 0 && this.says(name));
    const spent = (this.number(character, "hp") ?? 1) <= 0;
    return Math.min(3, Math.max(-3, bonus)) + Number(equipped) - Number(spent);
  }

  #value(record: string, section: Section, name: string): Json | undefined {
    const row = this.state.get("value", valueId(record, section, name));
    return row?.sealed ? undefined : row?.body.value;
  }
}
