import { parse } from "./notation-parse.ts";
import { rollPool } from "./notation-pool.ts";
import { rangeOf } from "./notation-range.ts";
import { type Expression, MAX_DRAWS, OPERATIONS, refuse, toTotal } from "./notation-tree.ts";

export interface Rolled {
  label: string | undefined;
  /** A safe integer. */
  total: number;
  /** Every draw, in order. */
  dice: [sides: number, face: number][];
  /** For people, as in "4d6kh3 (5, 4, 3, ~1~) = 12". */
  shown: string;
}

function evaluate(node: Expression, draw: (sides: number) => number): { value: number; shown: string } {
  switch (node.kind) {
    case "pool":
      return rollPool(node, draw);
    case "number":
      return { value: node.value, shown: node.text };
    case "group": {
      const { value, shown } = evaluate(node.inner, draw);
      return { value, shown: `(${shown})` };
    }
    case "negative": {
      const { value, shown } = evaluate(node.inner, draw);
      return { value: -value, shown: `-${shown}` };
    }
    case "operation": {
      const [left, right] = [evaluate(node.left, draw), evaluate(node.right, draw)];
      const value = OPERATIONS[node.operator](left.value, right.value);
      return { value, shown: `${left.shown} ${node.operator} ${right.shown}` };
    }
  }
}

/**
 * `draw(sides)` gives a face from 1 to sides, and is the only source of chance.
 * Verifiers recompute logged rolls, so the order of draws and the totals must never change.
 */
export function rollDice(typed: string, draw: (sides: number) => number): Rolled {
  const { expression, label } = parse(typed);
  rangeOf(expression);
  const dice: Rolled["dice"] = [];
  const { value, shown } = evaluate(expression, (sides) => {
    if (dice.length === MAX_DRAWS) refuse("Rerolls and explosions went past 1,000 dice. Roll again with fewer.");
    const face = draw(sides);
    if (!Number.isInteger(face) || face < 1 || face > sides) throw new RangeError(`A d${sides} has no face ${face}.`);
    dice.push([sides, face]);
    return face;
  });
  const total = toTotal(value);
  // Only a freak run of explosions can outgrow the range that was checked.
  if (!Number.isSafeInteger(total)) refuse("The dice exploded past any exact total. Type smaller numbers.");
  return { label, total, dice, shown: `${shown} = ${total}` };
}

/** Bounds that no roll of it can pass. Exploding dice have none. */
export function boundsOf(typed: string): { min: number; max: number } | undefined {
  const { min, max, explodes } = rangeOf(parse(typed).expression);
  return explodes ? undefined : { min: toTotal(min), max: toTotal(max) };
}
