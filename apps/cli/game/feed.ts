/** Shows what happens at the table, the user's own turns included, in the order of the event stream. */
import { DeltaShape } from "../../../lib/campaign/delta.ts";
import { type Roll, receiptOf } from "../../../lib/campaign/receipt.ts";
import type { TableEvent } from "../../../lib/client/events.ts";
import type { LoggedTransaction } from "../../../lib/client/shapes.ts";
import { rollText } from "../../../lib/telling/changes.ts";
import type { Table } from "../../../lib/telling/table.ts";
import { isQuiet, tell } from "../../../lib/telling/turn.ts";
import type { Screen, Style } from "./screen.ts";

const squeezed = (text: string) => text.replace(/\s+/g, "");

/** What `whole` has after `start`, white space aside. Nothing if it does not begin that way. */
function remainder(whole: string, start: string): string | undefined {
  const shown = squeezed(start);
  if (!squeezed(whole).startsWith(shown)) return undefined;
  let end = 0;
  for (let seen = 0; seen < shown.length; end++) if (/\S/.test(whole.charAt(end))) seen++;
  return whole.slice(end);
}

function styleOf({ success, mixed }: Roll): Style {
  if (success === undefined) return "change";
  return success ? "good" : mixed ? "notice" : "bad";
}

export class Feed {
  /** The user's turns that have not been shown. A late one, which was held or queued, is shown with its words. */
  readonly own = new Map<string, { late: boolean }>();
  /** Narration that has been shown ahead of its commit, by turn. */
  readonly #provisional = new Map<string, string>();

  constructor(
    private readonly table: Table,
    private readonly screen: Screen,
  ) {}

  async show(event: TableEvent): Promise<void> {
    if (event.type === "turn_committed") await this.#showTurn(event);
    else if (event.type === "narration") this.#showSentence(event.turn_id, event.text);
    else if (event.type === "narration_withdrawn") this.withdraw(event.turn_id);
  }

  withdraw(turnId: string): void {
    if (!this.#provisional.delete(turnId)) return;
    this.screen.say("(That telling was withdrawn, and none of it stands.)", "notice");
  }

  #showSentence(turnId: string, text: string): void {
    const earlier = this.#provisional.get(turnId);
    if (earlier === undefined) this.screen.gap();
    this.#provisional.set(turnId, (earlier ?? "") + text);
    this.screen.flow(/^\s/.test(text) ? text : ` ${text}`);
  }

  async #showTurn(turn: LoggedTransaction): Promise<void> {
    const { table, screen } = this;
    const receipt = receiptOf(turn);
    const delta = DeltaShape.safeParse(turn.domain_delta).data ?? {};
    const own = this.own.get(turn.turn_id);
    // Names only decorate, so the turn is shown even if they cannot be had.
    await Promise.allSettled([
      (delta.world || delta.establish || receipt?.opened) && table.learnNames(),
      (delta.project_updates || receipt?.undone) && table.learnProjects(),
    ]);

    const told = tell(turn, table);
    let { narration } = told;
    const streamed = this.#provisional.get(turn.turn_id);
    const rest = streamed === undefined ? undefined : remainder(narration, streamed);
    if (rest === undefined) {
      if (this.#provisional.delete(turn.turn_id)) screen.say("(In full, as it stands:)", "faint");
    } else {
      this.#provisional.delete(turn.turn_id);
      screen.flow(rest.trimEnd());
      narration = "";
    }

    if (!own && isQuiet({ ...told, asked: [] })) return;

    screen.gap();
    if (own ? own.late : told.spoken) {
      const who = told.spoken?.who ?? (own ? "You" : "Another player");
      screen.say(`${who}: ${turn.declaration.replace(/\s+/g, " ")}`, "speaker");
    }
    for (const roll of told.rolls) {
      screen.say(`  ◆ ${rollText(roll)}`, styleOf(roll));
    }
    screen.gap();
    if (narration) screen.say(narration.trim());
    screen.gap();
    for (const line of told.changes) screen.say(`  • ${line.replace(/\s+/g, " ")}`, "change");
    for (const line of told.revealed) screen.say(`  ★ ${line.replace(/\s+/g, " ")}`, "notice");
    screen.gap();
    this.own.delete(turn.turn_id);
  }
}
