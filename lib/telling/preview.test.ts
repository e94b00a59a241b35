import { expect, test } from "vitest";
import { memoryTable } from "../../test/support/memory-table.ts";
import { CAMP, clock, create, secret } from "../../test/support/world.ts";
import { NO_HISTORY } from "../campaign/decide.ts";
import { Keys } from "../campaign/keys.ts";
import { rehearse } from "../dm/rehearse.ts";
import { Names } from "./names.ts";
import { previewLines } from "./preview.ts";
import { tell } from "./turn.ts";

/** The GM's preview of a delta, and what the table is told once it commits. */
async function previewAndTelling(delta) {
  const { rows } = await memoryTable({
    ...CAMP,
    hidden: {
      world: [create("thief", "npc"), { op: "set", record: "ila", attribute: "curse", value: 1 }],
      project_updates: [clock("ambush")],
    },
  });
  const table = { state: rows, history: NO_HISTORY, keys: new Keys("a key") };
  const turn = { turn_id: "1", declaration: "I wait.", entered_by: "gm" };
  const [decision] = await rehearse(table, [turn], () => ({ delta }));
  const changes = decision.changes.map(({ kind, id, before, after }) => ({
    kind,
    id,
    sealed: (after ?? before).sealed,
    before: before?.body ?? null,
    after: after?.body ?? null,
  }));
  return { ...previewLines({ delta, changes }, new Names()), told: tell(decision.transaction.entry, new Names()) };
}

test("a change that moves to the sealed side is not previewed as the table's to read", async () => {
  const { open, sealed, told } = await previewAndTelling({
    world: [
      { op: "adjust", record: "ila", attribute: "hp", by: -1 },
      { op: "adjust", record: "ila", attribute: "curse", by: 1 },
      { op: "rename", record: "thief", name: "Magpie" },
      { op: "transfer", from: "ila", to: "thief", item: "rope", quantity: 1 },
    ],
    project_updates: [{ progress_id: "ambush", state: { done: 1, of: 4 } }],
  });
  expect(open).toEqual(["ila: −1 hp", "ila: −1 rope"]);
  expect(open).toEqual(told.changes);
  expect(sealed).toHaveLength(4);
});

test("a sealed row is not previewed as revealed for sharing an id with one that is", async () => {
  const { open } = await previewAndTelling({
    reveal: [{ kind: "record", id: "thief" }],
    seal: [secret("thief", "She works for the duke.")],
  });
  expect(open).toEqual(["Reveals: Thief"]);
});
