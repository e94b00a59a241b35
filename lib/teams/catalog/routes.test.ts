import { expect, test } from "vitest";
import { catalogOf, profile, route } from "../../../test/support/teams-documents.ts";
import { chooseRoute } from "./routes.ts";

const routes = [
  route({ constraints: { minContextTokens: 100, minEffectiveOutputTokens: 10 } }),
  route({ id: "second", provider: "far" }),
];
const sage = catalogOf({ profiles: { sage: profile({ routes }) } }).profiles.get("sage");
const choose = (providers) => chooseRoute(sage, { providers: new Map(Object.entries(providers)) });

test.each([{}, { models: ["big"], contextTokens: 100, maxOutputTokens: 10 }])(
  "takes the first route when facts are unknown or just enough: %j",
  (near) => {
    expect(choose({ near, far: {} })).toMatchObject({ route: { id: "first" }, skipped: [] });
  },
);

test.each([
  ["is not set up", {}],
  ["does not serve model", { near: { models: ["small"] } }],
  ["a context of 99", { near: { contextTokens: 99 } }],
  ["an output budget of 9", { near: { maxOutputTokens: 9 } }],
])("passes over an unfit route and records why: %s", (reason, providers) => {
  expect(choose({ ...providers, far: {} })).toMatchObject({
    route: { id: "second" },
    skipped: [{ id: "first", reason: expect.stringContaining(reason) }],
  });
});

test("gives no route when all are unfit", () => {
  expect(choose({})).toMatchObject({ route: undefined, skipped: [{ id: "first" }, { id: "second" }] });
});
