import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { wrap } from "../apps/cli/game/wrap.ts";
import { Client } from "../lib/client/client.ts";
import { STARTER } from "../lib/dm/starter/starter.ts";
import { cli, envOf } from "./support/cli.ts";
import { scriptModel } from "./support/model.ts";
import { newGroup } from "./support/play.ts";
import { startProvider } from "./support/provider.ts";
import { CLI, eventually, OPERATOR, startServer } from "./support/server.ts";

const home = mkdtempSync(join(tmpdir(), "turnkeeper-game-"));
let server: Awaited<ReturnType<typeof startServer>>;

beforeAll(async () => {
  server = await startServer();
});

afterAll(async () => {
  await server?.stop();
  rmSync(home, { recursive: true, force: true });
});

const flat = (text: string) => text.replace(/\s+/g, " ").trim();

function launch(args: string[], token = OPERATOR, url = server.url) {
  const env = { ...process.env, TURNKEEPER_URL: url, TURNKEEPER_TOKEN: token };
  const child = spawn(process.execPath, [CLI, ...args], { cwd: home, env });
  const exited = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (output += text));
  return {
    type: (line: string) => child.stdin.write(`${line}\n`),
    sees: (words: string) => eventually(() => expect(flat(output)).toContain(words), 8000),
    async end(...lines: string[]) {
      child.stdin.end(lines.map((line) => `${line}\n`).join(""));
      expect((await exited)[0], output).toBe(0);
      return output;
    },
  };
}

async function table(adjudicator: string) {
  const genesis = {
    world: [
      { op: "create", id: "ila", type: "character", name: "Ila", attributes: { hp: 9 }, inventory: { rope: 1 } },
      { op: "create", id: "bren", type: "character", name: "Bren" },
    ],
    ledger_append: [{ account: "coin", amount: 20, unit: "coin", memo: "Purse" }],
    project_updates: [
      {
        progress_id: "tide",
        model_type: "COUNTDOWN_DEADLINE",
        title: "The tide",
        owner_id: "world",
        state: { filled: 0, segments: 4 },
      },
    ],
    seal: [
      { sealed_id: "told", scope: "plot", payload: "The ferryman is the drowned heir." },
      { sealed_id: "kept", scope: "plot", payload: "The bell is named Zyxquor." },
    ],
  };
  const { id } = (await server.post("/v1/campaigns", { title: "The Ferry", genesis, adjudicator })).body;
  const path = `/v1/campaigns/${id}`;
  return {
    id,
    path,
    verb: async (...args: string[]) => JSON.parse(await launch([...args, "--campaign", id]).end()),
    seat: async (character: string) => (await server.post(`${path}/tokens`, { role: "player", character })).body,
    async narrate(delta, narration = "So it goes.") {
      const { body } = await server.post(`${path}/turns`, {
        turn_id: randomUUID(),
        declaration: "GM",
        delta,
        narration,
      });
      expect(body.status, body.detail).toBe("COMMITTED");
    },
  };
}

