import { Refusal } from "../refusal.ts";

export const MAX_LENGTH = 200;
export const MAX_DRAWS = 1000;
export const MAX_SIDES = 1_000_000;
export const MAX_DEPTH = 10;
/** Far enough below 2^53 that whole-number arithmetic stays exact. */
export const MAX_VALUE = 1e15;

export interface Match {
  compare: "=" | "<" | ">";
  value: number;
}

export type Modifier =
  | { kind: "keep" | "drop"; end: "h" | "l"; count: number }
  | { kind: "reroll" | "reroll once" | "explode"; on: Match }
  | { kind: "minimum" | "maximum"; value: number };

export interface Pool {
  kind: "pool";
  text: string;
  count: number;
  sides: number;
  /** What face 1 is worth: 1, or -1 on a Fudge die. */
  lowest: number;
  modifiers: Modifier[];
}

export type Operator = "+" | "-" | "*" | "/" | "//";

export type Expression =
  | Pool
  | { kind: "number"; text: string; value: number }
  | { kind: "group" | "negative"; inner: Expression }
  | { kind: "operation"; operator: Operator; left: Expression; right: Expression };

/** Floating point, as in Avrae: only the total is cut to a whole number. */
export const OPERATIONS: Record<Operator, (left: number, right: number) => number> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "//": (left, right) => Math.floor(left / right),
};

/** Cuts toward zero. Adding 0 turns -0 into 0. */
export const toTotal = (value: number) => Math.trunc(value) + 0;

export const highestOf = (pool: Pick<Pool, "lowest" | "sides">) => pool.lowest + pool.sides - 1;

export function refuse(detail: string): never {
  throw new Refusal("invalid_request", detail);
}
