import { spawn } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { openPromise } from "yauzl";
import { COMMANDS } from "../lib/campaign/commands.ts";
import { Client } from "../lib/client/client.ts";
import { endpoints } from "../lib/client/endpoints.ts";
import { CLI, eventually, OPERATOR, startCluster, startServer } from "./support/server.ts";

const home = mkdtempSync(join(tmpdir(), "turnkeeper-cli-"));
let server: Awaited<ReturnType<typeof startServer>>;

beforeAll(async () => {
  server = await startServer();
});

afterAll(async () => {
  await server?.stop();
  rmSync(home, { recursive: true, force: true });
});

type Env = Record<string, string | undefined>;

const OFFLINE = { TURNKEEPER_URL: undefined, TURNKEEPER_TOKEN: undefined };
const preload = (code: string) => ({ NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(code)}` });
const TERMINAL = preload("process.stdout.isTTY = process.stderr.isTTY = true");

function launch(args: string[], env: Env = {}) {
  const ours = { TURNKEEPER_URL: server.url, TURNKEEPER_TOKEN: OPERATOR, TURNKEEPER_OPERATOR_TOKEN: undefined };
  return spawn(process.execPath, [CLI, ...args], { cwd: home, env: { ...process.env, ...ours, ...env } });
}

async function run(args: string[], env: Env = {}) {
  const child = launch(args, env);
  const [stdout, stderr, [exit]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { exit, stdout, stderr };
}

async function ok(args: string[], env: Env = {}) {
  const { exit, stdout, stderr } = await run(args, env);
  expect({ exit, stderr }, stdout).toEqual({ exit: 0, stderr: "" });
  return JSON.parse(stdout);
}

async function fails(expectedExit: number, args: string[], env: Env = {}) {
  const { exit, stdout } = await run(args, env);
  expect(exit, stdout).toBe(expectedExit);
  const json = JSON.parse(stdout);
  expect(json.status).toBe("FAIL");
  if (exit === 2) expect(json).toMatchObject({ error: expect.any(String), operation: args[0] ?? null });
  return json;
}

const newPath = (suffix = "") => join(home, randomUUID() + suffix);

function saved(content: string | Buffer): string {
  const file = newPath(".json");
  writeFileSync(file, content);
  return file;
}

async function newCampaign(genesis = {}, host = server): Promise<string> {
  return (await host.post("/v1/campaigns", { title: "A test", genesis })).body.id;
}

const turn = (id: string, turnId: string, ...flags: string[]) => [
  ...["turn", "--campaign", id, "--turn-id", turnId, "--declaration", "I wait."],
  ...flags,
];
const command = (id: string, name: string, ...flags: string[]) => [
  "command",
  "--campaign",
  id,
  "--name",
  name,
  ...flags,
];
const log = async (id: string) => (await server.get(`/v1/campaigns/${id}/transactions`)).body.transactions;
const sha256 = (file: string) => createHash("sha256").update(readFileSync(file)).digest("hex");
const texts = (result: { content: { entries: { text: string }[] } }) => result.content.entries.map(({ text }) => text);

async function unzip(file: string): Promise<string> {
  const folder = newPath();
  const zip = await openPromise(file);
  for await (const entry of zip.eachEntry()) {
    const path = join(folder, entry.fileName);
    mkdirSync(entry.fileName.endsWith("/") ? path : join(path, ".."), { recursive: true });
    if (!entry.fileName.endsWith("/")) writeFileSync(path, await buffer(await zip.openReadStreamPromise(entry)));
  }
  return folder;
}

interface Passage {
  method: string;
  path: string;
  response: ServerResponse;
  /** Sends the request on to the real server, and returns the body of its answer. */
  forward: () => Promise<Buffer>;
}

/** Stands between the CLI and the server. A request that `meddle` leaves unanswered goes through. */
async function proxy(meddle: (passage: Passage) => unknown): Promise<Env> {
  const listener = createServer(async (request, response) => {
    const { method = "GET", url: path = "/" } = request;
    const body = await buffer(request);
    const headers = { "content-type": request.headers["content-type"] ?? "application/json" };
    const send = () => server.call(method, path, body.length ? body : undefined, headers);
    await meddle({ method, path, response, forward: async () => (await send()).bytes });
    if (response.headersSent || response.destroyed) return;
    const answer = await send();
    response.writeHead(answer.status).end(answer.bytes);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => listener.close().closeAllConnections());
  const address = listener.address();
  return { TURNKEEPER_URL: `http://127.0.0.1:${typeof address === "object" && address?.port}` };
}

