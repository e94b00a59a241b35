/** One turn's changes to the world. A secret's effects were written long before, so each is tried before it is kept. */
import { Draft } from "../../campaign/draft.ts";
import { isNumber, isObject, type Json, type JsonObject, toNumber } from "../../campaign/json.ts";
import { Refusal } from "../../campaign/refusal.ts";
import { checkKeys, checkName } from "../../campaign/rules/keys.ts";
import type { State } from "../../campaign/state.ts";
import { applyOp, idOf } from "../../campaign/world/apply.ts";
import { slotsOf, WorldOp } from "../../campaign/world/ops.ts";
import type { Discretion } from "./discretion.ts";

const MOST_OPS = 50;
/** Rules that turn on these need a judgement, which the oracle does not have. */
const GMS_OWN = ["provenance", "bounds", "known_by", "witnessed", "chosen"];

function passes(attempt: () => void): boolean {
  try {
    attempt();
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** Another engine's rows may hold keys that no turn of ours may write back. */
export const canWriteBack = (value: Json): boolean => passes(() => checkKeys(value));

export class Changes {
  readonly world: JsonObject[] = [];
  readonly #ops: WorldOp[] = [];

  constructor(
    private readonly state: State,
    private readonly discretion: Discretion,
  ) {}

  /** False if the rules would refuse it, and then it is left out. */
  make(given: Json): boolean {
    if (!isObject(given) || GMS_OWN.some((key) => key in given) || this.#ops.length >= MOST_OPS) return false;
    const written = { involuntary: "So the story went.", ...given };
    const { data: op } = WorldOp.safeParse(written);
    if (!op || op.op === "learn" || !op.involuntary?.trim()) return false;
    if (!this.discretion.allows(written) || !canWriteBack(written) || !this.#holds(op)) return false;
    this.#ops.push(op);
    this.world.push(written);
    return true;
  }

  #holds(op: WorldOp): boolean {
    const slots = slotsOf(op);
    const before = slots.map((slot) => this.state.get("value", idOf(slot)));
    if (before.some((row) => row?.sealed || row?.body.provenance === "BOUNDED")) return false;
    const draft = new Draft(this.state);
    const applies = passes(() => {
      for (const { name } of slots) checkName(name);
      for (const each of [...this.#ops, op]) applyOp(draft, each, "EXACT");
    });
    const isSound = ({ section, value }: { section: string; value?: Json }) =>
      value !== undefined && value !== null && (section !== "item" || (isNumber(value) && toNumber(value) >= 0));
    return applies && slots.flatMap((slot) => draft.get("value", idOf(slot))?.body ?? []).every(isSound);
  }
}
