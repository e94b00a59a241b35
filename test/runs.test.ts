import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { cli } from "./support/cli.ts";
import { BLOCK, PANEL } from "./support/panel.ts";
import { NO_WAIT, newTable } from "./support/play.ts";
import { startProvider } from "./support/provider.ts";
import { eventually, OPERATOR, startCluster, startServer } from "./support/server.ts";

let provider;
const folder = mkdtempSync(join(tmpdir(), "turnkeeper-test-"));
const TURNKEEPER_TEAMS_CONFIG = join(folder, "teams.json");
beforeAll(async () => {
  provider = await startProvider();
  writeFileSync(TURNKEEPER_TEAMS_CONFIG, JSON.stringify(PANEL));
});
afterAll(async () => {
  await provider.stop();
  rmSync(folder, { recursive: true });
});

const panel = (limits) => ({ kind: "strategy", strategy: "panel", objective: " Who did it? ", limits });

/** Scripts each stage by its prompt. The fanout's members take their replies in turn. */
function script({ ASK = [], REVIEW = { json: BLOCK }, WEIGH = "The cook." } = {}) {
  const asks = [...ASK];
  provider.requests.length = 0;
  provider.respond(({ prompt }) =>
    prompt.startsWith("ASK") ? (asks.shift() ?? "Perhaps.") : prompt.startsWith("REVIEW") ? REVIEW : WEIGH,
  );
}

describe.each(["openai", "anthropic"])("over the %s protocol", (kind) => {
  let server;
  let table;
  beforeAll(async () => {
    server = await startServer({ ...provider.env(kind), TURNKEEPER_TEAMS_CONFIG });
    table = await newTable(server);
  });
  afterAll(() => server.stop());
  beforeEach(() => script());
  const run = async (request) => (await table.post("/runs", request)).body;

  test("completed: each child sees its prompt, the objective and its inputs, and a block is only data", async () => {
    const { outcome, children, input_tokens, run_id } = await run(panel());
    expect(outcome).toMatchObject({
      kind: "completed",
      runId: run_id,
      final: { name: "answer", value: "The cook.", bytes: 11 },
    });
    expect(run_id).toMatch(/^team-run-[0-9a-f-]{14}4/);
    expect(outcome.artifacts.map(({ value }) => value)).toEqual([
      ["Perhaps.", "Perhaps.", "Perhaps."],
      BLOCK,
      "The cook.",
    ]);
    expect(provider.requests.map((request) => request.kind)).toEqual(Array(5).fill(kind));
    expect(provider.requests.at(-1)).toMatchObject({
      system: "Be wise.",
      prompt: expect.stringMatching(/^WEIGH.*Who did it\?.*Perhaps.*"block"/s),
    });
    expect(provider.requests[0].prompt).not.toMatch(/Input/);
    expect(children.map(({ cleanup }) => cleanup)).toEqual(Array(5).fill("quiescent"));
    expect(input_tokens).toBeGreaterThan(0);
  });

  test("degraded: one of the fanout is rate-limited, and is not tried again", async () => {
    script({ ASK: [{ status: 429, error: "Slow down.", retryAfter: 1 }] });
    const { outcome } = await run(panel());
    expect(outcome).toMatchObject({
      kind: "degraded",
      failures: [{ stage: "ask", code: "MEMBER_FAILED" }],
      final: { value: "The cook." },
    });
    expect(outcome.artifacts[0]).toMatchObject({ availability: "degraded", value: ["Perhaps.", "Perhaps."] });
    expect(provider.requests).toHaveLength(5);
  });

  test("failed: once minSuccess is out of reach the rest are aborted", async () => {
    script({ ASK: [{ hang: true }, { status: 500, error: "Down." }, { text: "Cut off here", cutAfter: 3 }] });
    expect((await run(panel())).outcome).toMatchObject({
      kind: "failed",
      failure: { code: "MIN_SUCCESS_UNSATISFIED" },
      artifacts: [],
    });
    expect(provider.requests).toHaveLength(3);
    await expect.poll(provider.open).toBe(0);
  });

  test("failed: a result that breaks its contract, and a key that the provider repeats", async () => {
    script({ REVIEW: { json: { verdict: "maybe" } } });
    expect((await run(panel())).outcome.failure).toMatchObject({
      stage: "review",
      code: "MEMBER_FAILED",
      message: expect.stringMatching(/review-v1/),
    });
    script({ WEIGH: { status: 401, error: `Bad key ${provider.key}` } });
    const failed = await run(panel());
    expect(failed.outcome.failure.message).toMatch(/Bad key/);
    const stored = (await server.sql.query("SELECT * FROM team_run")).rows;
    expect(JSON.stringify([failed, stored, (await table.get("/catalog")).body]) + server.output()).not.toContain(
      provider.key,
    );
  });

  test("cancelled: by the GM, with no request left open", async () => {
    script({ ASK: Array(3).fill({ hang: true }) });
    const started = await table.post("/runs", panel(), NO_WAIT);
    await expect.poll(provider.open, { timeout: 20_000 }).toBe(3);
    await eventually(async () =>
      expect((await table.get(`/runs/${started.body.run_id}`)).body).toMatchObject({
        status: "running",
        children: { length: 3 },
      }),
    );
    expect((await server.delete(`${table.path}/runs/${started.body.run_id}`)).body.outcome).toMatchObject({
      kind: "cancelled",
    });
    await expect.poll(provider.open).toBe(0);
    expect((await server.get(started.headers.get("location"))).body.status).toBe("cancelled");
  });

  test("deadlineMs cancels the run", async () => {
    script({ ASK: Array(3).fill({ hang: true }) });
    expect((await run(panel({ deadlineMs: 300 }))).outcome).toMatchObject({
      kind: "cancelled",
      reason: expect.stringMatching(/deadline/),
    });
    await expect.poll(provider.open).toBe(0);
  });

  test("maxOutputBytes fails it, counting every accepted artifact", async () => {
    const total = (await run(panel())).outcome.artifacts.reduce((sum, { bytes }) => sum + bytes, 0);
    expect((await run(panel({ maxOutputBytes: total }))).status).toBe("completed");
    expect((await run(panel({ maxOutputBytes: total - 1 }))).outcome).toMatchObject({
      failure: { stage: "weigh", code: "OUTPUT_LIMIT_EXCEEDED" },
      artifacts: { length: 2 },
    });
  });

  test("maxAgents and maxConcurrent can be reached, but not passed or widened", async () => {
    let peak = 0;
    const all = {};
    all.promise = new Promise((resolve) => Object.assign(all, { resolve }));
    provider.respond(async ({ schema }) => {
      peak = Math.max(peak, provider.open());
      if (peak === 3) all.resolve();
      await all.promise;
      return schema ? { json: BLOCK } : "Yes.";
    });
    expect((await run(panel({ maxAgents: 5, maxConcurrent: 3 }))).status).toBe("completed");
    expect([provider.requests.length, peak]).toEqual([5, 3]);
    for (const limits of [{ maxAgents: 4 }, { maxConcurrent: 2 }])
      expect((await run(panel(limits))).code).toBe("STRATEGY_LIMIT_UNSATISFIABLE");
    expect((await run(panel({ maxAgents: 9 }))).code).toBe("STRATEGY_LIMIT_WIDENING");
    expect(provider.requests).toHaveLength(5);
  });

  test("a Profile request, in the foreground and the background", async () => {
    const request = { profile: "sage", description: "A question", prompt: "Is it safe?" };
    expect((await run(request)).outcome.final.value).toBe("The cook.");
    expect(provider.requests).toMatchObject([{ prompt: "Is it safe?" }]);
    script({ WEIGH: { hang: true } });
    const started = await table.post("/runs", { ...request, run_in_background: true });
    expect(started.status).toBe(202);
    await server.delete(`${table.path}/runs/${started.body.run_id}`);
    const first = (await table.get("/runs?limit=1")).body;
    expect(first.runs).toMatchObject([{ run_id: started.body.run_id, status: "cancelled" }]);
    expect((await table.get(`/runs?limit=1&before=${first.next}`)).body.runs).toMatchObject([
      { name: "sage", status: "completed" },
    ]);
    expect((await (await newTable(server)).get(`/runs/${started.body.run_id}`)).status).toBe(404);
  });

  test.runIf(kind === "openai")("the command line starts, lists, inspects and cancels runs", async () => {
    const verb = (...args) =>
      cli({ TURNKEEPER_URL: server.url, TURNKEEPER_TOKEN: OPERATOR }, "run", ...args, "--campaign", table.id);
    const { run: started } = await verb("start", "Who?", "--strategy", "panel");
    expect((await verb("list")).runs[0].run_id).toBe(started.run_id);
    expect((await verb("inspect", started.run_id)).run.children).toHaveLength(5);
    expect((await verb("cancel", started.run_id)).run.status).toBe("completed");
    expect(await verb("start", "Who?", "--strategy", "panel", "--limits-json", '{"maxOutputBytes": 1}')).toMatchObject({
      exit: 1,
      status: "FAIL",
    });
  });
});

