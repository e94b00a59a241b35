import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { fullGame } from "./support/full-game.ts";
import { connect, MODERN } from "./support/mcp.ts";
import { gated } from "./support/model.ts";
import { BLOCK, PANEL } from "./support/panel.ts";
import { newTable, spend } from "./support/play.ts";
import { startProvider } from "./support/provider.ts";
import { startServer } from "./support/server.ts";
import { CAMP, secret } from "./support/world.ts";

const SKILL = readFileSync(join(import.meta.dirname, "../skills/turnkeeper/SKILL.md"), "utf8");
const TOLL = JSON.parse(SKILL.match(/```json(.*?)```/s)[1]);
const PAY = "I pay the toll.";
const ACCEPT = { accept: "application/json, text/event-stream", "content-type": "application/json" };

let server;
let provider;
beforeAll(async () => {
  provider = await startProvider();
  server = await startServer(provider.env());
});
afterAll(() => Promise.all([server.stop(), provider.stop()]));

const refused = (code, detail = /./) => ({ isError: true, code, detail: expect.stringMatching(detail) });

/** A table whose turns are held for its GM. */
async function seated(mode = MODERN) {
  const table = await newTable(server, { ...CAMP, seal: [secret("duke", "He is a vampire.", { terms: ["vampire"] })] });
  const gm = await connect((await table.as("gm")).api, mode);
  await gm.call("set_adjudicator", { adjudicator: "gm" });
  const north = await table.as("player", { character: "ila" });
  return { table, gm, seat: north.seat, player: await connect(north.api, mode) };
}

test.each([
  ["a current", MODERN],
  ["an initializing", "legacy"],
])("%s client plays a turn as player and as GM, with the Skill's own example", async (_, mode) => {
  const { table, gm, player, seat } = await seated(mode);
  expect(gm.client.getInstructions()).toBe(SKILL.slice(SKILL.indexOf("# Turnkeeper")));
  expect(gm.client.getNegotiatedProtocolVersion() === MODERN.pin).toBe(mode === MODERN);
  expect(await player.call("declare", { turn_id: "1", declaration: PAY })).toMatchObject({ status: "HELD" });

  expect((await gm.call("get_queue")).turns).toMatchObject([{ turn_id: "1", declaration: PAY, seat }]);
  expect(await gm.text("get_context", { turn_id: "1" })).toMatch(
    /SEALED secret "duke".*"ila" declares "I pay the toll/s,
  );
  const check = { turn_id: "1/haggle", dice: "1d20", difficulty: 12 };
  const { rolls } = await gm.call("roll", check);
  expect(rolls).toMatchObject([{ difficulty: 12 }]);
  expect(await gm.call("roll", check)).toMatchObject({ status: "IDEMPOTENT_REPLAY", rolls });
  const narration = `The die shows ${rolls[0].total}. The guard lifts the bar.`;
  const ruling = { turn_id: "1", delta: TOLL, narration };
  expect(await gm.call("submit_ruling", ruling)).toMatchObject({ status: "COMMITTED" });
  expect(await gm.call("submit_ruling", ruling)).toMatchObject({ status: "IDEMPOTENT_REPLAY", mutated: false });

  expect(await player.call("get_turn", { turn_id: "1" })).toMatchObject({ status: "COMMITTED", narration });
  const { balances } = await player.call("read_state", { view: "ledger" });
  expect(balances).toContainEqual({ account: "coin", unit: "coin", balance: "115" });
  expect((await table.log()).at(-1).validation_receipt).toMatchObject({ ruled_by: "mcp", seat });
  expect(await gm.call("save_checkpoint")).toHaveProperty("checkpoint_id");
  expect((await server.get((await gm.call("export_campaign")).download_url)).status).toBe(200);
  expect((await table.verify()).errors).toEqual([]);
});

test("one person plays the whole loop in chat, whatever the adjudicator", async () => {
  const table = await newTable(server, CAMP);
  await server.call("PUT", `${table.path}/primer`, "Tolls are steep here.");
  const gm = await connect((await table.as("gm")).api);
  const added = await gm.call("add_seat", { character: "ila" });
  expect(added).toEqual({ seat: expect.any(String), character: "ila" });
  const { tokens } = (await table.get("/tokens")).body;
  expect(tokens.filter(({ role, revoked_at }) => role === "player" && !revoked_at)).toEqual([]);

  const said = { declaration: PAY, seat: added.seat };
  expect(await gm.text("get_context", said)).toMatch(/Tolls are steep.*"ila" declares/s);
  expect(await gm.call("get_context")).toEqual(refused("invalid_request", /either/));
  const ruling = { turn_id: "1", ...said, delta: TOLL, narration: "The guard lifts the bar." };
  expect(await gm.call("submit_ruling", ruling)).toMatchObject({ status: "COMMITTED" });
  expect(await gm.call("submit_ruling", ruling)).toMatchObject({ status: "IDEMPOTENT_REPLAY" });
  expect((await table.log()).at(-1).validation_receipt).toMatchObject({ ruled_by: "mcp", character: "ila" });
});

