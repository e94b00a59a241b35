/** The projects that count in segments, and one turn's ticks of them. */
import { field, isNumber, isObject, type JsonObject, toNumber } from "../../campaign/json.ts";
import type { RowOf } from "../../campaign/rows.ts";
import type { State } from "../../campaign/state.ts";
import { canWriteBack } from "./changes.ts";
import type { Discretion } from "./discretion.ts";

const THREATS = ["COUNTDOWN_DEADLINE", "PRESSURE_ESCALATION"];
const CLOCK_KEYS = [
  ["filled", "segments"],
  ["done", "of"],
] as const;

export interface Clock {
  project: RowOf<"project">;
  state: JsonObject;
  key: string;
  filled: number;
  size: number;
  isThreat: boolean;
}

function clockOf(project: RowOf<"project">): Clock[] {
  const { state, model_type } = project.body;
  for (const [key, sizeKey] of CLOCK_KEYS) {
    const [filled, size] = [field(state, key), field(state, sizeKey)].map((n) => (isNumber(n) ? toNumber(n) : NaN));
    if (isObject(state) && filled !== undefined && size !== undefined && Number.isFinite(filled + size))
      return [{ project, state, key, filled, size, isThreat: THREATS.includes(model_type) }];
  }
  return [];
}

const isRunning = ({ project, filled, size }: Clock) => project.body.status === "ACTIVE" && filled < size;

export class Clocks {
  readonly #clocks: Map<string, Clock>;
  readonly #updates = new Map<string, JsonObject>();

  constructor(
    state: State,
    private readonly discretion: Discretion,
  ) {
    const projects = [...state.all("project")].sort((a, b) => a.position - b.position);
    this.#clocks = new Map(projects.flatMap(clockOf).map((clock) => [clock.project.id, clock]));
  }

  /** The rules move a hidden clock's update to the sealed side. */
  get updates(): JsonObject[] {
    return [...this.#updates.values()];
  }

  /** Oldest first. */
  running(): Clock[] {
    return [...this.#clocks.values()].filter(isRunning);
  }

  hasReached(id: string, filled: number | undefined): boolean {
    const clock = this.#clocks.get(id);
    return clock !== undefined && clock.filled >= (filled ?? clock.size);
  }

  /** Gives the clock, if it moved. */
  tick(id: string | undefined): Clock | undefined {
    const clock = id === undefined ? undefined : this.#clocks.get(id);
    if (!clock || !isRunning(clock)) return undefined;
    const filled = Math.min(clock.size, clock.filled + 1);
    const update = {
      progress_id: clock.project.id,
      state: { ...clock.state, [clock.key]: filled },
      ...(filled === clock.size && { status: "COMPLETE", involuntary: "The clock filled." }),
    };
    if (!canWriteBack(update) || !(clock.project.sealed || this.discretion.allows(update))) return undefined;
    clock.filled = filled;
    this.#updates.set(clock.project.id, update);
    return clock;
  }
}
