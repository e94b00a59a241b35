import { ComparePoint, Dice, Modifiers, Results } from "@dice-roller/rpg-dice-roller";
import { highestOf, type Modifier, type Pool } from "./notation-tree.ts";

/** The library takes every face from `rollOnce`, so overriding it leaves its global generator out altogether. */
class DrawnDie extends Dice.StandardDice {
  readonly values: number[] = [];

  constructor(
    private readonly pool: Pool,
    private readonly draw: (sides: number) => number,
  ) {
    super(pool.sides, 1, null, pool.lowest, highestOf(pool));
  }

  override rollOnce(): Results.RollResult {
    const value = this.draw(this.pool.sides) + this.pool.lowest - 1;
    this.values.push(value);
    return new Results.RollResult(value);
  }
}

function toLibrary(modifier: Modifier, dice: number): Modifiers.Modifier {
  switch (modifier.kind) {
    // The library picks the wrong dice when asked for more than there are.
    case "keep":
      return new Modifiers.KeepModifier(modifier.end, Math.min(modifier.count, dice));
    case "drop":
      return new Modifiers.DropModifier(modifier.end, Math.min(modifier.count, dice));
    case "minimum":
      return new Modifiers.MinModifier(modifier.value);
    case "maximum":
      return new Modifiers.MaxModifier(modifier.value);
    case "explode":
      return new Modifiers.ExplodeModifier(new ComparePoint(modifier.on.compare, modifier.on.value));
    default:
      return new Modifiers.ReRollModifier(
        modifier.kind === "reroll once",
        new ComparePoint(modifier.on.compare, modifier.on.value),
      );
  }
}

/** Applies modifiers as Avrae does: in the order typed, to dice still kept. The library alone would reorder them. */
export function rollPool(pool: Pool, draw: (sides: number) => number): { value: number; shown: string } {
  const die = new DrawnDie(pool, draw);
  let rolls = Array.from({ length: pool.count }, () => die.rollOnce());
  // The library overwrites a die's value, and people want to see what it was.
  const earlier = new Map<Results.RollResult, string>();

  for (const modifier of pool.modifiers) {
    const kept = rolls.filter((roll) => roll.useInTotal);
    if (kept.length === 0) break;
    const rule = toLibrary(modifier, kept.length);
    if (modifier.kind === "keep" || modifier.kind === "drop") {
      rule.run(new Results.RollResults(kept), die);
      continue;
    }
    rolls = rolls.flatMap((roll) => {
      if (!roll.useInTotal) return [roll];
      const [before, drawn] = [roll.value, die.values.length];
      const after = rule.run(new Results.RollResults([roll]), die).rolls;
      if (modifier.kind === "explode") return after;
      const replaced = [before, ...die.values.slice(drawn)].slice(0, -1).map((value) => `~${value}~, `);
      const clamped = replaced.length === 0 && roll.value !== before ? `${before}→` : "";
      earlier.set(roll, `${earlier.get(roll) ?? ""}${replaced.join("")}${clamped}`);
      return after;
    });
  }

  const faces = rolls.map((roll) => {
    const face = `${roll.value}${roll.modifiers.has("explode") ? "!" : ""}`;
    return `${earlier.get(roll) ?? ""}${roll.useInTotal ? face : `~${face}~`}`;
  });
  return { value: new Results.RollResults(rolls).value, shown: `${pool.text} (${faces.join(", ")})` };
}
