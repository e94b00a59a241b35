import { type Decision, nextDie, type Table } from "../campaign/decide.ts";
import type { AskedRoll } from "../campaign/delta.ts";
import { DICE_ID } from "../campaign/rows.ts";
import type { Turn } from "../campaign/turn.ts";
import { consultOracle } from "./oracle/oracle.ts";
import { rehearse } from "./rehearse.ts";

/** The oracle's outcomes are fixed in code, so it may see each roll as it asks. `decide` then casts the same dice. */
export async function ruleByOracle(table: Table, turns: Turn[]): Promise<Decision[]> {
  const { castRolls } = await import("../campaign/dice/rolls.ts");
  const told: string[] = [];
  return rehearse(table, turns, (here, { declaration, seat_character }, index) => {
    const rolls: AskedRoll[] = [];
    const roll = (asked: AskedRoll) => {
      const cast = castRolls(
        [...rolls, asked],
        here.keys.ownSeed(here.state.get("dice", DICE_ID)?.body),
        nextDie(here),
      ).at(-1);
      if (!cast) throw new Error("a roll was not cast");
      rolls.push(asked);
      return cast;
    };
    const { delta, narration } = consultOracle(here.state, { declaration, character: seat_character ?? null }, roll);
    told.push(narration);
    const whole = index === turns.length - 1 ? told.join("\n\n") : undefined;
    return { delta: rolls.length > 0 ? { ...delta, rolls } : delta, narration: whole, ruledBy: "oracle" };
  });
}
