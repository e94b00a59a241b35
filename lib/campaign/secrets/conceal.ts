/** Splits a delta into what the log may show and what it may only commit to. */
import type { Delta } from "../delta.ts";
import { Draft } from "../draft.ts";
import { field, isObject, type Json, type JsonObject } from "../json.ts";
import { quote, Refusal } from "../refusal.ts";
import { type Kind, type Opened, type Row, refKey } from "../rows.ts";
import type { State } from "../state.ts";
import { idOf } from "../world/apply.ts";
import { slotsOf, type WorldOp } from "../world/ops.ts";
import { open } from "./commitment.ts";
import { findSealed, idsCitedIn, SEALABLE } from "./find.ts";
import { splitOp } from "./split-op.ts";

export interface Concealed {
  /** The delta as it was given, when nothing in it is sealed. */
  shown: JsonObject;
  hidden: JsonObject | undefined;
  opened: Opened[];
}

const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

export function conceal(state: State, given: JsonObject, delta: Delta): Concealed {
  const revealed = rowsToReveal(state, delta);
  const sealed = new Sealedness(state, delta, revealed);
  const { hidden: givenHidden, seal, whisper, ...shown } = given;
  const hidden: JsonObject = {
    ...(delta.hidden && isObject(givenHidden) && givenHidden),
    ...(delta.seal && { seal }),
    ...(delta.whisper && { whisper }),
  };
  const hide = (key: string, items: Json[]) => {
    const already = hidden[key] ?? [];
    if (items.length > 0)
      hidden[key] = [...(Array.isArray(already) ? already : already === "" ? [] : [already]), ...items];
  };
  /** Moves to the sealed side the items of a list that touch something sealed. */
  function sort(from: JsonObject, key: string, split: (item: Json, index: number) => [Json[], Json[]]): void {
    const halves = listOf(from[key]).map(split);
    const moved = halves.flatMap(([, half]) => half);
    if (moved.length === 0) return;
    hide(key, moved);
    const kept = halves.flatMap(([half]) => half);
    if (kept.length > 0) from[key] = kept;
    else delete from[key];
  }
  const whole =
    <T>(items: T[] | undefined, isSealed: (item: T) => boolean) =>
    (item: Json, index: number): [Json[], Json[]] => {
      const parsed = items?.[index];
      return parsed !== undefined && isSealed(parsed) ? [[], [item]] : [[item], []];
    };
  const halved =
    (ops: WorldOp[] | undefined) =>
    (item: Json, index: number): [Json[], Json[]] => {
      const op = ops?.[index];
      return op ? splitOp(item, op, (kind, id) => sealed.has(kind, id)) : [[item], []];
    };

  sort(shown, "establish", halved(delta.establish));
  sort(shown, "world", halved(delta.world));
  sort(
    shown,
    "project_updates",
    whole(delta.project_updates, (update) => sealed.has("project", update.progress_id)),
  );
  // A book is the GM's until it is revealed.
  sort(
    shown,
    "files",
    whole(delta.files, ({ path }) => !state.get("file", path) || sealed.has("file", path)),
  );
  if (isObject(shown.correction)) {
    shown.correction = { ...shown.correction };
    sort(
      shown.correction,
      "amend",
      whole(delta.correction?.amend, ({ kind, id }) => sealed.has(kind, id)),
    );
  }
  const sources = shown.source_references;
  if (!Array.isArray(sources) && sealed.isCitedIn(sources)) shown.source_references = [sources ?? null];
  sort(
    shown,
    "source_references",
    whole(listOf(shown.source_references), (source) => sealed.isCitedIn(source)),
  );
  if (delta.rolls?.some((roll) => roll.depends_on?.some((id) => sealed.isCitedIn(id)))) {
    const named = delta.rolls.flatMap((roll) => roll.depends_on ?? []);
    hide(
      "source_references",
      named.filter((id) => sealed.isCitedIn(id)),
    );
    shown.rolls = listOf(shown.rolls).map((roll) => ({
      ...(isObject(roll) && roll),
      depends_on: listOf(field(roll, "depends_on")).filter((id) => !sealed.isCitedIn(id)),
    }));
  }

  const opened = revealed.map(open);
  return Object.keys(hidden).length > 0 ? { shown, hidden, opened } : { shown: given, hidden: undefined, opened };
}

function rowsToReveal(state: State, { reveal }: Delta): Row[] {
  if (!reveal) return [];
  const before = new Draft(state);
  const rows = new Set(reveal.map((named) => findSealed(before, named, "reveal")));
  for (const row of rows) {
    for (const needed of rowsNamedBy(row, state)) {
      if (!needed?.sealed || rows.has(needed)) continue;
      throw new Refusal(
        "sealed_leak",
        `reveal: ${quote(row.id)} names the sealed ${needed.kind} ${quote(needed.id)}. Reveal that too.`,
      );
    }
  }
  return [...rows];
}

function rowsNamedBy(row: Row, state: State): (Row | undefined)[] {
  if (row.kind === "fact") return row.body.about.map((id) => state.get("record", id));
  if (row.kind !== "value") return [];
  const { record, section, name, value } = row.body;
  if (section !== "knowledge") return [state.get("record", record)];
  const teller = typeof value === "string" ? value.match(/^told by (.*)/)?.[1] : undefined;
  return [state.get("record", record), state.get("fact", name), teller ? state.get("record", teller) : undefined];
}

/** Knows which rows are sealed once this turn's reveals and new secrets are counted. */
class Sealedness {
  readonly #changed = new Map<string, boolean>();

  constructor(
    private readonly state: State,
    { hidden, seal = [] }: Delta,
    revealed: Row[],
  ) {
    const add = (kind: Kind, id: string) => {
      if (!state.get(kind, id)) this.#changed.set(refKey({ kind, id }), true);
    };
    for (const op of [...(hidden?.establish ?? []), ...(hidden?.world ?? [])]) {
      if (op.op === "create" || op.op === "fact") add(op.op === "fact" ? "fact" : "record", op.id);
      for (const slot of slotsOf(op)) add("value", idOf(slot));
    }
    for (const { progress_id } of hidden?.project_updates ?? []) add("project", progress_id);
    for (const { sealed_id } of seal) add("secret", sealed_id);
    for (const row of revealed) this.#changed.set(refKey(row), false);
  }

  has(kind: Kind, id: string): boolean {
    return this.#changed.get(refKey({ kind, id })) ?? this.state.get(kind, id)?.sealed ?? false;
  }

  /** A source such as "sealed:ambush" or "project:clock-2". A book's name is the GM's to cite in the open. */
  isCitedIn(source: Json | undefined): boolean {
    return idsCitedIn(source).some((id) => SEALABLE.some((kind) => kind !== "file" && this.has(kind, id)));
  }
}