test("Strategies are off by default, and a run whose worker dies fails and is not run again", async () => {
  const cluster = await startCluster(provider.env());
  try {
    const table = await newTable(await cluster.start("api"));
    expect((await table.post("/runs", { ...panel(), strategy: "second-opinions" })).body.code).toBe(
      "STRATEGIES_DISABLED",
    );
    script({ WEIGH: { hang: true } });
    const started = await table.post(
      "/runs",
      { profile: "adviser", description: "A question", prompt: "Well?" },
      NO_WAIT,
    );
    await cluster.redis.flushdb();
    const worker = await cluster.start("worker");
    await expect.poll(provider.open, { timeout: 20_000 }).toBe(1);
    await worker.stop("SIGKILL");
    await cluster.start("worker");
    expect((await table.api.get(started.headers.get("location"))).body.outcome.failure).toMatchObject({
      code: "EXECUTION_FAILED",
    });
    expect(provider.requests).toHaveLength(1);
  } finally {
    await cluster.stop();
  }
});

test("config check explains a good config, and gives the path and cause of a bad one", async () => {
  const good = await cli(provider.env(), "config", "check", TURNKEEPER_TEAMS_CONFIG);
  expect(good.strategies).toContainEqual(expect.objectContaining({ name: "panel", inactive: null }));
  expect(good.profiles).toContainEqual(expect.objectContaining({ name: "adviser", layer: "turnkeeper" }));
  writeFileSync(join(folder, "bad.YAML"), "\ufeffconfigVersion: 2\r\nprofiles:\r\n  sage:\r\n    description: 3\r\n");
  expect(await cli({}, "config", "check", join(folder, "bad.YAML"))).toMatchObject({
    exit: 1,
    errors: [expect.stringMatching(/profiles.sage.description: /)],
  });
});
