/** The referee's half of a model turn: a ruling that the rules accept, fixed before any die is rolled. */
import type { Decision } from "../campaign/decide.ts";
import { sameJson } from "../campaign/json.ts";
import { outcomeOfRoll, receiptOf } from "../campaign/receipt.ts";
import { Refusal } from "../campaign/refusal.ts";
import { promptFor } from "./context.ts";
import { accountOf, deltaOf, rollsOf, type Settled } from "./effects.ts";
import { proseFaults } from "./prose/prose.ts";
import { type Proposal, rehearse } from "./rehearse.ts";
import { type Action, type CheckOutcome, Ruling } from "./ruling.ts";
import { sceneOf, visibleAfter } from "./scene.ts";
import { ask, type Draft, NoRuling, type Sitting, TRIES, withNotes } from "./sitting.ts";

export const TEAM = "team";

export type Told = Pick<Proposal, "narration" | "heard">;

type Matter = Pick<Sitting, "table" | "turns">;

/** The round's transactions as they would be. The one narration goes with the last. */
export const tryOut = ({ table, turns }: Matter, settled: Settled[], told?: Told): Promise<Decision[]> =>
  rehearse(table, turns, ({ state }, { seat }, index) => {
    const own = settled[index];
    if (!own) throw new Error("a declaration has no action");
    const rolls = own.action.checks.length > 0 ? rollsOf(own.action) : undefined;
    return {
      delta: { ...deltaOf(state, own, seat), rolls },
      ...(index === turns.length - 1 && told),
      ruledBy: TEAM,
    };
  });

/** `reuse` takes a stored ruling as it is, where otherwise only its checks would bind. */
export async function referee(sitting: Sitting, reuse: boolean): Promise<Draft[]> {
  const { table, turns, settings } = sitting;
  const material = { ...(await sitting.recall("gm")), settings, turns, rows: table.state.everyRow() };
  const prompt = promptFor({ audience: "gm" }, material, sitting.promptBudget);
  const sources = prompt.used.map(({ source, sealed }) => ({ source, sealed }));
  let cast = sitting.cast;
  let notes: string[] = [];
  for (let tries = 0; tries < TRIES; tries++) {
    const bound = cast
      ? [`These checks have been rolled, and must stay exactly as they are: ${JSON.stringify(checksOf(cast.ruling))}`]
      : [];
    const answer =
      reuse && cast && tries === 0
        ? { final: { value: cast.ruling } }
        : await ask(sitting, `${settings.strategy}-ruling`, withNotes(prompt, [...bound, ...notes]));
    if ("fault" in answer) {
      notes = [answer.fault];
      continue;
    }
    const ruling = Ruling.parse(answer.final.value);
    try {
      if (cast) checkActions(sitting, ruling);
      if (cast && !sameJson(checksOf(ruling), checksOf(cast.ruling)))
        throw new Refusal("invalid_request", "A check was changed after its dice were rolled.");
      // Every outcome is tried before the dice count, so a ruling is seldom refused once they do.
      const rolled = cast?.rolled ?? (await tryEveryOutcome(sitting, ruling, sources));
      if (rolled.some(({ rolls }) => rolls.length > 0)) {
        cast = { ruling, rolled };
        await sitting.keep(cast);
      }
      const rollsFor = (action: number) => rolled[action]?.rolls ?? [];
      const settled = settle(
        ruling,
        sources,
        (action, check) => rollsFor(action).map(outcomeOfRoll)[check] ?? "failure",
      );
      await judge(sitting, settled);
      return settled.map((own, action) => ({ ...own, rolls: rollsFor(action) }));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      notes = [`${error.code}: ${error.message}`];
    }
  }
  throw new NoRuling(`The referee's ruling was refused ${TRIES} times. The last time: ${notes.join(" ")}`);
}

const settle = (
  ruling: Ruling,
  sources: Settled["sources"],
  pick: (action: number, check: number) => CheckOutcome,
): Settled[] =>
  ruling.actions.map((action, at) => ({
    action,
    reasoning: ruling.reasoning,
    sources,
    outcomes: action.checks.map((_, check) => pick(at, check)),
  }));

function checkActions({ turns }: Matter, { actions }: Ruling): void {
  if (actions.length !== turns.length)
    throw new Refusal("invalid_request", `Give ${turns.length} actions: one for each declaration.`);
}

const checksOf = ({ actions }: Ruling) =>
  actions.map(({ checks }) =>
    checks.map(({ label, dice, difficulty, partial }) => ({ label, dice, difficulty, partial })),
  );

const otherOutcomes = ({ partial }: Action["checks"][number]): CheckOutcome[] =>
  partial === null ? ["failure"] : ["mixed", "failure"];

/** Gives the rolls, which are the same whichever outcome is tried, and which nobody has seen yet. */
export async function tryEveryOutcome(sitting: Matter, ruling: Ruling, sources: Settled["sources"]) {
  checkActions(sitting, ruling);
  const decisions = await judge(
    sitting,
    settle(ruling, sources, () => "success"),
  );
  for (const [at, { checks }] of ruling.actions.entries()) {
    for (const [index, tried] of checks.entries()) {
      for (const outcome of otherOutcomes(tried))
        await judge(
          sitting,
          settle(ruling, sources, (action, check) => (action === at && check === index ? outcome : "success")),
        );
    }
  }
  return decisions.map(({ transaction: { entry } }) => ({
    turn_id: entry.turn_id,
    rolls: receiptOf(entry)?.rolls ?? [],
  }));
}

/** The referee's own words reach the recap and the timeline, so they are held to the same standard as the narrator's. */
async function judge(sitting: Matter, settled: Settled[]): Promise<Decision[]> {
  const decisions = await tryOut(sitting, settled);
  const scene = sceneOf(visibleAfter(sitting.table.state, decisions), sitting.turns, decisions);
  const events = decisions
    .flatMap(({ changes }) => changes)
    .flatMap(({ after }) => (after?.kind === "timeline" && !after.sealed ? [after.body.summary] : []));
  // It wrote them before the roll, so it can have no roll to speak of.
  const [fault] = [...settled.map(accountOf), ...events].flatMap((text) => proseFaults(text, { ...scene, rolls: [] }));
  if (fault) throw new Refusal("player_sovereignty", fault);
  return decisions;
}
