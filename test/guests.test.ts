import { execFile } from "node:child_process";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { COMMANDS } from "../lib/campaign/commands.ts";
import { cli, envOf } from "./support/cli.ts";
import { fullGame } from "./support/full-game.ts";
import { follow, newTable, tableAt } from "./support/play.ts";
import { eventually, startServer } from "./support/server.ts";
import { CAMP, create } from "./support/world.ts";

let server;
beforeAll(async () => {
  server = await startServer({ TURNKEEPER_PUBLIC_URL: "https://table.example/" });
});
afterAll(() => server.stop());

const accept = (code, name = undefined) => server.as("").post("/v1/invites/accept", { code, name });

describe("invites", () => {
  test("let in as many as they say, however many try at once", async () => {
    const table = await newTable(server, CAMP);
    const { code, url } = await cli(envOf(server), "invite", "create", "--campaign", table.id, "--uses", "2");
    expect(url).toBe(`https://table.example/#invite=${code}`);
    const tries = await Promise.all(["a", "b", "c", "d"].map((name) => accept(code, name)));
    expect(tries.map(({ status }) => status).sort()).toEqual([201, 201, 410, 410]);
    expect((await table.get("/seats")).body.seats).toHaveLength(2);
    expect(JSON.stringify((await server.sql.query("SELECT * FROM invite")).rows)).not.toContain(code);
  });

  test("expire, can be revoked, and are of no use if made for Discord", async () => {
    const table = await newTable(server);
    const make = async (more = {}) => (await table.post("/invites", { role: "gm", ...more })).body;
    const [old, revoked, forDiscord] = [await make(), await make(), await make({ links_channel: true })];
    await server.sql.query("UPDATE invite SET expires_at = now() WHERE id = $1", [old.invite_id]);
    expect((await server.delete(`${(await newTable(server)).path}/invites/${revoked.invite_id}`)).status).toBe(404);
    await cli(envOf(server), "invite", "revoke", revoked.invite_id, "--campaign", table.id);
    for (const { code } of [old, revoked, forDiscord]) expect((await accept(code)).body.code).toBe("invite_invalid");
    expect((await cli(envOf(server), "invite", "list", "--campaign", table.id)).invites).toMatchObject([
      { invite_id: forDiscord.invite_id },
    ]);
  });
});

test("a player picks a free character or makes one, once, and learns nothing of hidden ones", async () => {
  const table = await newTable(server, { ...CAMP, hidden: { world: [create("sallow", "character")] } });
  const [north, south] = [await table.as("player"), await table.as("player")];
  expect((await north.post("/join", { character: "ila" })).body.character).toBe("ila");
  expect((await north.api.get("/v1/me")).body.character).toBe("ila");
  expect((await north.post("/join", { character: "bram" })).body.code).toBe("player_sovereignty");
  expect((await south.post("/join", { character: "ila" })).body.code).toBe("player_sovereignty");
  const [hidden, absent] = [
    await south.post("/join", { character: "sallow" }),
    await south.post("/join", { character: "nobody" }),
  ];
  expect(hidden.text.replace("sallow", "nobody")).toBe(absent.text);
  const made = { new_character: { name: "Sallow", description: "A guess." } };
  const { character } = (await south.post("/join", made)).body;
  expect([character, (await south.post("/join", made)).body.character]).toEqual([
    expect.stringMatching(/^sallow-/),
    character,
  ]);
  expect((await table.verify()).errors).toEqual([]);
});