describe.concurrent("play", () => {
  it("starts the adventure as a player, remembers it, and starts afresh on request", async () => {
    const folder = join(home, "starter");
    const play = (args: string[], ...lines: string[]) => launch(["play", "--data-dir", folder, ...args]).end(...lines);
    const saved = () => JSON.parse(readFileSync(join(folder, "games.json"), "utf8"));

    const first = flat(
      await play([], "nobody", "2", "I search the room.", "/sheet", "/roll 1d20 vs 1", "/roll x", "/nope"),
    );
    const [{ campaign, token }] = saved();
    const { transactions } = (await server.get(`/v1/campaigns/${campaign}/transactions`)).body;
    const receipt = transactions.find((turn) => turn.declaration === "I search the room.").validation_receipt;
    expect(receipt).toMatchObject({ entered_by: "player", character: STARTER.characters[1]?.id });
    for (const words of [
      STARTER.opening,
      receipt.narration,
      "Type a number",
      "The oracle rules",
      "against 1: success",
      "There is no /nope",
    ]) {
      expect(first).toContain(flat(words));
    }
    expect(statSync(join(folder, "games.json")).mode & 0o777).toBe(0o600);
    expect((await server.as(token).get(`/v1/campaigns/${campaign}/primer`)).status).toBe(403);
    expect((await server.get(`/v1/campaigns/${campaign}/primer`)).text).toBe(STARTER.primer);

    const second = flat(await play([], "", "/quit"));
    expect(second).toContain(`Resume "${STARTER.title}"?`);
    expect(second).toContain(`You are ${STARTER.characters[1]?.name}.`);
    expect(saved()).toHaveLength(1);

    await play(["--new"], "1");
    expect(saved().map((game) => game.campaign === campaign)).toEqual([false, true]);
  });

  it("goes on past a held turn, and shows its ruling, a roll request and the ending", async () => {
    const { id, verb, narrate, path } = await table("gm");
    const game = launch(["play", "--campaign", id, "--character", "ila", "--data-dir", join(home, id)]);
    for (const line of ["I buy a rope.", "I fly.", "/inventory"]) game.type(line);
    await game.sees("Held for the GM");
    await game.sees("Carrying: rope");

    const [buy, fly] = (await verb("queue")).turns;
    const delta = JSON.stringify({
      ledger_append: [{ account: "coin", amount: -5, unit: "coin", memo: "Rope" }],
      world: [{ op: "adjust", record: "ila", item: "rope", by: 1 }],
      project_updates: [{ progress_id: "tide", state: { filled: 1, segments: 4 } }],
      reveal: ["told"],
    });
    const { changes } = await verb("held", "preview", buy.turn_id, "--delta-json", delta);
    expect(changes.map((change) => change.id)).toContain("ila/item/rope");
    await verb("held", "resolve", buy.turn_id, "--delta-json", delta, "--narration", "He \x1b[2Jnods.");
    await game.sees(
      "Ila: I buy a rope. He [2Jnods. • −5 coin (Rope) • +1 rope • The tide: ●○○○ 1/4 ★ Revealed: The ferryman",
    );
    await verb("held", "reject", fly.turn_id, "--reason", "No wings.");
    await game.sees("No wings.");

    await narrate({ ask_rolls: [{ seat: buy.seat, dice: "1d6", difficulty: 1 }] });
    await game.sees("The GM asks you to roll 1d6 against 1.");
    game.type("/roll");
    await game.sees("against 1: success");
    expect((await server.get(`${path}/queue`)).body.roll_requests).toEqual([]);

    await narrate({ status_patch: { phase: "Ended" } });
    await game.sees("The End");
    const output = await game.end("I go on.", "/search bell", "/ask what is the bell named?");
    expect(output).toContain("The story is over.");
    expect(output).not.toContain("\x1b");
    expect(output).not.toContain("Zyxquor");
  });

  it("joins with a player's token, sees the others, and waits for a round and a pause", async () => {
    const { verb, seat, path } = await table("oracle");
    const [ila, bren] = [await seat("ila"), await seat("bren")];
    const settings = await verb("settings", "--rounds", "on", "--line", "spiders", "--line", "fire", "--cap", "none");
    expect(settings).toMatchObject({
      ruling: "oracle",
      rounds: true,
      lines: ["spiders", "fire"],
      daily_token_cap: null,
    });

    const game = launch(["play"], ila.token);
    game.type("I climb the mast.");
    await game.sees("Your turn is in this round");
    await server.as(bren.token).post(`${path}/turns`, { turn_id: "b1", declaration: "I hold the rope." });
    await game.sees("Ila: I climb the mast.");
    await game.sees("Bren: I hold the rope.");

    game.type("/pause");
    await game.sees("The scene is paused.");
    expect(await verb("resume")).toMatchObject({ paused: false });
    await game.sees("The scene resumes.");
    await game.end();
  });
});