function busy(response: ServerResponse, status: number, code: string, seconds: number): void {
  const problem = { type: "about:blank", title: "Busy", status, code, detail: "Try later." };
  response.writeHead(status, { "retry-after": seconds }).end(JSON.stringify(problem));
}

describe("usage", () => {
  it.each([
    [[], /name a verb/],
    [["dance"], /unknown command/],
    [["turn", "--campaign", "x", "--declaration", "y"], /--turn-id/],
    [turn("x", "t", "--delta-json", "{}", "--delta-file", "f"), /cannot be used with/],
    [turn("x", "t", "--delta-json", "{}", "--adjudicate"), /cannot be used with/],
    [turn("x", "t", "--delta-json", "{"), /--delta-json: not valid JSON/],
    [turn("x", "t", "--delta-file", "absent.json"), /cannot read --delta-file absent.json/],
    [turn("saves/old", "t"), /turnkeeper import saves\/old/],
    [command("x", "/secrets"), /unknown command "\/secrets"/],
    [command("x", "/save"), /--output/],
    [command("x", "/recap", "--limit", "0"), /whole number/],
    [["import"], /name one package/],
    [["import", "absent.zip"], /no file or folder/],
    [["export", "--campaign", "x", "--output", "."], /not a file/],
    [["repair-manifest", "--campaign", "x"], /no package folder/],
  ])("refuses %j", async (args, error) => {
    expect((await fails(2, args)).error).toMatch(error);
  });

  it("prints help and exits 0", async () => {
    expect(await run(["turn", "--help"])).toMatchObject({ exit: 0, stdout: expect.stringContaining("--delta-file") });
  });

  it.each(["serve", "api"])("%s says why it cannot start", async (verb) => {
    const { exit, stderr } = await run([verb, "--port", "many", "--data-dir", newPath()]);
    expect({ exit, stderr }).toEqual({ exit: 2, stderr: expect.stringContaining("--port") });
  });
});

