/** GM-less play: dice and the campaign's own tables answer a declaration. docs/oracle.md gives the rules. */
import type { AskedRoll } from "../../campaign/delta.ts";
import type { JsonObject } from "../../campaign/json.ts";
import { outcomeOfRoll, type Roll } from "../../campaign/receipt.ts";
import { ENDED } from "../../campaign/rows.ts";
import type { State } from "../../campaign/state.ts";
import { timeAfter } from "../../campaign/time.ts";
import { Changes, canWriteBack } from "./changes.ts";
import { type Clock, Clocks } from "./clocks.ts";
import { Discretion } from "./discretion.ts";
import { type Approach, type Intent, intentOf } from "./intent.ts";
import * as LINES from "./lines.ts";
import { Plot, type Secret } from "./plot.ts";
import { Stage, type Thing } from "./stage.ts";
import { Voice } from "./voice.ts";

const MINUTES = { moment: 1, check: 10, journey: 10, rest: 60 };
/** The most of each that one turn tells. */
const MOST = { omens: 4, leads: 3, places: 6, people: 6 };
/** A d20 this near the line, or this near its end, adds a "but" or an "and". */
const ANSWER_EDGE = 2;

export interface Asking {
  declaration: string;
  character: string | null;
}

const CHOICES = new Intl.ListFormat("en-GB", { type: "disjunction" });

export function consultOracle(
  state: State,
  asking: Asking,
  roll: (asked: AskedRoll) => Roll,
): { delta: JsonObject; narration: string } {
  return new Reading(state, asking, roll).give();
}

class Reading {
  readonly #discretion: Discretion;
  readonly #stage: Stage;
  readonly #clocks: Clocks;
  readonly #plot: Plot;
  readonly #changes: Changes;
  readonly #voice: Voice;
  readonly #patch: JsonObject = {};
  #place: Thing | undefined;
  #minutes = 0;

  constructor(
    state: State,
    private readonly asking: Asking,
    private readonly roll: (asked: AskedRoll) => Roll,
  ) {
    this.#discretion = new Discretion(state);
    this.#stage = new Stage(state, asking.declaration);
    this.#clocks = new Clocks(state, this.#discretion);
    this.#plot = new Plot(state, this.#stage, this.#clocks, this.#discretion);
    this.#changes = new Changes(state, this.#discretion);
    this.#voice = new Voice(state.tip.head, this.#discretion);
    this.#place = this.#stage.placeAt(this.#stage.status?.location);
  }

