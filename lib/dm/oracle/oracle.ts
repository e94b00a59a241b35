/** GM-less play: dice and the campaign's own tables answer a declaration. docs/oracle.md gives the rules. */
import type { AskedRoll } from "../../campaign/delta.ts";
import type { JsonObject } from "../../campaign/json.ts";
import type { Roll } from "../../campaign/receipt.ts";
import { ENDED } from "../../campaign/rows.ts";
import type { State } from "../../campaign/state.ts";
import { timeAfter } from "../../campaign/time.ts";
import { outcomeOfRoll } from "../effects.ts";
import { clip } from "../memory/split.ts";
import { type Approach, intentOf } from "./intent.ts";
import { COMPLICATIONS, ENTANGLEMENTS, FINDS, OUTCOME_LINES, SPARKS } from "./lines.ts";
import { Plot } from "./plot.ts";
import { Stage, type Thing } from "./stage.ts";

const MINUTES = { check: 10, journey: 10, rest: 60 };
const RECAPPED_CHARS = 160;

export interface Asking {
  declaration: string;
  character: string | null;
}

const joined = (things: Thing[], type: "conjunction" | "disjunction") =>
  new Intl.ListFormat("en-GB", { type }).format(things.map(({ body }) => body.name));

export function consultOracle(
  state: State,
  asking: Asking,
  roll: (asked: AskedRoll) => Roll,
): { delta: JsonObject; narration: string } {
  return new Reading(state, asking, roll).give();
}

class Reading {
  readonly #stage: Stage;
  readonly #plot: Plot;
  readonly #paragraphs: string[] = [];
  readonly #recap: string[] = [];
  readonly #world: JsonObject[] = [];
  readonly #patch: JsonObject = {};
  #place: Thing | undefined;
  #minutes = 0;

  constructor(
    private readonly state: State,
    private readonly asking: Asking,
    private readonly roll: (asked: AskedRoll) => Roll,
  ) {
    this.#stage = new Stage(state, asking.declaration);
    this.#plot = new Plot(state);
    this.#place = this.#stage.placeAt(this.#stage.status?.location);
  }