describe("an integration", () => {
  async function botFor(...tables) {
    const made = await cli(
      envOf(server),
      "integration",
      "create",
      "--name",
      "Bot",
      "--campaign",
      ...tables.map(({ id }) => id),
    );
    const api = server.as(made.token);
    let sent = 0;
    return {
      ...made,
      api,
      post: (user, path, body = {}) => api.post(path, body, { "turnkeeper-user": encodeURIComponent(user) }),
      sign(message, { id = `msg_${++sent}`, at = new Date(), secret = made.signing_secret } = {}) {
        const body = JSON.stringify(message);
        const headers = {
          "webhook-id": id,
          "webhook-timestamp": `${Math.floor(at / 1000)}`,
          "webhook-signature": new Webhook(secret).sign(id, at, body),
        };
        return server.as("").post(`/v1/integrations/${made.integration_id}/webhook`, body, headers);
      },
    };
  }

  test("acts for its own users, as players, in its own campaigns only", async () => {
    const [table, second, other] = [await newTable(server, CAMP), await newTable(server), await newTable(server)];
    const [bot, rival] = [await botFor(table, second), await botFor(table)];
    const turn = { turn_id: "1", declaration: "I look around." };
    expect((await bot.post("玩家:1", `${table.path}/turns`, turn)).body.detail).toMatch(/join first/);
    const { seat } = (await bot.post("玩家:1", `${table.path}/join`, { character: "ila" })).body;
    expect((await bot.post("玩家:1", `${table.path}/turns`, turn)).body.status).toBe("COMMITTED");
    expect((await table.log()).at(-1).validation_receipt).toMatchObject({
      seat,
      character: "ila",
      entered_by: "player",
    });
    expect((await bot.post("玩家:1", `${table.path}/turns`, { ...turn, delta: {} })).status).toBe(403);
    expect((await rival.post("玩家:1", `${table.path}/turns`, turn)).status).toBe(403);
    expect((await bot.post("玩家:1", `${other.path}/join`)).status).toBe(404);
    expect((await bot.api.post(`${table.path}/join`)).status).toBe(403);
    expect((await bot.api.get(table.path, { "turnkeeper-user": "%" })).status).toBe(422);
    expect((await bot.api.get("/v1/campaigns")).body.campaigns.map(({ id }) => id)).toEqual(
      [table.id, second.id].sort(),
    );
    expect((await bot.api.post("/v1/campaigns", { title: "Mine" })).status).toBe(403);
    expect(
      (await (await table.as("gm")).api.post("/v1/integrations", { name: "Bot", campaigns: [table.id, other.id] }))
        .status,
    ).toBe(404);
  });

  test("is put out of one campaign by its GM, and out of all by the operator", async () => {
    const [table, second] = [await newTable(server), await newTable(server)];
    const bot = await botFor(table, second);
    await bot.post("north", `${table.path}/join`);
    const stream = await follow(tableAt(bot.api, table.id), { "turnkeeper-user": "north" });
    const [own] = (await table.get("/tokens")).body.tokens;
    await server.delete(`${table.path}/tokens/${own.token_id}`);
    await stream.ended;
    await eventually(async () => expect((await bot.post("north", `${table.path}/join`)).status).toBe(404));
    expect((await bot.api.get(second.path)).status).toBe(200);
    await cli(envOf(server), "integration", "revoke", bot.integration_id);
    await eventually(async () => expect((await bot.api.get(second.path)).status).toBe(401));
    expect((await bot.sign({ type: "join", campaign: second.id, user: "north" })).status).toBe(401);
  });

  test("can sign its requests instead: a replay is one turn, and an old or forged one is refused", async () => {
    const table = await newTable(server, CAMP);
    const bot = await botFor(table);
    const from = { campaign: table.id, user: "north" };
    expect((await bot.sign({ type: "join", ...from, character: "ila" })).body.character).toBe("ila");
    const turn = { type: "turn", ...from, declaration: "I look around." };
    expect((await bot.sign(turn, { id: "same" })).body.status).toBe("COMMITTED");
    expect((await bot.sign(turn, { id: "same" })).body.status).toBe("IDEMPOTENT_REPLAY");
    expect((await bot.sign({ type: "roll", ...from, dice: "1d6" })).body.rolls).toHaveLength(1);
    expect(
      (await bot.sign({ type: "command", ...from, name: "sheet", record: "bram" })).body.content.records,
    ).toMatchObject([{ id: "bram" }]);
    for (const spoiled of [
      { at: new Date(Date.now() - 400_000) },
      { at: new Date(Date.now() + 400_000) },
      { secret: (await botFor(table)).signing_secret },
    ])
      expect((await bot.sign(turn, spoiled)).status).toBe(401);
    expect((await bot.sign({ ...turn, campaign: (await newTable(server)).id })).status).toBe(404);
    expect(await table.turnIds()).toHaveLength(2);
    expect(JSON.stringify((await server.sql.query("SELECT * FROM integration")).rows)).not.toMatch(/whsec_|tki_/);
  });

  test("is told no secret", async () => {
    const { table } = await fullGame(server);
    const bot = await botFor(table);
    const from = { campaign: table.id, user: "west" };
    const messages = [
      { type: "join" },
      { type: "ask", question: "canary whispered toll" },
      ...COMMANDS.map((name) => ({ type: "command", name })),
    ];
    let heard = "";
    for (const message of messages) heard += (await bot.sign({ ...message, ...from })).text;
    for (const headers of [{}, { "turnkeeper-user": "west" }])
      for (const path of ["/secrets", "/transactions", "/books", "/primer", "/search?q=canary"])
        heard += (await bot.api.get(table.path + path, headers)).text;
    expect(heard).toContain("The toll is five");
    expect(heard).not.toMatch(/CANARY|WHISPERED/);
  });

  test("the example bot plays", async () => {
    const table = await newTable(server, CAMP);
    const env = { ...process.env, ...envOf((await botFor(table)).api), CAMPAIGN: table.id };
    const printed = await new Promise((resolve, reject) =>
      execFile(process.execPath, [join(import.meta.dirname, "../examples/bot.mjs")], { env }, (error, stdout) =>
        error ? reject(error) : resolve(stdout),
      ).stdin.end("south: I wait.\nnorth: !join Tove\nnorth: !roll 1d1\nsouth: !status\nnorth: I look around.\n"),
    );
    expect(printed).toMatch(/^Refused: .*\nTove sits down\.\n.*1\n.*"Camp".*\n\w/);
    expect((await table.log()).at(-1).declaration).toBe("I look around.");
  });
});