  give() {
    if (this.#stage.status?.phase === ENDED) this.#voice.tell("This story has reached its end.");
    else this.#play(intentOf(this.asking.declaration));
    if (!this.#voice.narration) this.#voice.tell(this.#voice.draw(LINES.SILENCES) || "…");

    const time = timeAfter(this.#stage.status?.campaign_time ?? null, this.#minutes);
    if (time && canWriteBack(time) && this.#discretion.allows({ campaign_time: time }))
      this.#patch.campaign_time = time;
    if (this.#plot.ended) this.#patch.phase = ENDED;
    const parts = {
      status_patch: this.#patch,
      world: this.#changes.world,
      project_updates: this.#clocks.updates,
      reveal: this.#plot.revealed.map(({ row }) => ({ kind: "secret", id: row.id })),
      recap_append: this.#voice.recap.map((text) => ({ text, provenance: "GENERATED_CANON" })),
    };
    const delta = Object.fromEntries(Object.entries(parts).filter(([, part]) => Object.keys(part).length > 0));
    return { delta, narration: this.#voice.narration };
  }

  #play(intent: Intent): void {
    const stage = this.#stage;
    const asks = intent.kind === "question" || intent.kind === "wonder";
    const [listener] = stage.peopleAt(this.#place);
    if (listener && (intent.kind === "wonder" || (asks && stage.says("you"))))
      this.#check("charm", stage.named(stage.peopleAt(this.#place)) ?? listener);
    else if (asks && stage.named(stage.all("npc").filter(({ id }) => stage.isMystery(id))))
      this.#voice.tell("The oracle does not leave that to chance. It can be found out.");
    else if (intent.kind === "question") this.#answer(intent.yesFrom);
    else if (intent.kind === "act") this.#act(intent);
    else if (intent.kind === "wonder") this.#wonder();
    else if (intent.kind === "rest") this.#rest();
    else if (intent.kind === "help") this.#voice.tell(LINES.HELP);
    else this.#survey();

    for (let told = 0; told < MOST.omens; told++) {
      const omen = this.#plot.omen();
      if (!omen) break;
      this.#disclose(omen);
    }
    if (!this.#plot.ended) this.#offer(intent.kind === "survey" || intent.kind === "help");
  }

  #act({ going, approach, riskless, brief }: Extract<Intent, { kind: "act" }>): void {
    const stage = this.#stage;
    const person = stage.named(stage.all("npc"));
    const home = person && stage.placeAt(stage.text(person.id, "location"));
    const place = stage.named(stage.all("place"));
    // Speaking of a place is not going there, but its name alone is.
    const travels = going || (approach ? approach !== "charm" : brief && !riskless);
    const goal = (travels ? place : undefined) ?? (going ? home : undefined);
    const moved = goal !== undefined && goal !== this.#place && this.#move(goal);
    const present = stage.peopleAt(this.#place);
    const addressed = stage.named(present);
    if (goal && !approach && (going || moved)) {
      if (!moved) this.#survey();
    } else if (going && !approach && brief && !addressed && stage.all("place").length > 1) {
      this.#voice.tell("The oracle knows of no such place.", this.#ways());
    } else if (riskless) {
      this.#minutes += MINUTES.moment;
      this.#voice.tell(this.#voice.draw(LINES.RISKLESS));
    } else if (approach === "charm" && person && !addressed && this.#place && (home || stage.isMystery(person.id))) {
      // "Ask about Oda" is put to whoever is here.
      if (stage.says("about") && present[0]) this.#check(approach, present[0]);
      else this.#voice.tell(`${person.body.name} is not here${home ? `, but at ${home.body.name}` : ""}.`);
    } else this.#check(approach ?? (brief && addressed ? "charm" : "nerve"), addressed ?? person ?? present[0]);
  }

  #move(goal: Thing): boolean {
    const location = [goal.body.name, goal.id].find((name) => this.#discretion.allows(name));
    if (location === undefined) return false;
    this.#place = goal;
    this.#patch.location = location;
    this.#minutes += MINUTES.journey;
    this.#voice.note(`The scene moved to ${location}.`);
    this.#survey();
    return true;
  }

  #check(approach: Approach, listener: Thing | undefined): void {
    const [voice, { character }] = [this.#voice, this.asking];
    const modifier = character ? this.#stage.modifier(character, approach) : 0;
    const dice = `2d6${modifier === 0 ? "" : `${modifier > 0 ? "+" : ""}${modifier}`}`;
    const labelled = `${dice} # ${approach}`;
    const outcome = outcomeOfRoll(
      this.roll({ dice: this.#discretion.allows(labelled) ? labelled : dice, difficulty: 10, partial: 7 }),
    );
    this.#minutes += MINUTES.check;

    const failed = outcome === "failure";
    const spokenTo = approach === "charm" ? listener?.id : undefined;
    const found = this.#plot.discover({ place: this.#place?.id, listener: spokenTo, approach, outcome });
    const late = failed && found?.when.outcome === "any";
    const lines = late ? LINES.LATE : LINES.OUTCOME_LINES[approach][outcome];
    const line = voice.draw(lines, listener?.body.name ?? "whoever is listening");
    if (!found?.ending) voice.tell(line, failed || found ? "" : this.#yield(approach, listener));
    const where = this.#place ? ` at ${this.#place.body.name}` : "";
    voice.note(
      `${this.#stage.nameOf(character) ?? "The party"} tried ${approach}${where}, and ${LINES.RECAPPED[outcome]}.`,
    );

    // The cost is told before the find, so that the turn ends on what is new.
    if (outcome !== "success" && !found?.ending) {
      const hurt = failed && (approach === "might" || approach === "grace") && this.#changeHp(-1);
      voice.follow(late ? "" : this.#complication(), hurt ? voice.draw(LINES.HURTS) : "", failed ? this.#press() : "");
      this.#stir();
    }
    if (found) this.#disclose(found);
    else if (!failed) this.#work();
  }

  /** What a good check turns up where no secret is waiting for it. */
  #yield(approach: Approach, listener: Thing | undefined): string {
    const voice = this.#voice;
    if (approach === "charm") return voice.draw(this.#stage.table(listener, "rumours"));
    return voice.draw(this.#stage.table(this.#place, "finds")) || (approach === "wits" ? voice.draw(LINES.FINDS) : "");
  }

  #complication(): string {
    const [stage, voice] = [this.#stage, this.#voice];
    const own = voice.draw(stage.table(this.#place, "complications"));
    if (own) return own;
    const other = voice.pick([...stage.all("npc"), ...stage.all("faction")]);
    const place = voice.pick(stage.all("place").filter((each) => each !== this.#place));
    return voice.draw(
      [
        voice.draw(LINES.COMPLICATIONS),
        other ? voice.draw(LINES.ENTANGLEMENTS, other.body.name) : "",
        place ? voice.draw(LINES.DISTANT_TROUBLE, place.body.name) : "",
      ].filter(Boolean),
    );
  }

  #answer(yesFrom: number): void {
    const { total } = this.roll({ dice: "1d20", difficulty: yesFrom });
    const yes = total >= yesFrom;
    const [fromLine, fromEnd] = yes ? [total - yesFrom, 20 - total] : [yesFrom - 1 - total, total - 1];
    const turn = fromEnd < ANSWER_EDGE ? "and" : fromLine < ANSWER_EDGE ? "but" : undefined;
    const word = yes ? "Yes" : "No";
    const answer = turn ? `${word}, ${turn} ${this.#voice.draw(LINES.ANSWER_TURNS[word][turn])}.` : `${word}.`;
    this.#voice.tell("The oracle says:", answer);
    this.#voice.note(`The oracle was asked a question, and said: ${answer}`);
  }

  #wonder(): void {
    const spark = LINES.SPARKS[this.roll({ dice: `1d${LINES.SPARKS.length}` }).total - 1];
    this.#voice.tell(`The oracle offers a sign for you to read: ${spark}.`, "Ask yes or no for a plain answer.");
  }

  #rest(): void {
    this.#minutes += MINUTES.rest;
    this.#voice.tell(this.#voice.draw(LINES.RESTS), this.#changeHp(1) ? "The rest does some good." : "", this.#press());
    this.#voice.note("An hour went by.");
  }

  #survey(): void {
    const [stage, place] = [this.#stage, this.#place];
    const name = place?.body.name ?? stage.status?.location;
    const people = stage.peopleAt(place).slice(0, MOST.people);
    this.#voice.tell(
      (place && stage.text(place.id, "description")) ?? (name ? `The scene is ${name}.` : "All is quiet."),
      ...people.map(({ id, body }) => stage.text(id, "description") ?? `${body.name} is here.`),
    );
  }

  #ways(): string {
    const elsewhere = this.#stage.all("place").filter((other) => other !== this.#place);
    const names = elsewhere.slice(0, MOST.places).map(({ body }) => body.name);
    return names.length > 0 ? `From here you can go to ${CHOICES.format(names)}.` : "";
  }

  /** Ends a turn on what is open: the leads here and then those elsewhere, or failing any, the map. */
  #offer(inFull: boolean): void {
    const leads = this.#plot.leads();
    const isHere = (at: string | undefined) => at === undefined || at === this.#place?.id;
    const here = leads.filter(({ at }) => isHere(at)).map(({ text }) => text);
    const elsewhere = leads.flatMap(({ at }) => {
      const name = isHere(at) ? undefined : this.#stage.nameOf(at);
      return name && this.#discretion.allows(name) ? [name] : [];
    });
    const places = [...new Set(elsewhere)].slice(0, MOST.leads);
    const open = [...new Set(here)].filter((lead) => this.#discretion.allows(lead)).slice(0, MOST.leads);
    if (places.length > 0) open.push(`go to ${CHOICES.format(places)}`);
    const arrived = this.#patch.location !== undefined;
    this.#voice.tell(
      open.length > 0 ? `You could ${CHOICES.format(open)}.` : "",
      inFull || (arrived && open.length === 0) ? this.#ways() : "",
    );
  }

  /** Ticks the oldest threat that the table can see. */
  #press(): string {
    const threat = this.#clocks.running().find(({ project, isThreat }) => isThreat && !project.sealed);
    return this.#reading(this.#clocks.tick(threat?.project.id));
  }

  /** A hidden threat moves in silence, and only if a secret waits on it: otherwise it is the GM's to move. */
  #stir(): void {
    const watched = this.#plot.watched();
    const threat = this.#clocks
      .running()
      .find(({ project, isThreat }) => isThreat && project.sealed && watched.has(project.id));
    this.#clocks.tick(threat?.project.id);
  }

  /** Good work on a project that the declaration names. */
  #work(): void {
    const driven = this.#plot.driven();
    const isWork = ({ project, isThreat }: Clock) => !isThreat && !project.sealed && !driven.has(project.id);
    const named = this.#clocks.running().find((clock) => isWork(clock) && this.#stage.says(clock.project.body.title));
    this.#voice.tell(this.#reading(this.#clocks.tick(named?.project.id)));
  }

  #reading(clock: Clock | undefined): string {
    if (!clock) return "";
    const { project, filled, size } = clock;
    return filled < size
      ? `The clock moves: ${project.body.title}, ${filled} of ${size}.`
      : `The clock is full: ${project.body.title}.`;
  }

  /** Keeps `hp` between none and `max_hp`, on a sheet that has them. */
  #changeHp(by: 1 | -1): boolean {
    const { character: record } = this.asking;
    const hp = record ? this.#stage.number(record, "hp") : undefined;
    if (!record || hp === undefined) return false;
    if (by < 0 ? hp < 1 : hp + 1 > (this.#stage.number(record, "max_hp") ?? hp)) return false;
    return this.#changes.make({ op: "adjust", record, attribute: "hp", by });
  }

  #disclose({ text, advances, gives = [], world = [] }: Secret): void {
    this.#voice.tell(text);
    this.#voice.note(text);
    const clock = this.#clocks.tick(advances);
    if (clock?.isThreat && !clock.project.sealed) this.#voice.follow(this.#reading(clock));
    const record = this.asking.character ?? this.#stage.all("character")[0]?.id;
    for (const item of gives) this.#changes.make({ op: "adjust", record, item, by: 1 });
    for (const op of world) this.#changes.make(op);
  }
}
