import { expect, test } from "vitest";
import * as z from "zod";
import {
  catalogOf,
  document,
  profile,
  refusal,
  strategy,
  tally,
  team,
  vote,
} from "../../test/support/teams-documents.ts";
import { BUILT_IN_CONTRACTS, contractsByName, FindingsV1, ReviewV1 } from "./contracts.ts";

const shape = z.strictObject({ guilty: z.boolean() });

test("a Host adds a versioned contract, with or without the built-in ones in its list", () => {
  const output = { artifact: "verdict", contract: "verdict-v1" };
  const given = document({
    profiles: { sage: profile(), judge: profile({ result: "verdict-v1" }) },
    teams: { court: team({ members: { ...team().members, chair: { profile: "judge" } } }) },
    strategies: { trial: strategy({ stages: [vote(), tally({ output })], completion: output }) },
  });
  const compile = (shape, ...more) => catalogOf(given, { contracts: [...more, { name: "verdict-v1", shape }] });
  expect(compile(shape).profiles.get("judge")?.result.shape).toBe(shape);
  expect(compile(shape, ...BUILT_IN_CONTRACTS).generationId).toBe(compile(shape).generationId);
  expect(compile(shape.extend({ why: z.string() })).generationId).not.toBe(compile(shape).generationId);
  expect(refusal(() => catalogOf(given)).message).toContain('"verdict-v1" is not one of');
});

test.each([
  ["verdict", "must end in a version"],
  ["review-v1", "taken"],
  ["objective-v1", "taken"],
  ["plan-delta-v1", "taken"],
  ["mine-v2", "taken"],
])("refuses to add %s: %s", (name, cause) => {
  expect(
    refusal(() =>
      contractsByName([
        { name: "mine-v2", shape },
        { name, shape },
      ]),
    ).message,
  ).toContain(cause);
});

test.each([
  ["findings-v1", FindingsV1, { decisions: [], openRisks: [] }, {}],
  ["review-v1", ReviewV1, { verdict: "block" }, { severity: "high", recommendation: "Cut it." }],
])("%s needs evidence that is not blank, and takes no other field", (_, contract, top, each) => {
  const accepts = (evidence, more = {}) =>
    contract.safeParse({
      summary: "A leak.",
      findings: [{ title: "Leak", detail: "Told.", evidence, ...each }],
      verification: [],
      ...top,
      ...more,
    }).success;
  const good = { source: "scene", detail: "line 2" };
  expect(accepts([good])).toBe(true);
  for (const bad of [[], [{ ...good, source: " " }], [{ ...good, detail: "" }]]) expect(accepts(bad)).toBe(false);
  expect(accepts([good], { mood: "grim" })).toBe(false);
});
