import fc from "fast-check";
import { at, clock, create, secret } from "./world.ts";

const oneOf = (...values) => fc.constantFrom(...values);
const list = (item) => fc.array(item, { minLength: 1, maxLength: 2 });
const some = (fields, share = 3) =>
  fc
    .record(
      Object.fromEntries(
        Object.entries(fields).map(([key, value]) => [
          key,
          fc.oneof({ arbitrary: fc.constant(undefined), weight: share }, value),
        ]),
      ),
    )
    .map((object) => Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)));

const record = oneOf("ila", "ila", "bram", "chest", "guard", "spy");
const item = oneOf("gem", "rope");
const amount = oneOf(1, 2, 0.1, 0.25, 7, -1, -0.1, -3);
const plain = oneOf("Rain.", "a\0b", "é🎲", "");
const canary = fc.nat(5).map((n) => `CANARY-${n}X9000`);

const op = (text) =>
  fc.oneof(
    fc.record({ op: oneOf("set"), record, attribute: oneOf("mood", "__proto__"), value: text }),
    fc.record({ op: oneOf("adjust"), record, item, by: amount }),
    fc.record({ op: oneOf("clear"), record, attribute: oneOf("mood") }),
    fc.record({ op: oneOf("transfer"), from: oneOf("chest"), to: record, item: oneOf("gem"), quantity: oneOf(1, 0.5) }),
  );

const part = (text, projects) => ({
  world: list(op(text)),
  ledger_append: list(fc.record({ account: oneOf("coin", "oil"), amount, unit: oneOf("coin"), memo: text })),
  recap_append: list(text),
  timeline_append: list(fc.record({ summary: text })),
  project_updates: list(fc.tuple(projects, text).map(([id, title]) => clock(id, { title }))),
});

const turnNumber = fc.integer({ min: 1, max: 8 });
const storyId = (kind) => fc.tuple(turnNumber, oneOf("", "sealed:")).map(([n, side]) => `${kind}:t${n}:${side}0`);

export const anyDelta = fc.oneof(
  {
    weight: 6,
    arbitrary: some({
      ...part(plain, oneOf("open", "open", "doom")),
      status_patch: fc.record({
        location: plain,
        campaign_time: fc.tuple(fc.nat(50), oneOf("campaign", "dream")).map((time) => at(...time)),
      }),
      hidden: some(part(canary, oneOf("doom")), 2),
      seal: list(fc.tuple(oneOf("s1", "s2"), canary).map((fields) => secret(...fields))),
      rolls: oneOf([{ dice: "2d6 + 1" }], [{ dice: "1d20", faces: [4] }]),
    }),
  },
  fc.constant({ hidden: { world: [create("spy", "npc")] } }),
  {
    weight: 2,
    arbitrary: fc.record({
      reveal: fc
        .oneof(oneOf("s1", "s2", "spy", "doom", "ila/attribute/mood"), storyId("ledger"), storyId("recap"))
        .map((id) => [id]),
    }),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      undo: some({ from: turnNumber.map((n) => `t${n}`) }).map((from) => ({ reason: "A slip.", ...from })),
    }),
  },
  fc
    .tuple(storyId("ledger"), oneOf({ amount: 3 }, { remove: true }))
    .map(([id, fix]) => ({ correction: { reason: "A slip.", amend: [{ kind: "ledger", id, ...fix }] } })),
  fc.constant({ rotate_seed: true }),
);

/** Deltas for the CAMP campaign, whose committed turns are named t1, t2 and so on. Some will be refused. */
export const anyPlay = (turns) => fc.array(anyDelta, { minLength: turns >> 1, maxLength: turns, size: "max" });
