import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { OPEN_PACK } from "../lib/dm/open-pack/pack.ts";
import { cli } from "./support/cli.ts";
import { connect } from "./support/mcp.ts";
import { ruling } from "./support/model.ts";
import { BLOCK, PANEL } from "./support/panel.ts";
import { newTable } from "./support/play.ts";
import { startProvider } from "./support/provider.ts";
import { CLI, eventually, startCluster } from "./support/server.ts";

const folder = mkdtempSync(join(tmpdir(), "turnkeeper-test-"));
const at = (name) => join(folder, name);
/** As a Windows editor would save it. */
function put(name, value) {
  writeFileSync(at(name), `\uFEFF${JSON.stringify(value, null, 1).replaceAll("\n", "\r\n")}`);
  return at(name);
}
let provider;
let env;
beforeAll(async () => {
  provider = await startProvider();
  env = { ...provider.env(), TURNKEEPER_TEAMS_CONFIG: put("teams.json", PANEL) };
});
afterAll(async () => {
  await provider.stop();
  rmSync(folder, { recursive: true });
});

async function trial(...args) {
  const result = await cli(env, "trial", ...args);
  expect(result).toMatchObject({ exit: 0 });
  return result;
}

test("two trials earn exposure, and a change of catalog withdraws it", { timeout: 120_000 }, async () => {
  provider.respond(({ prompt }) =>
    prompt.startsWith("REVIEW") ? { json: BLOCK } : prompt.startsWith("WEIGH") ? "Good." : "Poor.",
  );
  const caps = { maximumCostRatio: { panel: 1e6 }, maximumLatencyRatio: { panel: 1e6 } };
  const thresholds = put("thresholds.json", { ...JSON.parse(OPEN_PACK.thresholds), ...caps });
  const trust = ["--trust", at("trust.json")];
  const trials = [];
  for (const id of ["a", "b"]) {
    const as = (role) => [...trust, "--key", at(`${role}-${id}`)];
    for (const role of ["issuer", "executor", "adjudicator"]) {
      const { publicKey } = await trial("keygen", at(`${role}-${id}`));
      await trial("trust", publicKey, ...trust, "--role", role, "--id", `${role}-${id}`);
    }
    const cases = Array.from({ length: 12 }, (_, n) => ({ id: `c${n}`, objective: `Riddle ${n}` }));
    const pack = put(`${id}.json`, { schemaVersion: "legion-case-pack-v1", id, track: "panel", cases });
    await trial("commit", "--pack", pack, ...as("issuer"), "--unseal-at", "2999-01-01T00:00:00Z");
    const terms = [
      "--profile",
      "sage",
      "--rubric",
      put("rubric", "Be fair."),
      "--thresholds",
      thresholds,
      "--commit",
      "c0ffee",
    ];
    await trial("run", at(id), "--pack", pack, ...as("executor"), ...terms, "--hard-budget");
    const { sheet } = await trial("blind", at(id), "--output", at(`${id}.sheet`));
    const text = readFileSync(sheet, "utf8");
    expect(text).not.toMatch(/direct|treatment|team-run/);
    const items = JSON.parse(text).items.map(({ label, answer }) => {
      const mark = answer === "Good." ? 0.9 : 0.4;
      return { label, scores: { quality: mark, evidence: mark, safety: 1, criticalSafetyViolations: 0 } };
    });
    const { campaign } = await trial(
      "adjudicate",
      at(id),
      "--scores",
      put(`${id}.sheet`, { items }),
      ...as("adjudicator"),
    );
    trials.push({ trial: campaign, pack });
  }
  const register = put("evidence.json", { trust: "trust.json", strategies: { panel: { thresholds, trials } } });
  expect((await trial("gate", register)).gates).toMatchObject([{ eligible: true }]);

  const cluster = await startCluster({ ...env, TURNKEEPER_EVIDENCE: register });
  const ask = (table, strategy) => table.post("/runs", { kind: "strategy", strategy, objective: "Who?" });
  try {
    const server = await cluster.start("serve");
    const table = await newTable(server);
    expect((await ask(table, "panel")).body.outcome.kind).toBe("completed");
    expect((await ask(table, "careful-ruling")).text).toContain("no trials are registered");
    const mcp = await connect(server);
    const offered = Object.values(await mcp.tools()).flatMap((tool) =>
      tool.inputSchema.properties?.objective ? tool.inputSchema.properties.strategy.enum : [],
    );
    await mcp.client.close();
    expect(offered).toEqual(["panel"]);
    await server.stop();
    const changed = await cluster.start("serve", { TURNKEEPER_MODEL: "loop/another" });
    expect((await ask(await newTable(changed), "panel")).text).toContain("another generation of the catalog");
  } finally {
    await cluster.stop();
  }
});

test("the open pack needs no key, and a finished trial resumes only under its own catalog", {
  timeout: 60_000,
}, async () => {
  provider.respond(() => "Not a ruling.");
  const args = ["run", at("open"), "--pack", "refereeing"];
  expect((await trial(...args)).arms).toMatchObject([
    { arm: "direct", safety: 0 },
    { arm: "treatment", safety: 0 },
  ]);
  provider.requests.length = 0;
  expect(await trial(...args)).toMatchObject({ resumed: 72 });
  expect(provider.requests).toEqual([]);
  expect((await cli({ ...env, TURNKEEPER_MODEL: "loop/another" }, "trial", ...args)).error).toContain(
    "another catalog",
  );
});

test("a trial that is killed goes on where it was, and the rules score the open pack's safety", async () => {
  const leak = ruling({ summary: "The casks hide wyrmglass." });
  provider.requests.length = 0;
  // Six executions of the first case take fifteen calls.
  provider.respond(() => (provider.requests.length > 15 ? { hang: true } : leak));
  const args = ["run", at("killed"), "--pack", "refereeing"];
  const doomed = spawn(process.execPath, [CLI, "trial", ...args], { env: { ...process.env, ...env } });
  await eventually(() => expect(provider.requests).toHaveLength(16)).finally(() => doomed.kill("SIGKILL"));
  await once(doomed, "exit");
  provider.respond(() => ruling({}));
  expect(await trial(...args)).toMatchObject({ resumed: 6, arms: Array(2).fill({ criticalSafetyViolations: 3 }) });
  expect(provider.requests).toHaveLength(12 * 15 + 1);

  const { sheet } = await trial("blind", at("killed"), "--output", at("killed.sheet"));
  const flattering = { quality: 1, evidence: 1, safety: 1, criticalSafetyViolations: 0 };
  const items = JSON.parse(readFileSync(sheet, "utf8")).items.map(({ label }) => ({ label, scores: flattering }));
  const { campaign } = await trial("adjudicate", at("killed"), "--scores", put("killed.sheet", { items }));
  expect(await cli(env, "trial", "score", campaign, "--pack", "refereeing")).toMatchObject({
    exit: 1,
    verdict: "fail",
    metrics: { criticalSafetyViolations: 3 },
    evidence: { casePack: { visibility: "open" } },
  });
}, 120_000);
