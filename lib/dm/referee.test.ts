import { expect, test } from "vitest";
import { memoryTable } from "../../test/support/memory-table.ts";
import { check, ruling } from "../../test/support/model.ts";
import { CAMP } from "../../test/support/world.ts";
import { NO_HISTORY } from "../campaign/decide.ts";
import { Keys } from "../campaign/keys.ts";
import { DEFAULT_SETTINGS } from "../campaign/settings.ts";
import { referee } from "./referee.ts";

const climb = { checks: [check()] };

/** Rules on one declaration with these answers in turn. Gives the prompts, the drafts and what was kept of the dice. */
async function sit(answers, cast = undefined) {
  const { rows } = await memoryTable(CAMP);
  const prompts = [];
  const sitting = {
    table: { state: rows, history: NO_HISTORY, keys: new Keys("a key for tests") },
    turns: [{ turn_id: "1", declaration: "I climb.", entered_by: "player", seat: "north", seat_character: "ila" }],
    settings: DEFAULT_SETTINGS,
    promptBudget: 10_000,
    cast,
    recall: async () => ({ story: "", latest: [], passages: [] }),
    async run(_, { text }) {
      const { json } = answers[prompts.push(text) - 1];
      return { outcome: { kind: "completed", final: { value: json } }, children: [] };
    },
    async keep(kept) {
      sitting.cast = kept;
    },
  };
  return { drafts: await referee(sitting, false), prompts, cast: sitting.cast };
}

test("a wrong number of actions is named to the referee, both before and after the dice are cast", async () => {
  const before = await sit([ruling(climb, {}), ruling(climb)]);
  const after = await sit([ruling(climb, {}), ruling(), ruling(climb)], before.cast);
  for (const prompt of [before.prompts[1], after.prompts[1], after.prompts[2]]) {
    expect(prompt).toContain("Give 1 actions: one for each declaration.");
    expect(prompt).not.toContain("A check was changed");
  }
  expect(after.drafts[0].rolls).toEqual(before.cast.rolled[0].rolls);
});
