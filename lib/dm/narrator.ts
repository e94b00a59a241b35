/** The narrator's half of a model turn. It is given the table's view and the result, so it has no secret to let slip. */
import type { Decision } from "../campaign/decide.ts";
import { canonical, isObject } from "../campaign/json.ts";
import { outcomeOfRoll, receiptOf } from "../campaign/receipt.ts";
import { Refusal } from "../campaign/refusal.ts";
import { THE_TABLE } from "../campaign/view.ts";
import { ReviewV1 } from "../teams/contracts.ts";
import type { Artifact } from "../teams/run/outcome.ts";
import { clip, promptFor } from "./context.ts";
import { proseFaults } from "./prose/prose.ts";
import { wholeSentences } from "./prose/sentences.ts";
import { type Told, tryOut } from "./referee.ts";
import { sceneOf, visibleAfter } from "./scene.ts";
import { ask, type Draft, NoRuling, type Sitting, TRIES, withNotes } from "./sitting.ts";

const MAX_LENGTH = 12_000;

/** Read from the log entry that the table will see, and never from the ruling. */
function resultOf({ transaction: { entry } }: Decision, room: number): string {
  const { rolls = [], opened = [] } = receiptOf(entry) ?? {};
  const {
    source_references,
    rolls: asked,
    reveal,
    recap_append: happened,
    ...changes
  } = isObject(entry.domain_delta) ? entry.domain_delta : {};
  const dice = rolls.map((roll) => ({
    check: roll.label,
    rolled: roll.shown,
    difficulty: roll.difficulty,
    outcome: outcomeOfRoll(roll),
  }));
  const revealed = opened.map(({ body }) => body);
  return Object.entries({ happened, dice, revealed, changes })
    .map(([name, value = null]) => `   ${name}: ${clip(canonical(value), room / 4)}`)
    .join("\n");
}

const blocks = ({ contract, value, collection }: Artifact): string[] =>
  (contract === "review-v1" ? (collection ? ReviewV1.array().parse(value) : [ReviewV1.parse(value)]) : [])
    .filter(({ verdict }) => verdict === "block")
    .flatMap(({ summary, findings }) => [
      `The review blocked it: ${summary}`,
      ...findings.map(({ recommendation }) => recommendation),
    ]);

export async function narrate(sitting: Sitting, drafts: Draft[]): Promise<Told> {
  const { table, turns, settings, promptBudget } = sitting;
  const decisions = await tryOut(sitting, drafts);
  const rows = visibleAfter(table.state, decisions);
  const scene = sceneOf(rows, turns, decisions);
  const told = promptFor(
    THE_TABLE,
    { ...(await sitting.recall("player")), settings, turns, rows },
    promptBudget * 0.75,
  );
  const results = decisions.map(
    (decision, index) => `${index + 1}.\n${resultOf(decision, promptBudget / 4 / turns.length)}`,
  );
  const prompt = { ...told, text: `${told.text}## The result, which is settled\n${results.join("\n")}\n\n` };

  async function faultsIn(text: string): Promise<string[]> {
    if (text.length > MAX_LENGTH) return ["It is far too long. Write a few short paragraphs."];
    try {
      await tryOut(sitting, drafts, { narration: text, heard: told.text });
    } catch (error) {
      // Which words they were would tell the narrator a secret.
      if (error instanceof Refusal)
        return ["It says something that the result does not hold. Keep to the result, in other words."];
      throw error;
    }
    return proseFaults(text, scene);
  }

  const stream = new CheckedStream(sitting, faultsIn);
  let notes: string[] = [];
  try {
    for (let tries = 0; tries < TRIES; tries++) {
      const answer = await ask(sitting, `${settings.strategy}-telling`, withNotes(prompt, notes), () =>
        stream.begin(),
      ).finally(() => stream.idle());
      const text = "fault" in answer ? "" : String(answer.final.value).trim();
      notes = "fault" in answer ? [answer.fault] : [...answer.artifacts.flatMap(blocks), ...(await faultsIn(text))];
      if (notes.length > 0) continue;
      stream.finish(text);
      return { narration: text, heard: told.text };
    }
    throw new NoRuling(`The narration was refused ${TRIES} times. The last time: ${notes.join(" ")}`);
  } catch (error) {
    stream.takeBack();
    throw error instanceof NoRuling ? new NoRuling(error.message, drafts) : error;
  }
}

/** Shows the table each sentence once all the text up to its end has passed, and nothing after one that has not. */
class CheckedStream {
  #shown = "";
  #checking: Promise<void> = Promise.resolve();

  constructor(
    private readonly sitting: Sitting,
    private readonly faultsIn: (text: string) => Promise<string[]>,
  ) {}

  /** Starts afresh for one run, and gives its listener. */
  begin(): (piece: string) => void {
    this.takeBack();
    const { show } = this.sitting;
    let [heard, queued, sound] = ["", 0, true];
    return (piece) => {
      if (!show || !sound || heard.length > MAX_LENGTH) return;
      heard = (heard + piece).trimStart();
      const whole = heard.slice(0, wholeSentences(heard));
      if (whole.length <= queued) return;
      queued = whole.length;
      // One at a time, since a check borrows the campaign's state.
      this.#checking = this.#checking.then(async () => {
        sound &&=
          whole.isWellFormed() &&
          whole.startsWith(this.#shown) &&
          (await this.faultsIn(whole).catch(() => ["unchecked"])).length === 0;
        if (sound) this.#show(whole);
      });
    };
  }

  idle(): Promise<void> {
    return this.#checking;
  }

  finish(text: string): void {
    if (!this.#shown) this.#show(text);
    else if (text.startsWith(this.#shown.trimEnd())) this.#show(text.padEnd(this.#shown.length));
    else this.takeBack();
  }

  takeBack(): void {
    if (this.#shown) this.sitting.show?.();
    this.#shown = "";
  }

  #show(whole: string): void {
    if (whole.length > this.#shown.length) this.sitting.show?.(whole.slice(this.#shown.length));
    this.#shown = whole;
  }
}
