import { canonical, field, isNumber, type Json, type JsonNumber } from "./json.ts";

/** A campaign's time is free-form. Where it has `elapsed_minutes`, it can be compared along its axis. */
export function readingOf(time: Json): { axis: string; minutes: JsonNumber } | undefined {
  const minutes = field(time, "elapsed_minutes");
  return isNumber(minutes) ? { axis: canonical(field(time, "axis") ?? null), minutes } : undefined;
}
