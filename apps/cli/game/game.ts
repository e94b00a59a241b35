/** One sitting: the welcome, the loop of typed lines, and the closing. */
import { field } from "../../../lib/campaign/json.ts";
import { ENDED } from "../../../lib/campaign/rows.ts";
import type { Adjudicator } from "../../../lib/campaign/settings.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { ApiError, UnexpectedAnswerError, UnreachableError } from "../../../lib/client/errors.ts";
import { Table } from "../../../lib/telling/table.ts";
import { askedText } from "../../../lib/telling/turn.ts";
import * as views from "../../../lib/telling/views.ts";
import { OUR_NAME } from "../output.ts";
import { runSlash } from "./commands.ts";
import { Feed } from "./feed.ts";
import type { Screen } from "./screen.ts";
import type { Seating } from "./seating.ts";
import { Turns } from "./turns.ts";

const RULERS: Record<Adjudicator, string> = {
  oracle: "The oracle rules here: dice and tables, with no model. Try something, or ask a yes-or-no question.",
  team: "A team of models rules here: a referee decides, and a narrator tells it.",
  gm: "A person rules here: each turn is held until the GM answers it.",
};

const RECAP_ON_RETURN = 3;

const isServerTrouble = (error: unknown): error is Error =>
  error instanceof ApiError || error instanceof UnreachableError || error instanceof UnexpectedAnswerError;

export class Game {
  readonly #leaving = new AbortController();
  readonly #table: Table;
  readonly #feed: Feed;
  readonly #turns: Turns;
  readonly #toldRequests = new Set<string>();
  #toldPaused = false;
  #ended = false;

  constructor(
    private readonly seating: Seating,
    private readonly screen: Screen,
  ) {
    this.#table = new Table(seating.client, seating.id, seating.seat, seating.character);
    this.#feed = new Feed(this.#table, screen);
    this.#turns = new Turns(this.#table, this.#feed, screen, this.#leaving.signal, () =>
      screen.setPrompt(this.#prompt()),
    );
  }

  async play(): Promise<void> {
    try {
      await this.#welcome();
      // A turn sent before the stream is open would never be shown.
      let listening: Promise<void> = Promise.resolve();
      await new Promise<void>((open, fail) => {
        listening = this.#listen(open);
        listening.catch(fail);
      });
      await Promise.race([this.#converse(), listening]);
    } finally {
      this.#leaving.abort();
    }
    this.screen.gap();
    const again = `${OUR_NAME} play --campaign ${this.seating.id}`;
    this.screen.say(
      this.#ended ? `For a fresh adventure: ${OUR_NAME} play --new` : `To come back:\n  ${again}`,
      "faint",
    );
  }

  async #welcome(): Promise<void> {
    const { screen } = this;
    const { client, id, opening } = this.seating;
    const table = this.#table;
    const [{ title }, { ruling }, status, lately] = await Promise.all([
      client.call(endpoints.getCampaign, { id }),
      client.call(endpoints.getSettings, { id }),
      table.read("status"),
      views.recap(table, RECAP_ON_RETURN),
      table.learnNames(),
      table.learnProjects(),
    ]);
    screen.gap();
    screen.say(title, "title");
    screen.gap();
    screen.say(opening ?? lately.join("\n"));
    screen.gap();
    if (!opening) screen.say((await views.look(table)).join("\n"));
    screen.gap();
    const who = table.character ? `You are ${table.nameOf(table.character)}. ` : "";
    screen.say(`${RULERS[ruling]}\n${who}Type what you do, or /help.`, "faint");
    screen.gap();
    this.#notePhase(field(status.content, "phase"));
    await this.#noteQueue();
  }

  async #converse(): Promise<void> {
    const { screen } = this;
    for (;;) {
      const line = await screen.ask(this.#prompt());
      if (line === undefined || /^\s*\/(?:quit|exit|q)\s*$/i.test(line)) return;
      if (line.trim() === "") continue;
      try {
        await this.#obey(line);
      } catch (error) {
        if (!isServerTrouble(error)) throw error;
        screen.say(error.message, "bad");
        screen.gap();
      }
      // A person may type on, to pause a slow turn for one. A script's next line answers this one.
      if (!screen.live) await this.#turns.idle();
    }
  }

  async #obey(line: string): Promise<void> {
    const { screen } = this;
    if (line.trimStart().startsWith("/")) {
      const lines = await runSlash(line, this.#table, this.#turns);
      if (lines.length > 0) {
        screen.say(lines.join("\n"));
        screen.gap();
      }
      await this.#noteQueue();
    } else if (this.#ended) screen.say("The story is over. You can still /recap, /ask and /search, or /quit.", "faint");
    else await this.#turns.declare(line);
  }

  async #listen(open: () => void): Promise<void> {
    const { client, id } = this.seating;
    let lost = false;
    const events = client.events({
      id,
      signal: this.#leaving.signal,
      onOpen: () => {
        if (lost) this.screen.say("Connected again.", "faint");
        lost = false;
        open();
      },
      onWait: () => {
        if (!lost) this.screen.say("The connection dropped. Trying again…", "faint");
        lost = true;
      },
    });
    for await (const event of events) {
      await this.#feed.show(event);
      if (event.type === "turn_committed") this.#notePhase(event.phase_after);
      const asksRoll = event.type === "turn_committed" && field(event.domain_delta, "ask_rolls");
      if (asksRoll || event.type === "paused" || event.type === "resumed") await this.#checkQueue();
    }
  }

  /** In the background, where the event stream already reports a server that is away. */
  #checkQueue(): Promise<void> {
    return this.#noteQueue().catch((error) => {
      if (!isServerTrouble(error)) throw error;
    });
  }

  async #noteQueue(): Promise<void> {
    const { screen } = this;
    const requests = await this.#table.learnQueue(this.#leaving.signal);
    const { paused, seat } = this.#table;
    if (paused !== this.#toldPaused) {
      this.#toldPaused = paused;
      screen.say(paused ? "The scene is paused. /resume when the table is ready." : "The scene resumes.", "notice");
      screen.gap();
      screen.setPrompt(this.#prompt());
    }
    for (const request of requests) {
      if (this.#toldRequests.has(request.id)) continue;
      this.#toldRequests.add(request.id);
      screen.say(`The GM asks ${seat ? "you" : request.seat} to roll ${askedText(request)}. Type /roll.`, "notice");
      screen.gap();
    }
  }

  #notePhase(phase: unknown): void {
    const wasOver = this.#ended;
    // An undo can take an ending back.
    this.#ended = phase === ENDED;
    if (wasOver || !this.#ended) return;
    this.screen.gap();
    this.screen.say("~ The End ~", "title");
    this.screen.say("Thank you for playing. /recap tells it again, and /quit leaves the table.", "faint");
    this.screen.gap();
  }

  #prompt(): string {
    if (this.#table.paused) return "(paused) > ";
    return this.#turns.busy ? "… > " : "> ";
  }
}
