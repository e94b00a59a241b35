import { describe, expect, test } from "vitest";
import {
  catalogOf,
  document,
  limits,
  profile,
  refusal,
  route,
  strategy,
  tally,
  team,
  vote,
} from "../../../test/support/teams-documents.ts";
import { loadConfig } from "./config.ts";

const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const sage = (more) => ({ profiles: { sage: profile(more) } });
const trial = (more) => ({ strategies: { trial: strategy(more) } });
const seat = (more) => ({ teams: { court: team({ members: { jury: { profile: "sage", ...more } } }) } });
const prompts = (...paths) => ({
  resourceRoots: { lore: "lore" },
  ...sage({ promptFiles: paths.map((path) => ({ root: "lore", path })) }),
});
const layered = (catalogLayers, more = {}) => ({ configVersion: 2, ...sage(), catalogLayers, ...more });
const imp = (id, more = {}) => ({ id, profiles: { imp: profile(more) } });
const noImp = (id) => ({ id, disable: { profiles: ["imp"] } });

describe("migration", () => {
  test.each([{}, { configVersion: 1 }])(
    "a legacy document becomes version 2 with Strategy exposure off: %j",
    (version) => {
      expect(loadConfig({ ...version, profiles: { sage: { description: "Speaks." } } })).toStrictEqual({
        configVersion: 2,
        toolName: "legion",
        enableRunInBackground: true,
        enableStrategies: false,
        enableDurableRuns: false,
        durableRunPolicy: { maxStartsPerActivation: 16, maxConcurrentTasks: 4 },
        resourceRoots: {},
        maxResourceBytes: 65536,
        profiles: {
          sage: {
            description: "Speaks.",
            subagentProvider: "spawn",
            maxDepth: 3,
            defaultRunInBackground: true,
            result: "text",
          },
        },
        catalogLayers: [],
        teams: {},
        strategies: {},
      });
    },
  );

  test.each(
    Object.entries({
      catalogLayers: [{ id: "one" }],
      teams: { court: team() },
      strategies: { trial: strategy() },
      enableStrategies: true,
      enableDurableRuns: true,
      durableRunPolicy: { maxConcurrentTasks: 2 },
    }),
  )("a legacy document cannot use %s", (field, value) => {
    expect(refusal(() => loadConfig({ ...sage(), [field]: value })).message).toBe(`${field}: needs configVersion: 2`);
  });

  test("a legacy document may spell out the defaults", () => {
    const spelt = { ...loadConfig(sage()), configVersion: 1 };
    expect(loadConfig(spelt)).toEqual(loadConfig(sage()));
  });

  test("Strategy exposure and durable runs default off in version 2", () => {
    expect(loadConfig(document())).toMatchObject({ enableStrategies: false, enableDurableRuns: false });
  });
});

