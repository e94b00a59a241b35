/** Follows docs/backup.md with the real command line. It runs its own stores, whose data folders are the subject. */
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import pg from "pg";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { accountFor } from "../infra/account.ts";
import { dump } from "../infra/dump.ts";
import { obtainTool } from "../infra/dump-tools.ts";
import { obtain } from "../infra/obtain.ts";
import { postgresNeed } from "../infra/postgres.ts";
import { runningStores } from "../infra/stores.ts";
import { survey } from "../lib/store/backups.ts";
import { withConnection } from "../lib/store/database.ts";
import { prepareDatabase } from "../lib/store/migrate.ts";
import { cli } from "./support/cli.ts";
import { NO_WAIT, newGroup, newTable } from "./support/play.ts";
import { startReceiver } from "./support/receiver.ts";
import { caller, eventually, startRole } from "./support/server.ts";
import { withDatabase } from "./support/stores.ts";

const say = () => {};
const ENV = {
  DATABASE_URL: "",
  REDIS_URL: "",
  TURNKEEPER_OPERATOR_TOKEN: "",
  TURNKEEPER_SECRET_KEY: "",
  TURNKEEPER_ALLOWED_HOSTS: "127.0.0.1",
};

// Where containers are the only way to get PostgreSQL, there is no pg_dump either.
const pgDump = await obtain(postgresNeed(), { account: await accountFor(""), containerWillDo: false, say })
  .then(({ version }) => obtainTool("pg_dump", Number.parseInt(version, 10), say))
  .catch(() => undefined);

let root;
const stops = [];
const at = (name) => join(root, name);
const turnkeeper = (folder, args, env = {}) => cli({ ...ENV, ...env }, ...args, "--data-dir", at(folder));
const refusal = (text) => ({ exit: 2, status: "FAIL", error: expect.stringContaining(text) });

async function serve(folder, env = {}) {
  const { url, stop } = await startRole(["serve", "--port", "0", "--data-dir", at(folder)], { ...ENV, ...env });
  stops.push(stop);
  const token = readFileSync(at(`${folder}/operator-token`), "utf8").trim();
  return { ...caller(url, token), ...(await runningStores(at(folder))), stop };
}

