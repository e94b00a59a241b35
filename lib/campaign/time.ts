import { decimalOf, numberFrom } from "./decimal.ts";
import { canonical, field, isNumber, isObject, type Json, type JsonNumber, type JsonObject } from "./json.ts";

/** A campaign's time is free-form. Where it has `elapsed_minutes`, it can be compared along its axis. */
export function readingOf(time: Json): { axis: string; minutes: JsonNumber } | undefined {
  const minutes = field(time, "elapsed_minutes");
  return isNumber(minutes) ? { axis: canonical(field(time, "axis") ?? null), minutes } : undefined;
}

/** Undefined if no time passes, or this campaign does not count it in minutes. */
export function timeAfter(time: Json, minutes: number): JsonObject | undefined {
  const now = readingOf(time);
  if (!now || !isObject(time) || minutes === 0) return undefined;
  return { ...time, elapsed_minutes: numberFrom(decimalOf(now.minutes).plus(minutes)) };
}
