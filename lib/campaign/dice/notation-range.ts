import { quote } from "../refusal.ts";
import {
  type Expression,
  highestOf,
  MAX_DRAWS,
  MAX_VALUE,
  type Match,
  OPERATIONS,
  type Pool,
  refuse,
} from "./notation-tree.ts";

/** What is known of an expression before any die is drawn. */
export interface Range {
  min: number;
  max: number;
  /** The draws to set aside for it. */
  draws: number;
  whole: boolean;
  explodes: boolean;
}

function facesMatching({ compare, value }: Match, pool: Pool): number {
  const from = Math.max(pool.lowest, compare === "<" ? pool.lowest : compare === ">" ? value + 1 : value);
  const to = Math.min(highestOf(pool), compare === ">" ? highestOf(pool) : compare === "<" ? value - 1 : value);
  return Math.max(0, to - from + 1);
}

/** e^-21 is under one in a billion. */
const TAIL = 21;

/** Draws enough for `dice` dice to each reach a face that stops them, but for odds of e^-TAIL (a Chernoff bound). */
function drawsToStop(dice: number, stopChance: number): number {
  if (dice === 0 || stopChance === 1) return dice;
  return Math.ceil((dice + TAIL + Math.sqrt(TAIL * TAIL + 2 * TAIL * dice)) / stopChance);
}

function poolRange(pool: Pool): Range {
  let [low, high] = [pool.lowest, highestOf(pool)];
  let [fewest, most, draws] = [pool.count, pool.count, pool.count];
  let explodes = false;
  for (const modifier of pool.modifiers) {
    switch (modifier.kind) {
      case "keep":
        [fewest, most] = [Math.min(fewest, modifier.count), Math.min(most, modifier.count)];
        break;
      case "drop":
        [fewest, most] = [Math.max(0, fewest - modifier.count), Math.max(0, most - modifier.count)];
        break;
      case "minimum":
        [low, high] = [Math.max(low, modifier.value), Math.max(high, modifier.value)];
        break;
      case "maximum":
        [low, high] = [Math.min(low, modifier.value), Math.min(high, modifier.value)];
        break;
      default: {
        const stopping = pool.sides - facesMatching(modifier.on, pool);
        const once = modifier.kind === "reroll once";
        if (pool.sides === 1 || (stopping === 0 && !once)) {
          refuse(`${quote(pool.text)} has no other face to stop on. Name only some faces, as in 1d6rr1 or 1d6e6.`);
        }
        const extra = once ? most : drawsToStop(most, stopping / pool.sides);
        draws += extra;
        // A fresh die is not held by an earlier minimum or maximum.
        [low, high] = [Math.min(low, pool.lowest), Math.max(high, highestOf(pool))];
        if (modifier.kind === "explode") [most, explodes] = [most + extra, true];
        if (modifier.kind === "reroll") [low, high] = without(modifier.on, low, high);
      }
    }
  }
  const [min, max] = [Math.min(low * fewest, low * most), Math.max(high * fewest, high * most)];
  return { min, max, draws, whole: true, explodes };
}

function without({ compare, value }: Match, low: number, high: number): [number, number] {
  if (compare === "<") return [Math.max(low, value), high];
  if (compare === ">") return [low, Math.min(high, value)];
  return [low === value ? low + 1 : low, high === value ? high - 1 : high];
}

function uncheckedRange(node: Expression): Range {
  switch (node.kind) {
    case "pool":
      return poolRange(node);
    case "number":
      return { min: node.value, max: node.value, draws: 0, whole: Number.isInteger(node.value), explodes: false };
    case "group":
      return rangeOf(node.inner);
    case "negative": {
      const inner = rangeOf(node.inner);
      return { ...inner, min: -inner.max, max: -inner.min };
    }
    case "operation": {
      const { operator } = node;
      const [left, right] = [rangeOf(node.left), rangeOf(node.right)];
      const whole = left.whole && right.whole;
      if ((operator === "/" || operator === "//") && right.min <= 0 && right.max >= 0) {
        refuse("The roll could divide by zero. Divide by something that is always above zero, as in 8d6 / 2.");
      }
      // On fractions, Avrae's // and the floor of a quotient can differ by one.
      if (operator === "//" && !whole) refuse("// needs whole numbers on both sides. Type / to divide fractions.");
      const corners = [left.min, left.max].flatMap((a) =>
        [right.min, right.max].map((b) => OPERATIONS[operator](a, b)),
      );
      return {
        min: Math.min(...corners),
        max: Math.max(...corners),
        draws: left.draws + right.draws,
        whole: whole && operator !== "/",
        explodes: left.explodes || right.explodes,
      };
    }
  }
}

/** Refuses here whatever some faces would break, so that a refusal does not depend on the faces. */
export function rangeOf(node: Expression): Range {
  const range = uncheckedRange(node);
  if (range.draws > MAX_DRAWS) {
    refuse(
      "The roll could need more than 1,000 dice, counting rerolls and explosions. Roll fewer, or repeat on fewer faces.",
    );
  }
  if (Math.max(-range.min, range.max) > MAX_VALUE) refuse("The roll could pass 10^15. Type smaller numbers.");
  return range;
}