it("play goes on waiting for a turn while the server cannot say how it stands", async () => {
  const { verb, seat } = await table("gm");
  const problem = (status: number, code: string) =>
    JSON.stringify({ type: "about:blank", title: "Busy", status, code, detail: "Try later." });
  const troubles: [number, string][] = [
    [500, problem(500, "internal_error")],
    [429, problem(429, "rate_limited")],
    [502, "<h1>Bad Gateway</h1>"],
  ];
  const proxy = createServer((request, response) => {
    const { method, url = "", headers } = request;
    const trouble = method === "GET" && url.includes("/turns/") && troubles.shift();
    if (trouble) return void response.writeHead(trouble[0], { "retry-after": 60 }).end(trouble[1]);
    const onward = forward(server.url + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward.on("error", () => response.destroy()));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => proxy.close().closeAllConnections());
  await once(proxy, "listening");

  const game = launch(["play"], (await seat("ila")).token, `http://127.0.0.1:${proxy.address().port}`);
  game.type("I pay the ferryman.");
  await game.sees("Held for the GM");
  expect(troubles).toEqual([]);
  const [{ turn_id }] = (await verb("queue")).turns;
  await verb("held", "resolve", turn_id, "--narration", "He nods.");
  await game.sees("He nods.");
  expect(await game.end()).not.toContain("did not happen");
});

it("play gives the real reason why it cannot start an adventure", async () => {
  const start = (api) => cli(envOf(api), "play", "--new", "--data-dir", join(home, "refused"));
  const player = await (await table("gm")).seat("ila");
  expect((await start((await newGroup(server, { campaigns: 0 })).owner)).code).toBe("quota_exceeded");
  expect((await start(server.as("tk_wrong"))).code).toBe("unauthorized");
  expect((await start(server.as(player.token))).error).toContain("the operator or a group's owner");
});

it("with a model, play shows streamed narration once, and the GM can approve a draft and call a round", async () => {
  const provider = await startProvider();
  const modelled = await startServer(provider.env());
  onTestFinished(async () => void (await Promise.all([modelled.stop(), provider.stop()])));
  scriptModel(provider, { narrator: [{ text: "Rain sweeps the steps. A gull complains.", chunkMs: 20 }] });
  const folder = join(home, "modelled");
  const game = launch(["play", "--data-dir", folder], OPERATOR, modelled.url);
  game.type("1");
  game.type("I listen.");
  await game.sees("Rain sweeps the steps. A gull complains.");
  const [{ campaign }] = JSON.parse(readFileSync(join(folder, "games.json"), "utf8"));
  const verb = async (...args: string[]) =>
    JSON.parse(await launch([...args, "--campaign", campaign], OPERATOR, modelled.url).end());

  await verb("settings", "--adjudicator", "gm");
  scriptModel(provider, { narrator: ["The skiff rocks."] });
  game.type("I step aboard.");
  await game.sees("Held for the GM");
  const [{ turn_id }] = (await verb("queue")).turns;
  await verb("held", "draft", turn_id);
  await verb("held", "approve", turn_id);
  await game.sees("The skiff rocks.");

  await modelled.post(`/v1/campaigns/${campaign}/tokens`, { role: "player", character: "pell" });
  await verb("settings", "--adjudicator", "team", "--rounds", "on");
  scriptModel(provider, { narrator: ["The oars bite."] });
  game.type("I row.");
  await game.sees("Your turn is in this round");
  expect((await verb("round")).turn_ids).toHaveLength(1);
  await game.sees("The oars bite.");
  expect((await game.end()).match(/A gull complains/g)).toHaveLength(1);
});

it("events resume from where a dropped stream stopped, even before its first event", async () => {
  const asked: unknown[] = [];
  const answers = [
    "id: 7\n\n",
    ':\n\nid: 8\nevent: paused\ndata: {"type":"paused"}\n\nid: 9\nevent: newer\ndata: {}\n\nid: 10\nevent: resu',
    ':\n\nid: 10\nevent: resumed\ndata: {"type":"resumed"}\n\n',
  ];
  const flaky = createServer((request, response) => {
    const answer = answers[asked.push(request.headers["last-event-id"]) - 1];
    const revoked = { type: "", title: "", status: 401, code: "unauthorized", detail: "Revoked." };
    if (answer === undefined) response.writeHead(401).end(JSON.stringify(revoked));
    else response.writeHead(200, { "content-type": "text/event-stream" }).end(answer);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void flaky.close());
  await once(flaky, "listening");

  const client = new Client({ url: `http://127.0.0.1:${flaky.address().port}` });
  const seen: string[] = [];
  await expect(async () => {
    for await (const event of client.events({ id: "c" })) seen.push(event.type);
  }).rejects.toThrow("Revoked.");
  expect(seen).toEqual(["paused", "resumed"]);
  expect(asked).toEqual([undefined, "7", "9", "10"]);
});

it("wraps at spaces, keeps indents, and counts wide characters twice", () => {
  expect(wrap("  one two three\n\nfour", 10)).toEqual(["  one two", "  three", "", "four"]);
  expect(wrap("門が開く音がする", 10)).toEqual(["門が開く音", "がする"]);
});