describe("fields", () => {
  test.each([
    ["an unknown version", { configVersion: 3 }, "configVersion: must be 1 or 2"],
    ["an unknown field", sage({ colour: "red" }), "profiles.sage.colour: unknown field"],
    ["null", { guidance: null }, "guidance: must not be null"],
    ["no profiles field", { profiles: undefined }, "profiles: is required"],
    ["no Profile", { profiles: {} }, "profiles: needs a Profile"],
    ["a bad name", { profiles: { Sage: profile() } }, "profiles.Sage: a name is"],
    ["the name __proto__", { profiles: JSON.parse('{"__proto__": {}}') }, "profiles.__proto__: a name is"],
    ["a blank description", sage({ description: " " }), "description: must not be blank"],
    ["half a surrogate pair", sage({ persona: "\ud800" }), "persona: must be well-formed"],
    ["an unknown default Profile", { defaultProfile: "constructor" }, 'defaultProfile: "constructor" is not among'],
    ["32 layers", { catalogLayers: many(32, (at) => ({ id: `l${at}` })) }, "catalogLayers: Too big"],
    ["a repeated layer id", { catalogLayers: [{ id: "a" }, { id: "a" }] }, 'catalogLayers[1]: repeats "a"'],
    [
      "a layer that defines and disables a name",
      { catalogLayers: [{ ...imp("a"), ...noImp("a") }] },
      "catalogLayers[0].disable.profiles[0]: this layer also",
    ],
    ["33 starts", { durableRunPolicy: { maxStartsPerActivation: 33 } }, "maxStartsPerActivation: Too big"],
    [
      "17 tasks",
      { durableRunPolicy: { maxStartsPerActivation: 32, maxConcurrentTasks: 17 } },
      "maxConcurrentTasks: Too big",
    ],
    ["more tasks than starts", { durableRunPolicy: { maxStartsPerActivation: 2 } }, "maxConcurrentTasks: is over"],
    ["resources over 4 MiB", { maxResourceBytes: 4 * 2 ** 20 + 1 }, "maxResourceBytes: Too big"],
    [
      "routes with agentOptions",
      sage({ routes: [route()], agentOptions: {} }),
      "agentOptions: cannot be given with routes",
    ],
    ["an empty toolFilter", sage({ toolFilter: {} }), "toolFilter: needs allow, deny or both"],
    ["a bad maxDepth", sage({ maxDepth: "deep" }), "maxDepth: must be a whole number"],
    ["an unknown result", sage({ result: "objective-v1" }), 'result: "objective-v1" is not one of'],
    ["no routes", sage({ routes: [] }), "routes: Too small"],
    ["9 routes", sage({ routes: many(9, (at) => route({ id: `r${at}` })) }), "routes: Too big"],
    ["a repeated route id", sage({ routes: [route(), route()] }), 'routes[1]: repeats "first"'],
    [
      "maxTokens under the minimum",
      sage({ routes: [route({ maxTokens: 9, constraints: { minEffectiveOutputTokens: 10 } })] }),
      "routes[0].maxTokens: is under",
    ],
    ["33 prompt files", prompts(...many(33, (at) => `${at}.md`)), "promptFiles: Too big"],
    ["a repeated prompt file", prompts("a.md", "a.md"), 'promptFiles[1]: repeats "lore/a.md"'],
    [
      "an unknown root",
      sage({ promptFiles: [{ root: "constructor", path: "a.md" }] }),
      'promptFiles[0].root: "constructor" is not',
    ],
    ["a duplicate root", { resourceRoots: { a: "lore", b: "lore" } }, "resourceRoots.b: repeats"],
    ["a Team with no member", { teams: { court: team({ members: {} }) } }, "members: needs a member"],
    ["a slot of 17", seat({ maxParticipants: 17 }), "maxParticipants: Too big"],
    ["a slot of under 0", seat({ minParticipants: -1 }), "minParticipants: Too small"],
    ["maxMembers of 17", { teams: { court: team({ limits: { maxMembers: 17 } }) } }, "maxMembers: Too big"],
    ["no stages", trial({ stages: [] }), "stages: Too small"],
    ["33 stages", trial({ stages: many(33, () => tally()) }), "stages: Too big"],
    ["a stage with no input", trial({ stages: [vote({ inputs: [] })] }), "stages[0].inputs: Too small"],
    ["a fanout of 17", trial({ stages: [vote({ count: 17 })] }), "stages[0].count: Too big"],
    ["another kind's field", trial({ stages: [tally({ count: 1 })] }), "stages[0].count: unknown field"],
    ...["plan-delta-v1", "objective-v1"].map((contract) => [
      `${contract} as a stage output`,
      trial({ stages: [vote({ output: { artifact: "a", contract } })] }),
      `output.contract: "${contract}" is not`,
    ]),
  ])("refuses %s", (_, change, message) => {
    const error = refusal(() => loadConfig(document(change)));
    expect(error.message).toContain(message);
    expect(error.code).toBe("CONFIG_INVALID");
  });

  test.each(["/a", "C:/a", "a\\b", "", "a//b", "a/", "./a", "a/../b", "a\0"])(
    "refuses the path %j, for a root or a file",
    (path) => {
      expect(refusal(() => loadConfig(document(prompts(path)))).message).toContain("promptFiles[0].path: must");
      expect(refusal(() => loadConfig(document({ resourceRoots: { lore: path } }))).message).toContain(
        "resourceRoots.lore: must",
      );
    },
  );

  test("stages are exactly delegate, fanout and synthesize", () => {
    const load = (kind) => loadConfig(document(trial({ stages: [vote(), tally({ kind })] })));
    for (const kind of ["delegate", "synthesize"])
      expect(load(kind).strategies.trial.stages.map((stage) => stage.kind)).toEqual(["fanout", kind]);
    expect(refusal(() => load("repeat")).message).toContain("stages[1].kind: ");
  });

  test.each(Object.entries({ maxAgents: 32, maxConcurrent: 16, deadlineMs: 86_400_000, maxOutputBytes: 2 ** 24 }))(
    "the limit %s is required, whole, and from 1 to %i",
    (name, most) => {
      const load = (value) => loadConfig(document(trial({ limits: limits({ [name]: value }) })));
      for (const value of [1, most]) expect(load(value).strategies.trial.limits[name]).toBe(value);
      for (const value of [undefined, 0, 1.5, most + 1])
        expect(refusal(() => load(value)).message).toContain(`limits.${name}: `);
    },
  );

  test.each(["maxTokens", "maxCostUsd"])("there is no limit %s", (name) => {
    const error = refusal(() => loadConfig(document(trial({ limits: limits({ [name]: 1 }) }))));
    expect(error.message).toBe(`strategies.trial.limits.${name}: unknown field`);
  });

  test("tells every fault at once", () => {
    const { problems } = refusal(() =>
      loadConfig(document({ toolName: 1, ...sage({ description: undefined }), extra: 1 })),
    );
    expect(problems.map(({ path }) => path).sort()).toEqual(["extra", "profiles.sage.description", "toolName"]);
  });

  test("the result is read-only data, apart from the document", () => {
    const given = document();
    const config = loadConfig(given);
    const open = (value) => typeof value === "object" && (!Object.isFrozen(value) || Object.values(value).some(open));
    expect(open(config)).toBe(false);
    given.strategies.trial.limits.maxAgents = 1;
    expect(config.strategies.trial.limits.maxAgents).toBe(8);
    expect(refusal(() => loadConfig(document(sage({ persona: () => "Code." })))).message).toContain("persona: ");
  });

  test("constructor is a name like any other", () => {
    const catalog = catalogOf({ profiles: { constructor: profile() }, defaultProfile: "constructor" });
    expect([...catalog.profiles.keys()]).toEqual(["constructor"]);
  });
});

