/** Turns a referee's action, and how its checks came out, into a delta. The sums are done here, not by the model. */
import * as z from "zod";
import { decimalOf, numberFrom } from "../campaign/decimal.ts";
import { field, isNumber, isObject, type Json, type JsonObject } from "../campaign/json.ts";
import { Refusal } from "../campaign/refusal.ts";
import { STATUS_ID } from "../campaign/rows.ts";
import type { State } from "../campaign/state.ts";
import { timeAfter } from "../campaign/time.ts";
import { Action, type Effect, OUTCOMES } from "./ruling.ts";

const MAX_CHECKS = 3;

/** An action whose checks have been settled. It becomes a delta only against a head, so a held one does not go stale. */
export const Settled = z.object({
  action: Action,
  outcomes: z.array(z.enum(OUTCOMES)),
  reasoning: z.string(),
  sources: z.array(z.object({ source: z.string(), sealed: z.boolean() })),
});
export type Settled = z.infer<typeof Settled>;

/** A check's words belong in its label, which can be left out if the roll is abandoned. */
const withoutNotes = (dice: string): string => dice.replace(/\[[^\]]*\]|#.*/gs, "").trim();

export const rollsOf = ({ checks }: Action): JsonObject[] =>
  checks.map(({ label, dice, difficulty, partial, depends_on }) => ({
    dice: withoutNotes(dice) + (label.trim() && ` # ${label.replace(/\s+/g, " ").slice(0, 100).toWellFormed()}`),
    difficulty,
    partial: partial ?? undefined,
    depends_on: depends_on.length > 0 ? depends_on : undefined,
  }));

/** What the table is told happened. */
export const accountOf = ({ action, outcomes }: Pick<Settled, "action" | "outcomes">): string =>
  [action.summary, ...action.checks.map((check, index) => check[outcomes[index] ?? "success"])].join(" ").trim();

export function deltaOf(state: State, settled: Settled, seat: string | null | undefined): JsonObject {
  const { action, outcomes, reasoning, sources } = settled;
  if (action.checks.length > MAX_CHECKS)
    throw new Refusal("invalid_request", `An action has at most ${MAX_CHECKS} checks.`);
  const writer = new DeltaWriter(state, seat);
  for (const effect of action.effects) {
    const { when, check } = effect;
    const certain = when === "establish" || when === "always";
    if (!certain && !action.checks[check - 1]) {
      throw new Refusal(
        "invalid_request",
        `An effect on "${when}" names check ${check}, and this action has ${action.checks.length}.`,
      );
    }
    if (certain || when === outcomes[check - 1]) writer.write(effect);
  }
  writer.passTime(action.minutes);
  const account = accountOf(settled);
  if (account) writer.add(false, "recap_append", { text: account, provenance: "GENERATED_CANON" });
  for (const { source, sealed } of sources) writer.add(sealed, "source_references", source);
  // The reasoning and the outcomes not taken are sealed, and committed to like any secret.
  writer.add(true, "source_references", { ruling: { reasoning, ...action } });
  return writer.delta;
}

class DeltaWriter {
  readonly #open = new Map<string, Json[]>();
  readonly #hidden = new Map<string, Json[]>();
  readonly #patch: JsonObject = {};
  readonly #projects = new Map<string, Json>();
  readonly #status;

  constructor(
    private readonly state: State,
    private readonly seat: string | null | undefined,
  ) {
    this.#status = state.get("status", STATUS_ID)?.body;
  }