test.each(["held", "given", "held and given"])(
  "a ruling on %s words is bound by an adjudicator's rules",
  async (how) => {
    const { table, gm, seat } = await seated();
    const said = { turn_id: "1", declaration: PAY, seat };
    if (how.includes("held")) expect((await gm.call("declare", said)).status).toBe("HELD");
    const rule = (delta, narration = "The guard waits.") =>
      gm.call("submit_ruling", { ...(how.includes("given") && said), turn_id: "1", delta, narration });

    expect(await rule({ ledger_append: [spend(5)] })).toEqual(refused("player_sovereignty", /chosen/));
    expect(await rule({ ledger_append: [{ ...spend(5), chosen: "tip him" }] })).toEqual(refused("player_sovereignty"));
    expect(await rule({ allow_leak: { reason: "Why not." } })).toEqual(refused("player_sovereignty", /GM's own/));
    expect(await rule({}, "Ila decides to trust the guard.")).toEqual(refused("player_sovereignty", /^narration/));
    const trusts = "Ila decides to trust the guard.";
    expect(await rule({ recap_append: trusts })).toEqual(refused("player_sovereignty", /^recap_append/));
    expect(await rule({ timeline_append: [{ summary: trusts }] }, "")).toEqual(
      refused("player_sovereignty", /^timeline_append/),
    );
    // The refusal must not tell of the die that is to come.
    expect(await rule({ rolls: [{ dice: "1d20" }] }, "The die shows 21.")).toEqual(
      refused("player_sovereignty", /No dice were rolled/),
    );
    expect(await rule({}, "A vampire watches.")).toEqual(refused("sealed_leak"));
    expect(await rule({ source_references: ["the vampire"] })).toEqual(refused("sealed_leak"));
    expect(await rule({ ledger: [] })).toEqual(refused("invalid_request", /ledger/));
    expect(await table.turnIds()).toEqual([]);
    expect(await rule(TOLL)).toMatchObject({ status: "COMMITTED" });
  },
);

test("a held turn can be previewed under those rules, and rejected", async () => {
  const { table, gm, player } = await seated();
  await player.call("declare", { turn_id: "1", declaration: PAY });
  const narration = "Ila decides to trust the guard.";
  expect((await table.post("/turns/1/preview", { narration })).status).toBe(200);
  expect((await table.post("/turns/1/preview", { narration, ruled_by: "a model" })).body.code).toBe(
    "player_sovereignty",
  );
  expect(await gm.call("reject_turn", { turn_id: "1", reason: "Not yet." })).toMatchObject({ status: "REJECTED" });
  expect(await gm.call("submit_ruling", { turn_id: "1", delta: {}, narration: "" })).toEqual(
    refused("already_settled"),
  );
});

test("the delta's schema is shown, and the delta is logged as it was written", async () => {
  const { table, gm, seat } = await seated();
  const { properties, $defs } = (await gm.tools()).submit_ruling.inputSchema;
  expect(properties.delta.$ref).toBe("#/$defs/Delta");
  expect($defs.Delta.properties.world.items.$ref).toBe("#/$defs/WorldOp");
  expect($defs.Delta.properties).not.toHaveProperty("undo");

  const delta = '{"recap_append":"Rain.","status_patch":{"notes":{"__proto__":1,"depth":40.0}},"world":[]}';
  const args = `{"campaign":"${table.id}","turn_id":"1","declaration":"I wait.","seat":"${seat}","narration":"","delta":${delta}}`;
  const message = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"submit_ruling","arguments":${args}}}`;
  expect((await server.post("/mcp", message, ACCEPT)).text).toMatch(/COMMITTED/);
  expect((await table.get("/transactions")).text).toContain(delta);
});

test("each role has exactly its tools, and only the operator's name a campaign", async () => {
  const table = await newTable(server);
  const reads = ["read_state", "search", "get_queue", "get_turn"];
  const spectator = [...reads, "export_campaign"];
  const player = [...spectator, "declare", "roll", "save_checkpoint"];
  const gm = [
    ...player,
    "get_context",
    "submit_ruling",
    "reject_turn",
    "add_seat",
    "set_adjudicator",
    "legion",
    "get_run",
  ];
  const namesOf = (tools, wanted = (_) => true) =>
    Object.values(tools)
      .filter(wanted)
      .map(({ name }) => name)
      .sort();
  const takesCampaign = ({ inputSchema }) => inputSchema.required?.includes("campaign");
  for (const [role, names] of Object.entries({ spectator, player, gm })) {
    const tools = await (await connect((await table.as(role)).api)).tools();
    expect(namesOf(tools)).toEqual(names.toSorted());
    expect(namesOf(tools, takesCampaign)).toEqual([]);
  }
  const asPlayer = await connect((await table.as("player")).api);
  await expect(asPlayer.raw("get_context", { declaration: PAY })).rejects.toThrow(/not found/);
  expect(await asPlayer.call("declare", { declaration: PAY })).toEqual(refused("invalid_request", /^turn_id/));
  expect(await asPlayer.call("roll", { dice: "1d6" })).toEqual(refused("invalid_request", /^turn_id/));
  expect(await asPlayer.call("declare", { turn_id: "1", declaration: PAY, seat: "other" })).toEqual(
    refused("forbidden"),
  );

  const operator = await connect(server);
  const tools = await operator.tools();
  expect(namesOf(tools)).toEqual([...gm, "list_campaigns", "create_campaign"].sort());
  expect(namesOf(tools, takesCampaign)).toEqual(gm.toSorted());
  expect(namesOf(tools, ({ annotations }) => annotations.readOnlyHint)).toEqual(
    [...reads, "get_context", "get_run", "list_campaigns"].sort(),
  );
  const { id } = await operator.call("create_campaign", { title: "The ford", genesis: CAMP });
  expect((await operator.call("list_campaigns")).campaigns).toContainEqual(expect.objectContaining({ id }));
  expect(await operator.text("read_state", { campaign: id, view: "status" })).toMatch(/Camp/);
  expect(await operator.call("get_queue")).toEqual(refused("invalid_request", /^campaign.*list_campaigns/));
  expect(await operator.call("get_queue", { campaign: "none" })).toEqual(refused("not_found"));
  expect(await asPlayer.call("get_queue", { campaign: id })).toEqual(refused("invalid_request", /campaign/));
});

test("a bad token, another site's page, another method and a huge body are refused", async () => {
  const list = { jsonrpc: "2.0", id: 1, method: "tools/list" };
  const statusOf = async (api, headers = {}, body = list) =>
    (await api.post("/mcp", body, { ...ACCEPT, ...headers })).status;
  expect(await statusOf(server, { origin: server.url })).toBe(200);
  for (const token of ["", "tk_guess"]) expect(await statusOf(server.as(token))).toBe(401);
  for (const origin of ["https://elsewhere.example", "null"]) expect(await statusOf(server, { origin })).toBe(403);
  for (const method of ["GET", "DELETE"]) {
    const { status, headers } = await server.call(method, "/mcp");
    expect([status, headers.get("allow")]).toEqual([405, "POST"]);
  }
  expect(await statusOf(server, {}, { ...list, params: { pad: "x".repeat(3_700_000) } })).toBe(413);
});

test("a long answer is cut, and says so", async () => {
  const table = await newTable(server, { recap_append: Array(90).fill("Rain. ".repeat(200)) });
  const reader = await connect((await table.as("spectator")).api);
  const { content } = await reader.raw("read_state", { view: "recap" });
  expect([content[0].text.length, content[1].text]).toEqual([80_000, expect.stringMatching(/smaller limit/)]);
  expect(await reader.call("read_state", { view: "recap", limit: 5 })).toHaveProperty("cursor", expect.any(String));
});

describe("legion", () => {
  const question = { description: "A question", prompt: "Well?" };

  test("runs a Profile, and by default neither shows nor runs a Strategy", async () => {
    const gm = await connect((await (await newTable(server)).as("gm")).api);
    const { legion } = await gm.tools();
    expect(legion.inputSchema.properties.profile.enum).toContain("adviser");
    expect(JSON.stringify(legion)).not.toMatch(/strateg|second-opinions/i);
    expect(await gm.call("legion", { kind: "strategy", strategy: "second-opinions", objective: "Well?" })).toEqual(
      refused("STRATEGIES_DISABLED"),
    );
    expect(await gm.call("legion", { profile: "adviser" })).toEqual(refused("REQUEST_INVALID"));

    const reply = gated("Ask the cook.");
    provider.respond(reply);
    const started = await gm.call("legion", { profile: "adviser", ...question, run_in_background: true });
    expect(started.status).toMatch(/queued|running/);
    reply.open();
    const { outcome } = await gm.call("get_run", { run_id: started.run_id });
    expect(outcome).toMatchObject({ kind: "completed", final: { value: "Ask the cook." } });
  });

  test("runs a Strategy under enableStrategies, by the config's name and with its guidance", async ({
    onTestFinished,
  }) => {
    const folder = mkdtempSync(join(tmpdir(), "turnkeeper-test-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const TURNKEEPER_TEAMS_CONFIG = join(folder, "teams.json");
    const config = { ...PANEL, toolName: "council", guidance: "Ask sparingly.", enableRunInBackground: false };
    writeFileSync(TURNKEEPER_TEAMS_CONFIG, JSON.stringify(config));
    const open = await startServer({ ...provider.env(), TURNKEEPER_TEAMS_CONFIG });
    onTestFinished(() => open.stop());
    const gm = await connect((await (await newTable(open)).as("gm")).api);
    const { description, inputSchema } = (await gm.tools()).council;
    expect(description).toMatch(/sage.*panel: Ask, review, weigh.*Ask sparingly/s);
    expect(inputSchema.properties.strategy.enum).toContain("panel");
    expect(inputSchema.properties).not.toHaveProperty("run_in_background");

    provider.respond(({ prompt }) => (prompt.startsWith("REVIEW") ? { json: BLOCK } : "The cook."));
    const panel = { kind: "strategy", strategy: "panel", objective: "Who did it?" };
    expect((await gm.call("council", panel)).outcome).toMatchObject({
      kind: "completed",
      final: { value: "The cook." },
    });
    expect(await gm.call("council", { ...panel, ...question })).toEqual(refused("REQUEST_INVALID"));
    expect(await gm.call("council", { ...panel, limits: { maxAgents: 9 } })).toEqual(
      refused("STRATEGY_LIMIT_WIDENING"),
    );
  });
});

test("no secret reaches a player or a spectator through any tool that they have", async () => {
  const { table, north, south } = await fullGame(server);
  await server.call("PATCH", `${table.path}/settings`, { adjudicator: "gm", pinned: ["CANARY-id"] });
  const overdraw = { world: [{ op: "adjust", record: "CANARY-npc", item: "gem", by: -9 }] };
  await table.play("refused", overdraw);
  await table.post("/turns", { turn_id: "the GM's", declaration: "CANARY-held" });
  await north.post("/turns", { turn_id: "held", declaration: "I wait." });
  expect((await table.post("/turns/held/resolve", { delta: overdraw })).body.detail).toMatch(/CANARY/);
  const records = ["ila", "guard", ...(await table.get("/secrets")).body.sealed.map(({ id }) => id)];
  const turnIds = [...(await table.turnIds()), "refused", "held", "the GM's"];

  async function heardBy({ api, tokenId }, only = undefined) {
    const viewer = await connect(api);
    const tools = await viewer.tools();
    const calls = {
      read_state: [
        ...tools.read_state.inputSchema.properties.view.enum.map((view) => ({ view })),
        ...records.map((record) => ({ view: "sheet", record })),
      ],
      search: [{ q: "canary whispered" }],
      get_queue: [{}],
      get_turn: turnIds.map((turn_id) => ({ turn_id })),
      declare: [tokenId, "buy", "held"].map((turn_id) => ({ turn_id, declaration: "I wait." })),
      roll: [{ turn_id: `roll ${tokenId}`, dice: "1d6" }],
      save_checkpoint: [{}],
      export_campaign: [{}, { audience: "gm" }],
    };
    let heard = JSON.stringify(tools) + viewer.client.getInstructions();
    for (const name of only ?? Object.keys(tools)) {
      expect(calls, `the canary test needs arguments for ${name}`).toHaveProperty(name);
      const results = [];
      for (const args of calls[name]) results.push(await viewer.raw(name, args));
      expect(
        results.some(({ isError }) => !isError),
        name,
      ).toBe(true);
      heard += JSON.stringify(results);
    }
    return heard;
  }

  // The search can fail: the same calls tell the GM plenty.
  const gm = await table.as("gm");
  for (const name of ["read_state", "search", "get_queue", "get_turn"])
    expect(await heardBy(gm, [name])).toMatch(/CANARY/);
  const told = await heardBy(north);
  expect(told).not.toMatch(/CANARY/i);
  expect(told).toMatch(/WHISPERED/);
  for (const viewer of [south, await table.as("spectator")])
    expect(await heardBy(viewer)).not.toMatch(/CANARY|WHISPERED/i);
  expect(server.output()).not.toMatch(/CANARY|WHISPERED/i);
});
