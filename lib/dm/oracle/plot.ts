/** Clocks, and the secrets that say when they come out. One turn's changes to both. */
import * as z from "zod";
import { field, isNumber, isObject, type JsonObject, toNumber } from "../../campaign/json.ts";
import type { RowOf } from "../../campaign/rows.ts";
import { AnyJson } from "../../campaign/shapes.ts";
import type { State } from "../../campaign/state.ts";

const Conditional = z.object({
  text: z.string(),
  when: z.strictObject({
    at: z.string().optional(),
    after: z.array(z.string()).optional(),
    words: z.array(z.string()).optional(),
    clock: z.string().optional(),
    filled: z.number().optional(),
  }),
  advances: z.string().optional(),
  world: z.array(AnyJson).optional(),
  ending: z.boolean().optional(),
});
type Secret = z.infer<typeof Conditional> & { id: string };

const THREATS = ["COUNTDOWN_DEADLINE", "PRESSURE_ESCALATION"];
const CLOCK_KEYS = [
  ["filled", "segments"],
  ["done", "of"],
] as const;

function clockOf({ body: { state } }: RowOf<"project">) {
  for (const [key, sizeKey] of CLOCK_KEYS) {
    const [filled, size] = [field(state, key), field(state, sizeKey)];
    if (isObject(state) && isNumber(filled) && isNumber(size))
      return { state, key, filled: toNumber(filled), size: toNumber(size) };
  }
  return undefined;
}

export class Plot {
  readonly revealed: Secret[] = [];
  readonly #waiting: Secret[];
  readonly #filled = new Map<string, number>();

  constructor(private readonly state: State) {
    this.#waiting = [...state.all("secret")]
      .filter(({ sealed, body }) => sealed && field(body.payload, "when") !== undefined)
      .sort((a, b) => a.position - b.position)
      .flatMap(({ id, body }) => {
        const { data } = Conditional.safeParse(body.payload);
        return data ? [{ id, ...data }] : [];
      });
  }

  get ended(): boolean {
    return this.revealed.some(({ ending }) => ending);
  }

  /** A check has gone well here. At most one secret comes of it. */
  discover(place: string | undefined, says: (words: string) => boolean): string | undefined {
    const found = this.#ready().find(
      ({ when: { at, words, clock } }) =>
        clock === undefined && (at === undefined || at === place) && (words?.some(says) ?? true),
    );
    return found && this.#reveal(found);
  }

  /** Advances the oldest threat that the table can see, and gives its title. */
  press(): string | undefined {
    const threat = [...this.state.all("project")]
      .filter((project) => THREATS.includes(project.body.model_type) && this.#isRunning(project))
      .sort((a, b) => a.position - b.position)[0];
    if (threat) this.#advance(threat.id);
    return threat?.body.title;
  }

  /** The secrets whose clocks have come round. */
  omens(): string[] {
    const due = this.#ready().filter(({ when }) => {
      const project = when.clock === undefined ? undefined : this.state.get("project", when.clock);
      const clock = project && clockOf(project);
      return project && clock && (this.#filled.get(project.id) ?? clock.filled) >= (when.filled ?? clock.size);
    });
    return due.flatMap((secret) => (this.ended ? [] : [this.#reveal(secret)]));
  }

  projectUpdates(): JsonObject[] {
    return [...this.#filled].flatMap(([progress_id, filled]) => {
      const project = this.state.get("project", progress_id);
      const clock = project && clockOf(project);
      if (!clock) return [];
      const full = filled >= clock.size && { status: "COMPLETE", involuntary: "The clock filled." };
      return [{ progress_id, state: { ...clock.state, [clock.key]: filled }, ...full }];
    });
  }

  #ready(): Secret[] {
    const isOut = (id: string) => this.state.get("secret", id)?.sealed === false;
    return this.#waiting.filter((secret) => !this.revealed.includes(secret) && (secret.when.after ?? []).every(isOut));
  }

  #reveal(secret: Secret): string {
    this.revealed.push(secret);
    if (secret.advances !== undefined) this.#advance(secret.advances);
    return secret.text;
  }

  #isRunning(project: RowOf<"project">): boolean {
    const clock = clockOf(project);
    return !project.sealed && project.body.status === "ACTIVE" && clock !== undefined && clock.filled < clock.size;
  }

  #advance(id: string): void {
    const project = this.state.get("project", id);
    const clock = project && this.#isRunning(project) && clockOf(project);
    if (clock) this.#filled.set(id, Math.min(clock.size, (this.#filled.get(id) ?? clock.filled) + 1));
  }
}