async function sql(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

describe.runIf(pgDump)("a backup made during play", () => {
  // libpq gives a comma in a socket's path a meaning of its own.
  const FIRST = "a b,'é";
  let first;
  let busy;
  let player;
  let browser;
  let quiet;
  let receiver;
  let secret;
  let saved;
  let acknowledged;
  let lost;

  async function newDatabase(name) {
    await sql(first.databaseUrl, `CREATE DATABASE ${name}`);
    return { DATABASE_URL: withDatabase(first.databaseUrl, name) };
  }

  beforeAll(async () => {
    root = mkdtempSync(join(tmpdir(), "tk-"));
    receiver = await startReceiver();
    first = await serve(FIRST);
    busy = await (await newTable(first)).as("gm");
    player = await busy.as("player");
    quiet = await newTable(first);
    secret = (await quiet.post("/webhooks", { url: receiver.url })).body.secret;
    // A lock that nobody lets go of keeps a turn waiting. It would after the restore too, under the same prefix.
    const { prefix } = await prepareDatabase(first.databaseUrl);
    const redis = new Redis(first.redisUrl);
    await redis.set(`${prefix}:lock:${quiet.id}`, "nobody").finally(() => redis.disconnect());
    await quiet.play("waiting", {}, {}, NO_WAIT);

    const signedIn = await first.post("/v1/session", { token: player.api.token }, { "turnkeeper-session": "none" });
    browser = { cookie: signedIn.headers.get("set-cookie").split(";")[0], "turnkeeper-session": signedIn.body.key };

    const turns = [];
    const playOne = async () => turns.push(await busy.commit(`t${turns.length}`, { recap_append: "Time passes." }));
    while (turns.length < 20) await playOne();
    acknowledged = [...turns];
    const backingUp = turnkeeper(FIRST, ["backup", "--output", at("saved/first.dump")]).then((result) => {
      saved = result;
    });
    while (!saved && turns.length < 900) await Promise.all([playOne(), sleep(10)]);
    await backingUp;
    lost = await busy.commit("lost");
    expect(await quiet.turn("waiting")).toMatchObject({ status: "QUEUED" });
  });

  afterAll(async () => {
    for (const stop of stops.reverse()) await stop();
    receiver?.stop();
    rmSync(root, { recursive: true, force: true });
  });

  test("is two private files, and names what else to keep", () => {
    expect(saved).toMatchObject({ exit: 0, artifact: at("saved/first.dump"), keys: at("saved/first.dump.keys") });
    expect(saved.also_keep.join()).toContain("TURNKEEPER_SECRET_KEY");
    expect(readdirSync(at("saved")).map((name) => statSync(at(`saved/${name}`)).mode & 0o777)).toEqual([0o600, 0o600]);
  });

  test("is not replaced by one that fails", async () => {
    const contents = () => readdirSync(at("saved")).map((name) => readFileSync(at(`saved/${name}`), "base64"));
    const before = contents();
    const backUp = (folder, env = {}) => turnkeeper(folder, ["backup", "--output", saved.artifact], env);
    expect(await backUp("mistyped")).toMatchObject(refusal("holds no database"));
    // This user may connect, and so pg_dump starts, but may read no table.
    await sql(first.databaseUrl, "CREATE USER stranger PASSWORD 'p@ss'");
    const DATABASE_URL = first.databaseUrl.replace(/\w+:\w+@/, "stranger:p%40ss@");
    expect(await backUp(FIRST, { DATABASE_URL })).toMatchObject(refusal("permission denied"));
    expect(contents()).toEqual(before);
    expect(existsSync(at("mistyped"))).toBe(false);
  });

  test("takes a password that the URL leaves out from a password file, as the server does", async () => {
    const url = new URL(first.databaseUrl);
    writeFileSync(at("passwords"), `*:*:*:*:${url.password}\n`, { mode: 0o600 });
    url.password = "";
    const env = { DATABASE_URL: url.href, PGPASSFILE: at("passwords"), PGPASSWORD: undefined };
    expect(await turnkeeper(FIRST, ["backup", "--output", at("passed.dump")], env)).toMatchObject({ exit: 0 });
  });

  test("says which database it cannot use", async () => {
    const env = { DATABASE_URL: withDatabase(first.databaseUrl, "mistyped") };
    for (const args of [
      ["backup", "--output", at("none.dump")],
      ["restore", saved.artifact],
    ])
      expect((await turnkeeper("none", args, env)).error).toMatch(
        /^cannot use the database of DATABASE_URL: .*mistyped/,
      );
  });

  test("is restored whole or not at all, and over nothing", async () => {
    const [empty, other] = [await newDatabase("empty"), await newDatabase("other")];
    await sql(other.DATABASE_URL, "CREATE TABLE notes (note text)");
    await dump(pgDump, other.DATABASE_URL, at("other.dump"), new AbortController().signal);
    writeFileSync(at("cut.dump"), readFileSync(saved.artifact).subarray(0, -10));
    writeFileSync(at("package.zip"), await quiet.exportZip());
    const restore = (file, env, folder = "refused") => turnkeeper(folder, ["restore", file], env);

    expect(await restore(at("cut.dump"), empty)).toMatchObject(refusal("cut short"));
    expect(await restore(at("other.dump"), empty)).toMatchObject(refusal("not of a Turnkeeper database"));
    expect(await restore(at("package.zip"), empty)).toMatchObject(refusal("is not a backup"));
    expect(await restore(saved.artifact, other)).toMatchObject(refusal("is not empty"));
    expect(await restore(saved.artifact, {}, FIRST)).toMatchObject(refusal("is already using"));
    // pg_restore makes triggers last, so this stops it with every row already loaded.
    await sql(
      empty.DATABASE_URL,
      `CREATE FUNCTION trip() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'tripped'; END $$;
       CREATE EVENT TRIGGER trip ON ddl_command_start WHEN TAG IN ('CREATE TRIGGER') EXECUTE FUNCTION trip()`,
    );
    expect(await restore(saved.artifact, empty)).toMatchObject(refusal("tripped"));
    expect(await withConnection(empty.DATABASE_URL, survey)).toMatchObject({ isEmpty: true });
    expect(readdirSync(at("refused"))).toEqual([]);
  });

  test("comes back in a new data folder with every acknowledged turn, and play goes on", async () => {
    expect(await turnkeeper("second", ["restore", saved.artifact])).toMatchObject({ exit: 0, warnings: [] });
    const second = await serve("second", { REDIS_URL: first.redisUrl });
    const [table, stalled] = [busy.via(second), quiet.via(second)];
    const hashes = (turns) => turns.map(({ transaction_hash }) => transaction_hash);
    expect(hashes((await table.log()).slice(1, acknowledged.length + 1))).toEqual(hashes(acknowledged));
    expect(await table.turnIds()).not.toContain("lost");
    expect((await player.via(second).get("")).status).toBe(200);
    expect((await second.as("").get(table.path, browser)).status).toBe(200);

    // Someone who saw a turn that the backup lacks is told so.
    const after = await table.play("after", {}, { expected_head: lost.state_head });
    expect(after.body).toMatchObject({ code: "stale_head" });
    const lostEvent = String((await busy.turnIds()).length);
    expect((await table.get("/events", { "last-event-id": lostEvent })).status).toBe(422);
    await table.commit("lost");

    await eventually(async () => expect(await stalled.turn("waiting")).toMatchObject({ status: "COMMITTED" }));
    await stalled.commit("after");
    expect(await stalled.turnIds()).toEqual(["waiting", "after"]);
    await eventually(() =>
      expect(receiver.requests.map(({ body, headers }) => new Webhook(secret).verify(body, headers))).toContainEqual(
        expect.objectContaining({ data: expect.objectContaining({ turn_id: "after" }) }),
      ),
    );
    for (const { id } of [table, stalled])
      expect(await turnkeeper("second", ["verify", "--campaign", id])).toMatchObject({ exit: 0, status: "PASS" });
    await second.stop();
  });

  test("warns of a missing key when a group's provider is all that it locks", async () => {
    const server = await serve("club", { ...(await newDatabase("club")), TURNKEEPER_SECRET_KEY: "k".repeat(40) });
    const { owner, path } = await newGroup(server);
    const provider = { provider: "compatible", model: "m", key: "key", url: receiver.url };
    expect((await owner.call("PUT", `${path}/provider`, provider)).status).toBe(200);
    await turnkeeper("club", ["backup", "--output", at("club.dump")]);
    await server.stop();
    expect(await turnkeeper("unkeyed", ["restore", at("club.dump")], await newDatabase("unkeyed"))).toMatchObject({
      exit: 0,
      warnings: [expect.stringContaining("TURNKEEPER_SECRET_KEY")],
    });
  });

  test("goes from a stopped server to DATABASE_URL, whose server needs the key as a variable", async () => {
    expect(await turnkeeper("second", ["backup", "--output", at("second.dump")])).toMatchObject({ exit: 0 });
    expect(existsSync(at("second/postgres/process"))).toBe(false);
    const env = await newDatabase("third");
    expect(await turnkeeper("third", ["restore", at("second.dump")], env)).toMatchObject({
      exit: 0,
      warnings: [expect.stringContaining(`TURNKEEPER_SECRET_KEY to the text of ${at("third/secret-key")}`)],
    });
    expect(await turnkeeper("third", ["backup", "--output", at("third.dump")], env)).toMatchObject({ exit: 0 });

    const TURNKEEPER_SECRET_KEY = readFileSync(at("third/secret-key"), "utf8").trim();
    const table = quiet.via(await serve("third", { ...env, TURNKEEPER_SECRET_KEY }));
    await table.commit("moved");
    expect(await table.turnIds()).toEqual(["waiting", "after", "moved"]);
    await eventually(() => expect(receiver.requests.at(-1).body).toContain('"moved"'));
  });
});

test("a pg_dump older than the server is passed over, and the error says what to install", async () => {
  // With no PATH, nothing can be fetched.
  vi.stubEnv("PATH", "");
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(obtainTool("pg_dump", 99, say)).rejects.toThrow(/needs pg_dump 99 .*install postgresql(-client-|@)99$/s);
});
