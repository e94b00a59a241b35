/** A project's state is free-form. Where it follows a usual pattern for its model, this reads a figure from it. */
import { field, isNumber, type Json, type JsonObject, toNumber } from "./json.ts";
import type { Body, PROJECT_MODELS } from "./rows.ts";

export type Progress = {
  /** How much is done, or for a countdown how much time has gone. */
  done: number | null;
  of: number | null;
  left: number | null;
  fraction: number | null;
};

interface Pattern {
  done: string[];
  of: string[];
  left?: string[];
}

/** The keys that each model's state is likely to use. A list counts by its length. */
const PATTERNS: Record<(typeof PROJECT_MODELS)[number], Pattern> = {
  STAGED_PROJECT: { done: ["completed_stages"], of: ["stages"] },
  RESEARCH_EVIDENCE: { done: ["clues", "evidence"], of: ["needed"] },
  TRAINING_MASTERY: { done: ["sessions", "xp"], of: ["needed", "sessions_needed"] },
  MAINTENANCE_RECOVERY: { done: ["repaired", "recovered"], of: ["needed"], left: ["days_left", "hours_left"] },
  COUNTDOWN_DEADLINE: {
    done: ["elapsed", "filled"],
    of: ["days", "segments"],
    left: ["days_left", "hours_left", "turns_left"],
  },
  PRESSURE_ESCALATION: { done: ["level", "filled"], of: ["max_level", "threshold", "segments"] },
  RESOURCE_ACCUMULATION: { done: ["have"], of: ["needed"] },
  CONTRACT_OBLIGATION: { done: ["paid", "delivered", "completed_terms"], of: ["owed", "terms"] },
  LOCKED_UPGRADE: { done: ["met", "keys"], of: ["requirements", "needed"] },
  OPERATION_PLAN: { done: ["completed_steps"], of: ["steps"] },
};
const ANY: Required<Pattern> = {
  done: ["done", "current", "progress"],
  of: ["of", "total", "target", "max"],
  left: ["remaining", "left"],
};

function countIn(state: Json, keys: string[]): number | undefined {
  for (const key of keys) {
    const value = field(state, key);
    if (Array.isArray(value)) return value.length;
    if (isNumber(value) && Math.abs(toNumber(value)) < 1e15) return toNumber(value);
  }
  return undefined;
}

function read(state: Json, pattern: Pattern): Progress | undefined {
  const of = countIn(state, [...pattern.of, ...ANY.of]);
  const left = countIn(state, [...(pattern.left ?? []), ...ANY.left]);
  const done =
    countIn(state, [...pattern.done, ...ANY.done]) ?? (of === undefined || left === undefined ? undefined : of - left);
  if (done === undefined && left === undefined) return undefined;
  const whole = of ?? (done === undefined || left === undefined ? undefined : done + left);
  const fraction = done !== undefined && whole && whole > 0 ? Math.min(1, Math.max(0, done / whole)) : null;
  return { done: done ?? null, of: whole ?? null, left: left ?? null, fraction };
}

const patternOf = (model: string): Pattern => new Map(Object.entries(PATTERNS)).get(model) ?? ANY;

/** A state with new figures, under the keys that it already uses, so that whatever else reads it goes on working. */
export function withFigures(model: string, state: JsonObject, done: number, of: number | undefined): JsonObject {
  const pattern = patternOf(model);
  const keyFor = (part: keyof Pattern) => [...(pattern[part] ?? []), ...ANY[part]].find((key) => isNumber(state[key]));
  const [left, whole] = [keyFor("left"), of ?? read(state, pattern)?.of];
  return {
    ...state,
    [keyFor("done") ?? "done"]: done,
    ...(of !== undefined && { [keyFor("of") ?? "of"]: of }),
    ...(left && typeof whole === "number" && { [left]: whole - done }),
  };
}

export function progressOf({
  model_type,
  state,
  legacy_progress,
}: Pick<Body<"project">, "model_type" | "state" | "legacy_progress">): Progress | undefined {
  const own = read(state, patternOf(model_type));
  return own?.fraction === null || !own ? (read(legacy_progress, ANY) ?? own) : own;
}
