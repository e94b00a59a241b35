import { randomUUID } from "node:crypto";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { cli, envOf } from "./support/cli.ts";
import { scriptModel } from "./support/model.ts";
import { NO_WAIT, newGroup, newTable } from "./support/play.ts";
import { startProvider } from "./support/provider.ts";
import { eventually, startCluster, startServer } from "./support/server.ts";

let provider;
let server;
beforeAll(async () => {
  provider = await startProvider();
  server = await startServer({ ...provider.env(), TURNKEEPER_ALLOWED_HOSTS: new URL(provider.url).host });
});
afterAll(() => Promise.all([server.stop(), provider.stop()]));

const as =
  (api) =>
  (words, ...args) =>
    cli(envOf(api), ...words.split(" "), ...args);

test("an operator makes a group, and its owner runs it to the end", async () => {
  const operator = as(server);
  const made = await operator("group create --name Club --storage 1.5GB --campaigns 1 --daily-tokens none");
  expect(made.quotas).toEqual({ campaigns: 1, storage_bytes: 1.5e9, daily_tokens: null, access_tokens: 1000 });
  const owner = as(server.as(made.token));
  const { id } = await owner("create --title Weir");
  expect((await owner("create --title More")).code).toBe("quota_exceeded");
  expect((await operator("group set --campaigns 2 --group", made.group_id)).quotas).toMatchObject({
    campaigns: 2,
    storage_bytes: 1.5e9,
  });
  expect((await operator("group show")).error).toMatch(/--group/);

  const keyFile = join(server.folder, "key.txt");
  writeFileSync(keyFile, `\ufeff${provider.key}\r\n`);
  await owner("provider set --provider compatible --model m --url", provider.url, "--key-file", keyFile);
  expect(await owner("provider check")).toMatchObject({ exit: 0, model: "compatible/m" });
  const { token_id } = await owner("owner create --name Deputy");
  expect((await owner("owner revoke", token_id)).revoked_at).toBeTruthy();
  expect((await owner("archive --campaign", id)).archived_at).toBeTruthy();
  expect(await owner("delete --campaign", id)).toMatchObject({ exit: 2, error: expect.stringContaining("--yes") });
  expect((await owner("delete --yes --campaign", id)).deleted).toBe(true);
  const { entries } = await owner("audit --limit 3");
  expect(entries.map(({ action }) => action)).toEqual(["campaign_deleted", "campaign_archived", "token_revoked"]);
  expect((await operator("group delete --group", made.group_id)).deleted).toBe(true);
});

test("stuck lists, retries and cancels", async () => {
  const operator = as(server);
  const table = await newTable(server);
  const declare = (turn_id, headers) => table.post("/turns", { turn_id, declaration: "I listen." }, headers);
  provider.respond(() => ({ status: 401 }));
  await declare("failed");
  await table.as("gm");
  expect(await operator("stuck retry failed --campaign", table.id)).toMatchObject({ exit: 1, turn_status: "HELD" });
  const asked = scriptModel(provider, { narrator: [{ hang: true }, "Nothing stirs."] });
  await declare("hung", NO_WAIT);
  await eventually(() => expect(asked.narrator).toHaveLength(1));
  expect((await operator("stuck list --older-than 0")).turns).toMatchObject([
    { turn_id: "failed", cause: expect.stringContaining("did not accept the key") },
    { turn_id: "hung", campaign: table.id },
  ]);
  expect((await operator("stuck cancel hung --campaign", table.id)).turn_status).toBe("CANCELLED");
  expect(await operator("stuck retry failed --campaign", table.id)).toMatchObject({ exit: 0, status: "COMMITTED" });
});

test("export-all writes a valid package for each campaign, goes past one that fails, and resumes", async () => {
  const group = await newGroup(server);
  const owner = as(group.owner);
  const ids = [];
  for (const title of ["../../Château d'If", "同じ", "同じ"])
    ids.push((await group.owner.post("/v1/campaigns", { title })).body.id);
  await group.owner.call("PUT", `/v1/campaigns/${ids[1]}/archive`);
  const folder = join(server.folder, "all");
  await server.sql.query("UPDATE campaign_file SET sha256 = 'x' || sha256 WHERE campaign_id = $1", [ids[2]]);
  const first = await owner("export-all --output", folder);
  expect([first.exit, readdirSync(folder).sort()]).toEqual([1, [`chateau-d-if-${ids[0]}.zip`, `${ids[1]}.zip`].sort()]);

  await server.sql.query("UPDATE campaign_file SET sha256 = substr(sha256, 2) WHERE campaign_id = $1", [ids[2]]);
  const again = await owner("export-all --resume --output", folder);
  expect([again.exit, again.campaigns.map(({ result }) => result).sort()]).toEqual([0, ["kept", "kept", "written"]]);
  for (const { artifact } of again.campaigns)
    expect((await owner("validate --campaign", artifact)).status).toBe("PASS");
});

test("a slip in a group's id, a token or a player's turn is named", async () => {
  const operator = as(server);
  const output = join(server.folder, "none");
  expect(await operator("export-all", "--output", output, "--group", randomUUID())).toMatchObject({
    exit: 2,
    code: "not_found",
  });
  expect((await operator("group", "show", "--group", "Thursday club")).error).toContain("turnkeeper group list");
  const group = await newGroup(server);
  expect(await operator("group", "show", "--group", `${group.id.toUpperCase()} `)).toMatchObject({ exit: 0 });
  expect(await as(server.as(`TURNKEEPER_TOKEN="${group.owner.token}"`))("group", "show")).toMatchObject({ exit: 0 });
  const player = await (await newTable(server)).as("player");
  const played = await as(player.api)("turn", "--campaign", player.id, "--turn-id", "1", "--declaration", "I wait.");
  expect(played).toMatchObject({ code: "forbidden", error: expect.stringContaining("--adjudicate") });
});

test("the doctor's time limits outlive a garbage collection", async () => {
  const cluster = await startCluster();
  onTestFinished(cluster.stop);
  // With no worker, only its time limit ends the wait for a commit. The exit is for when that is lost.
  const collect = "setInterval(gc, 100).unref(); setTimeout(() => (console.log('{}'), process.exit()), 30000).unref()";
  const NODE_OPTIONS = `--expose-gc --import=data:text/javascript,${encodeURIComponent(collect)}`;
  const report = await cli({ ...envOf(await cluster.start("api")), NODE_OPTIONS }, "doctor");
  expect(report).toMatchObject({ checks: { commit: "FAIL", remove: "PASS" } });
});
