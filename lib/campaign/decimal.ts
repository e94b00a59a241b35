/** Sums are exact decimals: a tenth and a fifth make three tenths. */
import Big from "big.js";
import { canonical, isNumber, type JsonNumber, parseJson } from "./json.ts";

export type Decimal = Big;

export const ZERO: Decimal = new Big(0);

/** A double counts as the shortest decimal that reads back as it, which is the one that somebody typed. */
export const decimalOf = (value: JsonNumber | string): Decimal =>
  new Big(typeof value === "string" ? value : canonical(value));

export const decimalText = (value: Decimal): string => value.toFixed();

export function numberFrom(value: Decimal): JsonNumber {
  const number = parseJson(decimalText(value));
  if (!isNumber(number)) throw new Error("a decimal did not read back as a number");
  return number;
}