  get delta(): JsonObject {
    const status_patch = Object.keys(this.#patch).length > 0 ? this.#patch : undefined;
    return { ...Object.fromEntries(this.#open), status_patch, hidden: Object.fromEntries(this.#hidden) };
  }

  add(hidden: boolean, key: string, item: Json): void {
    const side = hidden ? this.#hidden : this.#open;
    side.set(key, [...(side.get(key) ?? []), item]);
  }

  passTime(minutes: number): void {
    const time = timeAfter(this.#status?.campaign_time ?? null, minutes);
    if (time) this.#patch.campaign_time = time;
  }

  write({ when, hidden, reason, chosen, involuntary, change }: Effect): void {
    const consent = { ...(chosen.trim() && { chosen }), ...(involuntary.trim() && { involuntary }) };
    const world = (op: JsonObject) =>
      this.add(hidden, when === "establish" ? "establish" : "world", {
        ...op,
        ...consent,
        ...(when === "establish" && reason && { reason }),
      });
    const inTheOpen = () => {
      if (hidden)
        throw new Refusal(
          "invalid_request",
          `"${change.op}" changes the status, which everyone sees, so it cannot be hidden.`,
        );
    };
    switch (change.op) {
      case "create":
      case "transfer":
      case "fact":
        world(change);
        break;
      case "set":
      case "adjust":
      case "clear": {
        const { section, name, ...rest } = change;
        world({ ...rest, [section]: name });
        break;
      }
      case "bound": {
        const { record, section, name, min, max } = change;
        world({ op: "set", record, [section]: name, provenance: "BOUNDED", bounds: { min, max } });
        break;
      }
      case "learn":
        world({
          op: "learn",
          record: change.record,
          fact: change.fact,
          ...(change.from ? { from: change.from } : { witnessed: true }),
        });
        break;
      case "ledger": {
        const { op, ...entry } = change;
        if (when === "establish")
          throw new Refusal("first_establishment", "A ledger entry cannot be established: that would mend a sum.");
        this.add(hidden, "ledger_append", { ...entry, ...consent });
        if (!hidden) this.#count(entry.account, entry.amount);
        break;
      }
      case "project": {
        const { op, state: pairs, ...fields } = change;
        const before =
          this.#projects.get(fields.progress_id) ?? this.state.get("project", fields.progress_id)?.body.state;
        const state = {
          ...(isObject(before) && before),
          ...Object.fromEntries(pairs.map(({ key, value }) => [key, value])),
        };
        if (pairs.length > 0) this.#projects.set(fields.progress_id, state);
        this.add(hidden, "project_updates", { ...fields, ...consent, ...(pairs.length > 0 && { state }) });
        break;
      }
      case "seal":
        // Changing a secret in the turn that tests it is how a referee would cheat.
        if (this.state.get("secret", change.id))
          throw new Refusal("first_establishment", "A secret with that id exists, and stands as it is. Use a new id.");
        this.add(false, "seal", { sealed_id: change.id, scope: "ruling", payload: change.text, terms: change.terms });
        break;
      case "reveal":
        this.add(false, "reveal", change.id);
        break;
      case "whisper":
        if (!this.seat)
          throw new Refusal(
            "invalid_request",
            "This declaration has no seat to whisper to. Reveal it, or leave it sealed.",
          );
        this.add(false, "whisper", { sealed_id: change.id, seat: this.seat });
        break;
      case "scene":
        inTheOpen();
        Object.assign(
          this.#patch,
          change.location && { location: change.location },
          change.phase && { phase: change.phase },
        );
        break;
      case "party": {
        inTheOpen();
        const before = this.#patch.condition ?? this.#status?.condition;
        this.#patch.condition = { ...(isObject(before) ? before : { was: before }), [change.name]: change.value };
        break;
      }
      case "event":
        this.add(hidden, "timeline_append", {
          summary: change.summary,
          provenance: hidden ? "SEALED" : "GENERATED_CANON",
        });
    }
  }

  /** Keeps the status's resource of the same name in step with the ledger. */
  #count(account: string, amount: number): void {
    const resources = this.#patch.resources ?? this.#status?.resources;
    const held = field(resources, account);
    if (isObject(resources) && isNumber(held))
      this.#patch.resources = { ...resources, [account]: numberFrom(decimalOf(held).plus(amount)) };
  }
}
