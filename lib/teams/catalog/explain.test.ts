import { expect, test } from "vitest";
import { catalogOf, document, limits, profile, route, strategy } from "../../../test/support/teams-documents.ts";
import { explainCatalog } from "./explain.ts";

const explanation = explainCatalog(
  catalogOf(
    document({
      resourceRoots: { lore: "lore" },
      profiles: { sage: profile({ promptFiles: [{ root: "lore", path: "a.md" }] }) },
      strategies: { trial: strategy({ limits: limits({ maxConcurrent: 16 }) }) },
      catalogLayers: [
        { id: "cull", disable: { profiles: ["imp", "elf"] } },
        { id: "back", profiles: { imp: profile({ routes: [route({ provider: "far" })] }) } },
      ],
    }),
    {
      defaults: { id: "stock", profiles: { sage: profile(), imp: profile(), elf: profile() } },
      prompts: new Map([["lore/a.md", "The duke is a lich."]]),
    },
  ),
);

test("tells which layer defined, replaced, tombstoned or revived each name", () => {
  expect(
    explanation.profiles.map(({ name, layer, history }) => [
      name,
      layer,
      history.map((step) => `${step.layer} ${step.action}`),
    ]),
  ).toEqual([
    ["sage", "(root)", ["stock added", "(root) replaced"]],
    ["imp", "back", ["stock added", "cull tombstoned", "back revived"]],
  ]);
  expect(explanation.tombstones).toEqual([{ kind: "profiles", name: "elf", layer: "cull" }]);
});

test("gives routes, stages, effective limits and why an entry is inactive", () => {
  expect(explanation).toMatchObject({
    profiles: [{ inactive: null, routes: [{ model: "plain" }] }, { inactive: "none of its providers is set up (far)" }],
    teams: [{ limits: { maxMembers: 4 } }],
    strategies: [{ limits: { maxConcurrent: 4 }, stages: [{ id: "vote" }, { id: "tally" }] }],
  });
});

test("is plain JSON, which names prompt files without their contents", () => {
  const text = JSON.stringify(explanation);
  expect(JSON.parse(text)).toStrictEqual(explanation);
  expect(text).toContain("lore/a.md");
  expect(text).not.toContain("lich");
});
