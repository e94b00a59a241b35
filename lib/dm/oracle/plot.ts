/** The secrets that say when they come out, and the leads that point to them. */
import * as z from "zod";
import { field, type Json } from "../../campaign/json.ts";
import type { RowOf } from "../../campaign/rows.ts";
import { AnyJson } from "../../campaign/shapes.ts";
import type { State } from "../../campaign/state.ts";
import type { CheckOutcome } from "../ruling.ts";
import type { Clocks } from "./clocks.ts";
import type { Discretion } from "./discretion.ts";
import type { Approach } from "./intent.ts";
import type { Stage } from "./stage.ts";

const names = z.array(z.string()).optional();

const Conditional = z.object({
  text: z.string(),
  when: z.strictObject({
    at: z.string().optional(),
    with: z.string().optional(),
    by: names,
    words: names,
    holding: names,
    outcome: z.enum(["success", "mixed", "failure", "any"]).optional(),
    after: names,
    unless: names,
    clock: z.string().optional(),
    filled: z.number().optional(),
  }),
  advances: z.string().optional(),
  gives: names,
  world: z.array(AnyJson).optional(),
  ending: z.boolean().optional(),
});
export type Secret = z.infer<typeof Conditional> & { row: RowOf<"secret"> };
type When = Secret["when"];

const Lead = z.object({ text: z.string(), until: z.string(), at: z.string().optional() });
export type Lead = z.infer<typeof Lead>;

const leadsIn = (list: Json | undefined): Lead[] =>
  Array.isArray(list) ? list.flatMap((lead) => Lead.safeParse(lead).data ?? []) : [];

export interface Attempt {
  place: string | undefined;
  /** Whom the words were spoken to, if it was speech. */
  listener: string | undefined;
  approach: Approach;
  outcome: CheckOutcome;
}

/** The outcomes that meet each `when.outcome`. */
const MEETS = {
  success: ["success"],
  mixed: ["success", "mixed"],
  failure: ["failure"],
  any: ["success", "mixed", "failure"],
};

export class Plot {
  readonly revealed: Secret[] = [];
  readonly #secrets: RowOf<"secret">[];
  readonly #waiting = new Map<string, Secret>();

  constructor(
    private readonly state: State,
    private readonly stage: Stage,
    private readonly clocks: Clocks,
    private readonly discretion: Discretion,
  ) {
    this.#secrets = [...state.all("secret")].sort((a, b) => a.position - b.position);
    for (const row of this.#secrets) {
      if (!row.sealed || field(row.body.payload, "when") === undefined) continue;
      const { data } = Conditional.safeParse(row.body.payload);
      if (data) this.#waiting.set(row.id, { ...data, row });
    }
  }

  get ended(): boolean {
    return this.revealed.some(({ ending }) => ending);
  }

  /** At most one secret comes of a check, and one whose words were said goes before one that asks for none. */
  discover({ place, listener, approach, outcome }: Attempt): Secret | undefined {
    const fitting = this.#ready().filter(
      ({ when }) =>
        when.clock === undefined &&
        (when.at === undefined || when.at === place) &&
        (when.with === undefined || when.with === listener) &&
        (when.by?.includes(approach) ?? true) &&
        (when.words?.some((words) => this.stage.says(words)) ?? true) &&
        (when.holding?.every((item) => this.stage.isCarried(item)) ?? true),
    );
    // To fail at the thing that was named is not to find something else instead.
    const named = fitting.filter(({ when }) => when.words);
    const meant = named.length > 0 ? named : fitting;
    return this.#revealFirst(meant.filter(({ when }) => MEETS[when.outcome ?? "mixed"].includes(outcome)));
  }

  /** The next secret whose clock has come round. */
  omen(): Secret | undefined {
    const isDue = ({ clock, filled }: When) => clock !== undefined && this.clocks.hasReached(clock, filled);
    return this.ended ? undefined : this.#revealFirst(this.#ready().filter(({ when }) => isDue(when)));
  }

  /** The clocks that a secret is waiting on. */
  watched(): Set<string | undefined> {
    return new Set(this.#ready().map(({ when }) => when.clock));
  }

  /** The clocks that secrets move, and so plain work must not. */
  driven(): Set<string | undefined> {
    return new Set([...this.#waiting.values()].map(({ advances }) => advances));
  }

  /** Leads come from what the table has seen, never from the secret that they point to. */
  leads(): Lead[] {
    const known = this.#secrets.filter(({ id }) => this.#isOut(id)).map(({ body }) => field(body.payload, "leads"));
    const posted = this.stage.all("place").map(({ id }) => this.stage.attribute(id, "leads"));
    const open = new Set(this.#ready().map(({ row }) => row.id));
    return [...posted, ...known].flatMap(leadsIn).filter(({ until }) => open.delete(until));
  }

  #isOut(id: string): boolean {
    return this.state.get("secret", id)?.sealed === false || this.revealed.some(({ row }) => row.id === id);
  }

  #ready(): Secret[] {
    const isOut = (id: string) => this.#isOut(id);
    return [...this.#waiting.values()].filter(
      ({ when }) => (when.after ?? []).every(isOut) && !when.unless?.some(isOut),
    );
  }

  #revealFirst(secrets: Secret[]): Secret | undefined {
    const secret = secrets.find(({ row }) => this.discretion.release(row));
    if (!secret) return undefined;
    this.#waiting.delete(secret.row.id);
    this.revealed.push(secret);
    return secret;
  }
}