describe("finding a server", () => {
  it("takes from the data folder whatever the environment leaves out", async () => {
    const id = await newCampaign();
    const args = ["verify", "--campaign", id, "--data-dir", server.folder];
    expect(await ok(args, { TURNKEEPER_URL: undefined })).toMatchObject({ status: "PASS" });
    writeFileSync(join(server.folder, "operator-token"), OPERATOR);
    expect(await ok(args, OFFLINE)).toMatchObject({ status: "PASS" });
    expect(await fails(2, args, { TURNKEEPER_TOKEN: "wrong" })).toMatchObject({ code: "unauthorized" });
  });

  it("names what is missing or wrong", async () => {
    expect((await fails(2, ["campaigns"], OFFLINE)).error).toMatch(/no server found/);
    expect((await fails(2, ["campaigns"], { TURNKEEPER_TOKEN: undefined })).error).toMatch(/no token found/);
    expect((await fails(2, ["campaigns"], { TURNKEEPER_URL: "nowhere" })).error).toMatch(/http:\/\//);
    const other = await proxy(({ response }) => response.end("<html>"));
    expect((await fails(2, ["campaigns"], other)).error).toMatch(/not Turnkeeper's/);
  });
});

describe("campaigns and tokens", () => {
  it("creates a campaign from a genesis file saved on Windows, and lists it", async () => {
    const file = saved('\ufeff{\r\n"status_patch": {"location": "Café"}\r\n}\r\n');
    const { id } = await ok(["create", "--title", "Fog & fen", "--genesis-file", file]);
    expect((await ok(command(id, "status"))).content.location).toBe("Café");
    expect((await ok(["campaigns"])).campaigns).toContainEqual(expect.objectContaining({ id, title: "Fog & fen" }));
  });

  it.each([
    ["utf16le", /not UTF-8.*UTF-16/],
    ["latin1", /not UTF-8.*Windows-1252/],
  ] as const)("names the cause when a file is %s", async (encoding, error) => {
    const file = saved(Buffer.from('{"recap_append": "Café"}', encoding));
    expect((await fails(2, ["create", "--title", "x", "--genesis-file", file])).error).toMatch(error);
  });

  it("issues, lists and revokes a token", async () => {
    const id = await newCampaign();
    const issued = await ok(["token", "create", "--campaign", id, "--role", "player", "--name", "Ines"]);
    const player = { TURNKEEPER_TOKEN: issued.token };
    expect((await ok(["campaigns"], player)).campaigns).toMatchObject([{ id }]);
    expect(await fails(2, turn(id, "t"), player)).toMatchObject({ code: "forbidden" });
    const { tokens } = await ok(["token", "list", "--campaign", id]);
    expect(tokens).toMatchObject([{ token_id: issued.token_id, name: "Ines", revoked_at: null }]);
    await ok(["token", "revoke", issued.token_id, "--campaign", id]);
    await eventually(async () => expect((await fails(2, ["campaigns"], player)).code).toBe("unauthorized"));
  });
});

describe("turn", () => {
  it("commits an empty delta by default, replays, and reports refusals by code", async () => {
    const id = await newCampaign();
    const first = await ok(turn(id, "a/b ü"));
    expect(first).toMatchObject({ status: "COMMITTED", turn_id: "a/b ü", mutated: true, validation: "PASS" });
    expect((await log(id))[1].domain_delta).toEqual({});
    const replay = await ok(turn(id, "a/b ü"));
    expect(replay).toMatchObject({ status: "IDEMPOTENT_REPLAY", mutated: false, state_head: first.state_head });
    expect((await fails(2, turn(id, "b", "--expected-head", first.prior_state_head))).code).toBe("stale_head");
    expect(await ok(turn(id, "c", "--adjudicate"))).toMatchObject({
      status: "COMMITTED",
      narration: expect.any(String),
    });
    expect((await fails(2, turn(randomUUID(), "d"))).code).toBe("not_found");
  });

  it("passes on its flags, and keeps every number as it was written", async () => {
    const id = await newCampaign();
    const { seat } = await ok(["token", "create", "--campaign", id, "--role", "player"]);
    const resources = '{"big":123456789012345678901234567890,"float":40.0,"int":40,"tiny":1e-07}';
    const flags = ["--delta-file", saved(`{"status_patch": {"resources": ${resources}}}`), "--seat", seat];
    flags.push("--phase-after", "Rest", "--campaign-time-after-json", '{"day": 2.0}', "--narration", "Rain falls.");
    expect(await ok(turn(id, "t", ...flags))).toMatchObject({ narration: "Rain falls." });
    const { stdout } = await run(command(id, "/status"));
    for (const part of [resources, '{"day":2.0}', '"phase":"Rest"']) expect(stdout).toContain(part);
    expect(JSON.stringify((await log(id))[1])).toContain(seat);
  });

  it("is played once when the answer is lost", async () => {
    const id = await newCampaign();
    let sent = 0;
    const flaky = await proxy(async ({ response, forward }) => {
      if (++sent > 1) return;
      await forward();
      response.destroy();
    });
    expect(await ok(turn(id, "t"), flaky)).toMatchObject({ status: "IDEMPOTENT_REPLAY" });
    expect(await log(id)).toHaveLength(2);
  });
});

describe("retries", () => {
  it("waits as long as a busy server asks", async () => {
    const times: number[] = [];
    const slow = await proxy(({ response }) => times.push(Date.now()) === 1 && busy(response, 429, "queue_full", 1));
    expect(await ok(turn(await newCampaign(), "t"), slow)).toMatchObject({ status: "COMMITTED" });
    expect(Math.max(...times) - Math.min(...times)).toBeGreaterThan(950);
  });

  it.each([
    ["a read, five times", ["campaigns"], 0, 6],
    ["nothing when the wait is too long", ["campaigns"], 3600, 1],
    ["no request that could act twice", ["create", "--title", "x"], 0, 1],
  ])("repeats %s", async (_, args, seconds, expected) => {
    let sent = 0;
    const down = await proxy(({ response }) => ++sent && busy(response, 503, "a_newer_code", seconds));
    expect(await fails(2, args, down)).toMatchObject({ code: "a_newer_code", error: "Try later." });
    expect(sent).toBe(expected);
  });

  it("says when the server cannot be reached", async () => {
    const dead = await proxy(({ response }) => response.destroy());
    expect((await fails(2, ["campaigns"], dead)).error).toContain(`cannot reach the server at ${dead.TURNKEEPER_URL}`);
  });
});

describe("jobs", () => {
  it("are followed to their end when the worker comes late", async () => {
    const cluster = await startCluster();
    onTestFinished(() => cluster.stop());
    const api = await cluster.start("api");
    const id = await newCampaign({}, api);
    const client = new Client({ url: api.url, token: OPERATOR });
    const waits: Record<string, string> = {};
    const polled = (name: string) => ({
      wait: 0,
      onWait: (status: string) => Object.assign(waits, { [name]: status }),
    });
    const play = (turn_id: string, expected_head?: string, signal?: AbortSignal) => {
      const body = { turn_id, declaration: "I wait.", delta: {}, expected_head };
      return client.call(endpoints.playTurn, { id, body, signal, ...polled(turn_id) });
    };
    const impatient = new AbortController();
    const ends = Promise.allSettled([
      play("a/good"),
      play("stale", "state:elsewhere"),
      play("withdrawn"),
      play("abandoned", undefined, impatient.signal),
      client.call(endpoints.verifyCampaign, { id, ...polled("verify") }),
      client.call(endpoints.importCampaign, { body: new Blob(["not a ZIP"]), ...polled("import") }),
    ]);
    await eventually(() => expect(Object.keys(waits)).toHaveLength(6));
    expect(waits).toMatchObject({ "a/good": "QUEUED", verify: "WORKING" });
    await client.call(endpoints.withdrawTurn, { id, turn_id: "withdrawn" });
    impatient.abort();
    await cluster.start("worker");
    expect(await ends).toMatchObject([
      { value: { status: "COMMITTED", turn_id: "a/good" } },
      { reason: { problem: { code: "stale_head" } } },
      { reason: { problem: { code: "turn_cancelled" } } },
      { reason: { name: "AbortError" } },
      { value: { status: "PASS" } },
      { reason: { problem: { code: "package_invalid" } } },
    ]);
  });
});

describe("a long list", () => {
  const story = Array.from({ length: 2500 }, (_, index) => `${index} ${"and so on ".repeat(20)}`);
  let id: string;
  beforeAll(async () => {
    id = await newCampaign({ recap_append: story });
  });

  it("reaches a slow reader whole", async () => {
    const child = launch(command(id, "recap"));
    await once(child.stdout, "readable");
    await sleep(300);
    const result = JSON.parse(await text(child.stdout));
    expect(Object.keys(result)).toEqual(["command", "content", "state_head", "status", "transaction_hash"]);
    expect(texts(result)).toEqual(story);
  });

  it("ends quietly when the reader leaves", async () => {
    const child = launch(command(id, "recap"));
    child.stdout.destroy();
    expect(await Promise.all([text(child.stderr), once(child, "exit")])).toEqual(["", [0, null]]);
  });

  it.each([2, 1200])("gives the latest %i with --limit", async (limit) => {
    expect(texts(await ok(command(id, "recap", "--limit", `${limit}`)))).toEqual(story.slice(-limit));
  });

  it("starts again when an undo commits between its pages", async () => {
    const moving = await newCampaign({ recap_append: story });
    await ok(turn(moving, "t", "--delta-json", '{"recap_append": "Taken back."}'));
    const undo = ["undo", "--campaign", moving, "--reason", "A slip.", "--turn-id", "once"];
    const undone = await proxy(({ path }) => path.includes("cursor") && ok(undo));
    const walked = await ok(command(moving, "recap"), undone);
    expect(texts(walked)).toEqual(story);
    expect(walked).toEqual(await ok(command(moving, "recap")));
  });

  it("gives up when the head never stays still", async () => {
    const moving = await newCampaign({ recap_append: story });
    const played = await proxy(({ path }) => path.includes("cursor") && ok(turn(moving, randomUUID())));
    expect((await fails(2, command(moving, "recap"), played)).error).toContain("moved on each of the 4 times");
    expect(await log(moving)).toHaveLength(5);
  });
});

describe("packages", () => {
  const zip = join(home, "new", "folder", "campaign.zip");
  let id: string;
  let exported: Record<string, string>;
  beforeAll(async () => {
    id = await newCampaign({ recap_append: ["One.", "Two."], timeline_append: [{ summary: "Dawn." }] });
    const entry = '{"account": "purse", "amount": 40, "unit": "gp", "memo": "Pay"}';
    await ok(turn(id, "t", "--delta-json", `{"ledger_append": [${entry}], "status_patch": {"notes": [1.0, 1]}}`));
    exported = await ok(["export", "--campaign", id, "--output", "new/folder/campaign.zip"]);
  });

  it("exports a ZIP that validates with no server as the campaign does on it", async () => {
    expect(exported).toMatchObject({ status: "PASS", artifact: zip, artifact_sha256: sha256(zip) });
    expect(readdirSync(join(zip, ".."))).toEqual(["campaign.zip"]);
    const validation = await ok(["validate", "--campaign", zip], OFFLINE);
    expect(validation).toMatchObject({ status: "PASS", contract: "1.1", state_head: exported.state_head });
    expect(await ok(["validate", "--campaign", id])).toEqual(validation);
  });

  it.each(COMMANDS)("prints the same /%s from the server, the ZIP and the folder", async (name) => {
    const hosted = await run(command(id, `/${name}`, "--limit", "1"));
    expect(JSON.parse(hosted.stdout)).toMatchObject({ status: "PASS", command: `/${name}` });
    expect(await run(command(zip, name, "--limit", "1"), OFFLINE)).toEqual(hosted);
    expect(await run(command(await unzip(zip), name, "--limit", "1"), OFFLINE)).toEqual(hosted);
  });

  it("fails a hand-edited folder, repairs it, and imports it", async () => {
    const folder = await unzip(zip);
    appendFileSync(join(folder, "STORY_SO_FAR.md"), "A note in the margin.\n");
    expect((await fails(1, ["validate", "--campaign", folder], OFFLINE)).errors.join()).toContain("repair-manifest");
    expect((await fails(2, command(folder, "status"), OFFLINE)).code).toBe("package_invalid");
    expect((await fails(2, ["import", folder])).code).toBe("package_invalid");
    const repaired = await ok(["repair-manifest", "--campaign", folder], OFFLINE);
    expect(repaired).toMatchObject({ status: "PASS", manifest_rewritten: true, validation: { status: "PASS" } });
    const imported = await ok(["import", "--campaign", folder, "--title", "A copy"]);
    expect(imported).toMatchObject({ title: "A copy", state_head: exported.state_head });
    expect(await run(command(imported.id, "status"))).toEqual(await run(command(id, "status")));
  });

  it("imports a ZIP, and exits 1 once the copy's log has been changed", async () => {
    const copy = (await ok(["import", zip])).id;
    expect(await ok(["verify", "--campaign", copy])).toMatchObject({ status: "PASS", errors: [] });
    await server.sql.query("UPDATE campaign_head SET transaction_hash = repeat('0', 64) WHERE campaign_id = $1", [
      copy,
    ]);
    for (const verb of ["verify", "validate"])
      expect((await fails(1, [verb, "--campaign", copy])).errors).not.toEqual([]);
  });

  it("fails a package that is missing or unreadable", async () => {
    for (const path of ["absent.zip", saved("not a ZIP")]) {
      expect((await fails(1, ["validate", "--campaign", path], OFFLINE)).errors).toHaveLength(1);
    }
  });

  it("validates a package without loading the server's libraries", async () => {
    const hook = `export function resolve(name, context, next) {
      if (/^(pg|hono|bullmq|ioredis|drizzle-orm)\\b/.test(name)) throw new Error("loaded " + name);
      return next(name, context);
    }`;
    const url = JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`);
    const guarded = preload(`import { register } from "node:module"; register(${url})`);
    await ok(["validate", "--campaign", zip], guarded);
    expect((await run(["worker", "--data-dir", newPath()], guarded)).stderr).toContain("loaded ");
  });

  it.each([[["checkpoint"]], [["command", "--name", "/save"]]])("saves a checkpoint with %j", async (verb) => {
    const file = newPath(".zip");
    const result = await ok([...verb, "--campaign", id, "--output", file]);
    const manifest = JSON.parse(readFileSync(join(await unzip(file), "CAMPAIGN_MANIFEST.json"), "utf8"));
    expect(result).toEqual({
      ...exported,
      command: "/save",
      checkpoint_id: manifest.last_checkpoint_id,
      gameplay_head_advanced: false,
      artifact: file,
      artifact_sha256: sha256(file),
    });
  });

  it("says when a checkpoint's package is ahead of it", async () => {
    const moving = await newCampaign();
    const played = await proxy(({ path }) => path.endsWith("/exports") && ok(turn(moving, "between")));
    const result = await ok(["checkpoint", "--campaign", moving, "--output", newPath(".zip")], played);
    const { prior_state_head, resulting_state_head } = (await log(moving))[1];
    expect(result).toMatchObject({ state_head: prior_state_head, artifact_state_head: resulting_state_head });
  });

  describe("a download", () => {
    function overOldFile() {
      const folder = mkdtempSync(join(home, "saves-"));
      const file = join(folder, "old.zip");
      writeFileSync(file, "old");
      const contents = () => readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
      return { args: ["export", "--campaign", id, "--output", file], file, contents };
    }

    it("starts again when it is cut off", async () => {
      const { args, file } = overOldFile();
      let downloads = 0;
      const flaky = await proxy(async ({ method, response, forward }) => {
        if (method !== "GET" || ++downloads > 1) return;
        response.write((await forward()).subarray(0, 500), () => response.destroy());
      });
      expect((await ok(args, flaky)).artifact_sha256).toBe(sha256(file));
      expect(downloads).toBe(2);
    });

    it("keeps the old file when it is damaged", async () => {
      const { args, contents } = overOldFile();
      const damaging = await proxy(({ method, response }) => method === "GET" && response.end("other bytes"));
      expect((await fails(2, args, damaging)).error).toMatch(/damaged/);
      expect(contents()).toEqual(["old"]);
    });

    it("leaves nothing behind on Ctrl-C", async () => {
      const { args, contents } = overOldFile();
      const stalling = await proxy(({ method, response }) => {
        if (method === "GET") response.write("PK", () => child.kill("SIGINT"));
      });
      const child = launch(args, stalling);
      expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
      expect(contents()).toEqual(["old"]);
    });
  });
});

describe("on a terminal", () => {
  it("prints text without anyone's control characters, or exact JSON on request", async () => {
    const memo = "Toll\x1b[2J\x9b\x07\r\nforged row\u202e";
    const id = await newCampaign({ ledger_append: [{ account: "purse", amount: 3, unit: "gp", memo }] });
    const { stdout, stderr } = await run(command(id, "ledger"), TERMINAL);
    expect(stdout).toMatch(/purse +3\.0 +gp +Toll\[2J forged row {2}\w/);
    expect(stderr).toContain("Reading…");
    expect((await ok(command(id, "ledger", "--json"), TERMINAL)).content.entries[0].memo).toBe(memo);
    const narrated = await run(turn(id, "t", "--narration", "Rain\x1b[2J falls."), TERMINAL);
    expect(narrated.stdout).toContain("\nRain[2J falls.\n");
  });

  it("escapes in JSON what could drive the terminal", async () => {
    const title = "Toll\x9b2J\x7f\u202e é";
    const { stdout } = await run(["create", "--json", "--title", title], TERMINAL);
    expect(stdout).toContain("Toll\\u009b2J\\u007f\\u202e é");
    expect(JSON.parse(stdout).title).toBe(title);
    expect((await run(["--json", "\x9b2J"], TERMINAL)).stdout).not.toContain("\x9b");
  });

  it("sends a refusal to standard error", async () => {
    const { exit, stdout, stderr } = await run(["token", "list", "--campaign", randomUUID()], TERMINAL);
    expect({ exit, stdout }).toEqual({ exit: 2, stdout: "" });
    expect(stderr).toMatch(/^turnkeeper: .* \[not_found\]\n$/);
  });
});