describe("layers", () => {
  test("a new name adds", () => {
    expect(Object.keys(loadConfig(layered([imp("a")])).profiles)).toEqual(["imp", "sage"]);
  });

  test("a repeated name replaces the whole entry, the root maps last", () => {
    const layers = [imp("a", { persona: "Sly." }), imp("b", { description: "B." })];
    expect(loadConfig(layered(layers)).profiles.imp).toMatchObject({ description: "B." });
    expect(loadConfig(layered(layers)).profiles.imp).not.toHaveProperty("persona");
    expect(
      loadConfig(layered(layers, { profiles: { imp: profile({ description: "Root." }) } })).profiles.imp.description,
    ).toBe("Root.");
  });

  test("a tombstone disables a Profile, Team or Strategy, even an absent one", () => {
    const base = { ...imp("a"), teams: { court: team() }, strategies: { trial: strategy() } };
    const disable = { profiles: ["imp", "constructor"], teams: ["court"], strategies: ["trial"] };
    expect(loadConfig(layered([base, { id: "b", disable }]))).toEqual(loadConfig(layered([])));
  });

  test("a later definition revives", () => {
    expect(loadConfig(layered([imp("a"), noImp("b"), imp("c", { persona: "Back." })])).profiles.imp.persona).toBe(
      "Back.",
    );
  });

  test("references are checked after merging", () => {
    const early = { id: "a", strategies: { trial: strategy() } };
    expect(catalogOf(layered([early, { id: "b", teams: { court: team() } }])).strategies.has("trial")).toBe(true);
    const error = refusal(() => loadConfig(layered([imp("a"), noImp("b")], { defaultProfile: "imp" })));
    expect(error.message).toBe('defaultProfile: "imp" is disabled by layer "b"');
  });
});

describe("a Host's defaults", () => {
  const defaults = { ...imp("stock", { persona: "Stock." }), teams: { court: team() } };
  const load = (given) => loadConfig(given, { defaults });

  test("come first, so an entry can be replaced or tombstoned", () => {
    expect(load({ configVersion: 2 }).profiles.imp.persona).toBe("Stock.");
    expect(load(layered([imp("a", { persona: "Mine." })])).profiles.imp.persona).toBe("Mine.");
    expect(Object.keys(load(layered([noImp("a")])).profiles)).toEqual(["sage"]);
  });

  test("are replaced whole by a layer of the same id", () => {
    expect(load(layered([{ id: "stock" }]))).toEqual(loadConfig(layered([])));
  });

  test("reach a legacy document, with exposure still off", () => {
    expect(load(sage())).toMatchObject({ enableStrategies: false, teams: { court: {} } });
  });

  test("are checked like any layer", () => {
    expect(refusal(() => loadConfig(sage(), { defaults: {} })).message).toBe("defaults.id: is required");
  });
});
