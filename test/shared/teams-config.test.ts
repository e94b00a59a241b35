import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { compileCatalog } from "../../lib/teams/catalog/compile.ts";
import { loadConfig } from "../../lib/teams/catalog/config.ts";
import { compilePlan, openPlan } from "../../lib/teams/plan.ts";
import { readRequest } from "../../lib/teams/request.ts";
import { readCatalog } from "../support/catalog.ts";
import { hasShared, sharedFile } from "../support/shared.ts";

const bytes = (name) => sharedFile(`teams-fixtures/config/${name}`);
const fixture = (name) => JSON.parse(bytes(name).toString());
const cases = (name) => (hasShared ? fixture(name) : []);
const coded = (code) => expect.objectContaining({ name: "TeamsError", code });

const host = {
  providers: new Map([
    ["acme", {}],
    ["local", {}],
  ]),
  defaultRoute: { provider: "acme", model: "quill-1" },
};

describe.skipIf(!hasShared)("the recorded teams configs", () => {
  let directory;
  beforeAll(() => {
    directory = mkdtempSync(join(tmpdir(), "teams-"));
    mkdirSync(join(directory, "prompts"));
    writeFileSync(join(directory, "prompts/house-rules.md"), bytes("prompts/house-rules.md"));
  });
  afterAll(() => rmSync(directory, { recursive: true }));

  const read = (document) => {
    const file = join(directory, "teams.json");
    writeFileSync(file, JSON.stringify(document));
    return readCatalog({ file, host });
  };

  test.each(["v2", "legacy"])("%s normalises as recorded, and compiles with no warning", async (name) => {
    expect(loadConfig(fixture(`${name}.json`))).toStrictEqual(fixture(`${name}.effective.json`));
    expect((await read(fixture(`${name}.json`))).warnings).toEqual([]);
  });

  test.each(cases("rejected.json"))("$name is refused in the $phase phase", async ({ document, phase, code }) => {
    const refusal = coded(code ?? "CONFIG_INVALID");
    await expect(read(document)).rejects.toThrow(refusal);
    if (phase === "load") return expect(() => loadConfig(document)).toThrow(refusal);
    const config = loadConfig(document);
    const compile = () => compileCatalog(config, { host, prompts: new Map([["table/absent.md", "Found."]]) });
    if (phase === "compile") expect(compile).toThrow(refusal);
    else expect(compile).not.toThrow();
  });

  test.each(cases("narrowing.json"))("narrowing to $limits", async ({ strategy, limits, effective, code }) => {
    const catalog = await read(fixture("v2.json"));
    const request = { strategy, objective: "Force the gate.", limits };
    const ways = [
      () => compilePlan(catalog, request),
      () => readRequest(catalog, { kind: "strategy", ...request }).plan,
    ];
    for (const plan of ways) {
      if (code) expect(plan).toThrow(coded(code));
      else expect(openPlan(plan(), catalog).limits).toEqual(effective);
    }
  });
});