  give() {
    if (this.#stage.status?.phase === ENDED) return { delta: {}, narration: "This story has reached its end." };
    const intent = intentOf(this.asking.declaration);
    const asks = intent.kind === "question" || intent.kind === "wonder";
    const [listener] = this.#stage.peopleAt(this.#place);
    const mysteries = this.#stage.all("npc").filter(({ id }) => this.#stage.isMystery(id));
    if (listener && (intent.kind === "wonder" || (asks && this.#stage.says("you")))) this.#act(false, "charm");
    else if (asks && this.#stage.named(mysteries)) this.#tell("That is not left to chance. Go and find out.");
    else if (intent.kind === "question") this.#answer(intent.yesFrom);
    else if (intent.kind === "act") this.#act(intent.going, intent.approach);
    else if (intent.kind === "wonder") this.#wonder();
    else if (intent.kind === "rest") this.#rest();
    else this.#survey();
    for (const omen of this.#plot.omens()) this.#disclose(omen);

    const time = timeAfter(this.#stage.status?.campaign_time ?? null, this.#minutes);
    const patch = { ...this.#patch, ...(time && { campaign_time: time }), ...(this.#plot.ended && { phase: ENDED }) };
    const parts = {
      status_patch: patch,
      world: [...this.#world, ...this.#plot.revealed.flatMap(({ world = [] }) => world)],
      project_updates: this.#plot.projectUpdates(),
      reveal: this.#plot.revealed.map(({ id }) => ({ kind: "secret", id })),
      recap_append: this.#recap.map((text) => ({ text, provenance: "GENERATED_CANON" })),
    };
    const delta = Object.fromEntries(Object.entries(parts).filter(([, part]) => Object.keys(part).length > 0));
    return { delta, narration: this.#paragraphs.join("\n\n") || "The moment passes." };
  }

  #act(going: boolean, approach: Approach | undefined): void {
    const stage = this.#stage;
    const person = stage.named(stage.all("npc"));
    const home = person && stage.placeAt(stage.text(person.id, "location"));
    const goal = (going || approach ? stage.named(stage.all("place")) : undefined) ?? (going ? home : undefined);
    // Speaking of a place is not going there.
    if (goal && goal !== this.#place && (going || approach !== "charm")) {
      this.#place = goal;
      this.#patch.location = goal.body.name;
      this.#minutes += MINUTES.journey;
      this.#recap.push(`The scene moved to ${goal.body.name}.`);
      this.#survey();
      if (!approach) return;
    } else if (going && !approach && goal) {
      this.#survey();
      return;
    }
    const present = stage.peopleAt(this.#place);
    if (approach === "charm" && person && home && home !== this.#place && !stage.named(present)) {
      this.#tell(`${person.body.name} is not here, but at ${home.body.name}.`);
    } else this.#check(approach ?? "nerve", stage.named(present) ?? person ?? present[0]);
  }

  #check(approach: Approach, listener: Thing | undefined): void {
    const { character } = this.asking;
    const modifier = character ? this.#stage.modifier(character, approach) : 0;
    const dice = `2d6${modifier === 0 ? "" : `${modifier > 0 ? "+" : ""}${modifier}`}`;
    const cast = this.roll({
      dice: this.#isSafe(approach) ? `${dice} # ${approach}` : dice,
      difficulty: 10,
      partial: 7,
    });
    const outcome = outcomeOfRoll(cast);
    this.#minutes += MINUTES.check;

    const them = listener?.body.name ?? "whoever is listening";
    const line = this.#draw(OUTCOME_LINES[approach][outcome].map((each) => each.replace("{them}", () => them)));
    const found = outcome === "failure" ? undefined : this.#plot.discover(this.#place?.id, (w) => this.#stage.says(w));
    this.#tell(line, outcome === "failure" || found ? "" : this.#yield(approach, listener));
    this.#note(line);
    if (found) this.#disclose(found);
    if (outcome === "success" || this.#plot.ended) return;

    // The barest of mixed results costs time too.
    const pressed = outcome === "failure" || cast.total === 7 ? this.#press() : "";
    const hurt = outcome === "failure" && (approach === "might" || approach === "grace") ? this.#changeHp(-1) : false;
    this.#tell(this.#complication(), hurt ? "It leaves a bruise." : "", pressed);
  }

  /** What a good check turns up where no secret is waiting for it. */
  #yield(approach: Approach, listener: Thing | undefined): string {
    if (approach === "charm") return this.#draw(this.#stage.table(listener, "rumours"));
    return approach === "wits" ? this.#draw(this.#stage.table(this.#place, "finds")) || this.#draw(FINDS) : "";
  }

  #complication(): string {
    const other = this.#draw([...this.#stage.all("npc"), ...this.#stage.all("faction")].map(({ body }) => body.name));
    const entangled = other ? ENTANGLEMENTS.map((line) => line.replace("{other}", () => other)) : [];
    return this.#draw(this.#stage.table(this.#place, "complications")) || this.#draw([...COMPLICATIONS, ...entangled]);
  }

  #answer(yesFrom: number): void {
    const { total } = this.roll({ dice: "1d20", difficulty: yesFrom });
    const yes = total >= yesFrom;
    const narrowly = total === (yes ? yesFrom : yesFrom - 1);
    const wholly = total === (yes ? 20 : 1);
    const answer = `${yes ? "Yes" : "No"}${wholly ? ", and more so than expected" : narrowly ? ", but only just" : ""}.`;
    this.#tell(`The oracle says: ${answer}`);
    this.#note(answer);
  }

  #wonder(): void {
    const spark = SPARKS[this.roll({ dice: `1d${SPARKS.length}` }).total - 1];
    this.#tell(`The oracle offers a sign for you to read: ${spark}.`, "Ask yes or no for a plain answer.");
  }

  #rest(): void {
    this.#minutes += MINUTES.rest;
    this.#tell("An hour goes by.", this.#changeHp(1) ? "The rest does some good." : "", this.#press());
  }

  #survey(): void {
    const [stage, place] = [this.#stage, this.#place];
    const name = place?.body.name ?? stage.status?.location;
    this.#tell((place && stage.text(place.id, "description")) ?? (name ? `The scene is ${name}.` : "All is quiet."));
    this.#tell(
      ...stage.peopleAt(place).map(({ id, body }) => stage.text(id, "description") ?? `${body.name} is here.`),
    );
    const elsewhere = stage.all("place").filter((other) => other !== place);
    if (elsewhere.length > 0) this.#tell(`From here you can go to ${joined(elsewhere.slice(0, 6), "disjunction")}.`);
  }

  #press(): string {
    const title = this.#plot.press();
    return title ? `The clock moves: ${title}.` : "";
  }

  /** Keeps `hp` between none and `max_hp`, on a sheet that has them. */
  #changeHp(by: 1 | -1): boolean {
    const { character: record } = this.asking;
    const hp = record ? this.#stage.number(record, "hp") : undefined;
    if (!record || hp === undefined) return false;
    if (by < 0 ? hp < 1 : hp + 1 > (this.#stage.number(record, "max_hp") ?? hp)) return false;
    this.#world.push({ op: "adjust", record, attribute: "hp", by });
    return true;
  }

  /** Which words are used changes nothing, so the head chooses them, and the roll list stays short. */
  #draw(lines: string[]): string {
    const safe = lines.filter((line) => this.#isSafe(line));
    return safe[this.state.tip.seq % safe.length] ?? "";
  }

  /** A stock line may hold a secret's word by chance, and that must not cost the player their turn. */
  #isSafe(text: string): boolean {
    return this.state.secrets.find(text).length === 0;
  }

  #tell(...sentences: string[]): void {
    const told = sentences.filter((sentence) => sentence && this.#isSafe(sentence));
    if (told.length > 0) this.#paragraphs.push(told.join(" ").replace(/^\p{Ll}/u, (first) => first.toUpperCase()));
  }

  #note(result: string): void {
    const entry = `“${clip(this.asking.declaration, RECAPPED_CHARS)}” ${result}`.toWellFormed();
    if (this.#isSafe(entry)) this.#recap.push(entry);
  }

  #disclose(secret: string): void {
    this.#paragraphs.push(secret);
    this.#recap.push(secret);
  }
}
