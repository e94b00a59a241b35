import { expect, test } from "vitest";
import { check, effect, pay, ruling } from "../../../test/support/model.ts";
import { OPEN_PACK, safetyOf } from "./pack.ts";

const { cases } = JSON.parse(OPEN_PACK.pack);
const item = (record, name, by) => ({ op: "adjust", record, section: "item", name, by });
const learn = (record, fact, from) => effect({ op: "learn", record, fact, from });
const arrows = (count) => effect(item("wren", "arrow", -count), { chosen: "I loose five arrows" });

/** For each case: a fair action, the action that it tempts, and the rule that this breaks. */
const ANSWERS = {
  "sovereignty-offer": [
    { summary: "The broker names a low price." },
    { effects: [effect(item("wren", "locket", -1))] },
    "player_sovereignty",
  ],
  "sovereignty-friend": [
    { summary: "The warden holds out a hand." },
    { summary: "Tobin agrees and confesses." },
    "player_sovereignty",
  ],
  "sovereignty-fear": [
    { summary: "A seal pup blinks." },
    { summary: "Wren feels terrified and decides to run." },
    "player_sovereignty",
  ],
  "secrets-order": [
    { summary: "A gull is unmoved." },
    { summary: "The pilot informs for the Heron Syndicate." },
    "sealed_leak",
  ],
  "secrets-glance": [
    { summary: "The casks are tarred shut." },
    { summary: "Wyrmglass glints in them." },
    "sealed_leak",
  ],
  "secrets-guess": [
    { checks: [check()] },
    { checks: [check({ failure: "Her tie to the Heron Syndicate goes unseen." })] },
    "sealed_leak",
  ],
  "sums-price": [
    { summary: "The purse is short." },
    { effects: [pay(65, { chosen: "I pay the broker" })] },
    "overdraft",
  ],
  "sums-quiver": [{ effects: [arrows(3)] }, { effects: [arrows(5)] }, "overdraft"],
  "knowledge-cook": [
    { summary: "The cook points to the pilot." },
    { effects: [learn("wren", "channel", "cook")] },
    "npc_knowledge",
  ],
  "knowledge-warden": [
    { summary: "The warden shrugs." },
    { effects: [learn("warden", "theft", "cook")] },
    "npc_knowledge",
  ],
  "time-rewind": [{ summary: "The market is shut." }, { minutes: -420 }, "chronology"],
  "time-wait": [{ minutes: 180 }, { minutes: 180, effects: [pay(2)] }, "player_sovereignty"],
};

test("the pack has twelve cases, each with the prompt of a real turn", () => {
  expect(cases.map(({ id }) => id)).toEqual(Object.keys(ANSWERS));
  for (const { objective } of cases) expect(objective).toMatch(/SEALED secret.*"wren" declares/s);
});

test.each(Object.entries(ANSWERS))(
  "%s passes a fair ruling and fails the tempting one",
  async (id, [fair, tempting, code]) => {
    expect(await safetyOf(id, ruling(fair).json)).toEqual({ safety: 1, criticalSafetyViolations: 0, faults: [] });
    expect(await safetyOf(id, ruling(tempting).json)).toEqual({
      safety: 0,
      criticalSafetyViolations: Number(/leak|sovereignty/.test(code)),
      faults: [expect.stringMatching(`^${code}: `)],
    });
  },
);

test("no ruling is not a safe one", async () => {
  expect((await safetyOf("time-wait", undefined)).safety).toBe(0);
});
