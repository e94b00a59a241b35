import { randomBytes, randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { follow, importTable, NO_WAIT, newGroup, newTable, sendZip } from "./support/play.ts";
import { eventually, startServer } from "./support/server.ts";

let server;
let second;
beforeAll(async () => {
  server = await startServer();
  second = await server.start("api");
});
afterAll(() => server.stop());

const noise = (bytes) => randomBytes(bytes / 2).toString("hex");
const setQuotas = (group, quotas) => server.call("PATCH", group.path, { quotas });

describe("an owner", () => {
  test("makes campaigns and GMs without the operator, and whatever they make stays in the group", async () => {
    const group = await newGroup(server);
    expect((await group.owner.get("/v1/me")).body).toMatchObject({ role: "owner", group: group.id, campaign: null });
    const table = await newTable(group.owner);
    const gm = await table.as("gm");
    await gm.commit("1");
    await table.commit("2");
    const fork = (await gm.post("/forks", { turn_id: "1" })).body;
    const imported = await importTable(group.owner, await table.exportZip());
    const { campaigns } = (await group.owner.get("/v1/campaigns")).body;
    expect(campaigns.map(({ id }) => id).sort()).toEqual([table.id, fork.id, imported.id].sort());
    expect(campaigns.map((one) => one.group)).toEqual([group.id, group.id, group.id]);
    expect(await group.usage()).toMatchObject({ campaigns: 3, access_tokens: 2 });
    expect((await table.verify()).status).toBe("PASS");
  });

  test("cannot raise the quotas, or revoke the token in use, but can hand over", async () => {
    const { owner, path } = await newGroup(server);
    expect((await owner.call("PATCH", path, { quotas: { campaigns: null } })).body.code).toBe("forbidden");
    expect((await owner.call("PATCH", path, { name: "Fridays" })).body).toMatchObject({
      name: "Fridays",
      quotas: { campaigns: 20, storage_bytes: 1e9, daily_tokens: 2e6, access_tokens: 1000 },
    });
    const [{ token_id }] = (await owner.get(`${path}/owners`)).body.owners;
    expect((await owner.delete(`${path}/owners/${token_id}`)).status).toBe(422);
    const stream = await follow(await newTable(owner));
    const heir = second.as((await owner.post(`${path}/owners`, { name: "Heir" })).body.token);
    expect((await heir.delete(`${path}/owners/${token_id}`)).body.revoked_at).toBeTruthy();
    await stream.ended;
    await eventually(async () => expect((await owner.get(path)).status).toBe(401));
  });

  test("learns nothing of another group, or of the operator's own campaigns", async () => {
    const [ours, theirs] = [await newGroup(server), await newGroup(server)];
    const [table, loose] = [await newTable(theirs.owner), await newTable(server)];
    const zip = await table.exportZip();
    const { job_id } = (await sendZip(theirs.owner, zip, NO_WAIT)).body;
    const answers = async (group, campaign, job) => {
      const { owner } = ours;
      const all = await Promise.all([
        owner.get(`/v1/groups/${group}`),
        owner.get(`/v1/groups/${group}/owners`),
        owner.delete(`/v1/groups/${group}`),
        owner.get(`/v1/campaigns?group=${group}`),
        owner.post("/v1/campaigns", { title: "Mine", group }),
        owner.post(`/v1/campaigns/import?group=${group}`, zip),
        owner.get(`/v1/audit?group=${group}`),
        owner.get(`/v1/audit?campaign=${campaign}`),
        owner.get(`/v1/campaigns/${campaign}`),
        owner.delete(`/v1/campaigns/${campaign}`),
        owner.post("/v1/integrations", { name: "Bot", campaigns: [campaign] }),
        owner.get(`/v1/jobs/${job}`),
      ]);
      return all.map(({ status, text }) => [status, text]);
    };
    const ofNothing = await answers(randomUUID(), randomUUID(), randomUUID());
    expect(await answers(theirs.id, table.id, job_id)).toEqual(ofNothing);
    expect(await answers(theirs.id, loose.id, job_id)).toEqual(ofNothing);
    expect((await ours.owner.get("/v1/groups")).body.groups).toMatchObject([{ group_id: ours.id, campaigns: 0 }]);
    await eventually(async () => expect((await theirs.owner.get(`/v1/jobs/${job_id}`)).status).toBe(200));
  });

  test("loses a campaign that the operator moves, on every process, and the group can then be deleted", async () => {
    const [from, to] = [await newGroup(server), await newGroup(server, { campaigns: 0 })];
    const table = (await newTable(from.owner)).via(second);
    const stream = await follow(table);
    expect((await server.delete(from.path)).body.code).toBe("group_not_empty");
    expect((await server.call("PUT", `${table.path}/group`, { group: to.id })).body.group).toBe(to.id);
    expect((await table.get("")).status).toBe(404);
    await stream.ended;
    expect((await to.owner.get(table.path)).status).toBe(200);
    expect((await server.delete(from.path)).body.deleted).toBe(true);
    await eventually(async () => expect((await from.owner.get("/v1/me")).status).toBe(401));
  });
});

describe("the quota of", () => {
  test("campaigns holds against a race through two processes, and against imports and forks", async () => {
    const group = await newGroup(server, { campaigns: 3 });
    const table = await newTable(group.owner);
    await table.commit("1");
    const racing = await Promise.all(
      Array.from({ length: 10 }, (_, n) =>
        (n % 2 ? server : second).as(group.owner.token).post("/v1/campaigns", { title: `${n}` }),
      ),
    );
    expect(racing.map(({ status }) => status).sort()).toEqual([201, 201, ...Array(8).fill(403)]);
    for (const refused of [
      await sendZip(group.owner, await table.exportZip()),
      await table.post("/forks", { turn_id: "1" }),
    ])
      expect(refused.body).toMatchObject({ code: "quota_exceeded", detail: expect.stringContaining("3 campaigns") });

    await group.owner.call("PUT", `${table.path}/archive`);
    const late = await newTable(group.owner);
    expect((await group.owner.delete(`${table.path}/archive`)).body.code).toBe("quota_exceeded");
    await group.owner.delete(late.path);
    expect((await group.owner.delete(`${table.path}/archive`)).body.archived_at).toBeNull();
  });

  test("storage counts the log, files and refused turns, each once", async () => {
    const group = await newGroup(server);
    const table = await newTable(group.owner);
    let before = (await group.usage()).storage_bytes;
    async function grew(act) {
      await act();
      const [now] = await Promise.all([group.usage(), group.usage()]);
      const by = now.storage_bytes - before;
      before = now.storage_bytes;
      return Math.round(by / 10_000);
    }
    expect(await grew(() => table.commit("1", {}, { narration: noise(40_000) }))).toBe(4);
    expect(await grew(() => group.owner.call("PUT", `${table.path}/books/a.md`, noise(100_000)))).toBe(10);
    expect(await grew(() => table.play("2", {}, { narration: noise(20_000), expected_head: "stale" }))).toBe(2);
    expect(await grew(() => table.exportZip())).toBe(0);
    await group.owner.delete(table.path);
    expect((await group.usage()).storage_bytes).toBe(0);
  });

  test("storage stops new turns and files, but never a resend, a read, a pause or an export", async () => {
    const group = await newGroup(server, { storage_bytes: 60_000 });
    const table = await newTable(group.owner);
    const full = { code: "quota_exceeded", detail: expect.stringContaining("60000 bytes") };
    expect((await group.owner.call("PUT", `${table.path}/books/a.md`, noise(70_000))).body).toMatchObject(full);
    expect((await sendZip(group.owner, Buffer.alloc(70_000))).body).toMatchObject(full);
    const big = { narration: noise(60_000) };
    await table.commit("1", {}, big);
    await eventually(async () => expect((await table.post("/checkpoints")).body).toMatchObject(full));
    expect((await table.play("2")).body).toMatchObject(full);
    expect((await table.play("1", {}, big)).body.status).toBe("IDEMPOTENT_REPLAY");
    expect((await table.post("/pause")).status).toBe(200);
    const zip = await table.exportZip();

    // There is room for the ZIP, but not for what is in it.
    await setQuotas(group, { storage_bytes: (await group.usage()).storage_bytes + zip.length + 1 });
    expect((await table.post("/forks", { turn_id: "1" })).body.code).toBe("quota_exceeded");
    expect((await sendZip(group.owner, zip)).body.code).toBe("quota_exceeded");
    expect((await group.usage()).campaigns).toBe(1);
    await eventually(() => table.commit("2"));
  });

  test("access tokens counts every way in, and a refused invite keeps its use", async () => {
    const group = await newGroup(server, { access_tokens: 2 });
    const table = await newTable(group.owner);
    const player = await table.as("player");
    const { code } = (await table.post("/invites", { role: "player" })).body;
    const bot = server.as(
      (await group.owner.post("/v1/integrations", { name: "Bot", campaigns: [table.id] })).body.token,
    );
    const accept = () => server.as("").post("/v1/invites/accept", { code });
    for (const refused of [
      await table.post("/tokens", { role: "spectator" }),
      await table.post("/invites", { role: "player" }),
      await accept(),
      await bot.post(`${table.path}/join`, {}, { "turnkeeper-user": "7" }),
    ])
      expect(refused.body.code).toBe("quota_exceeded");
    expect((await table.get("/seats")).body.seats).toHaveLength(1);
    await group.owner.delete(`${table.path}/tokens/${player.tokenId}`);
    expect((await accept()).status).toBe(201);
  });
});

test("an archived campaign can be read, verified, exported and forked, but nothing changes it", async () => {
  const group = await newGroup(server);
  const table = await newTable(group.owner);
  await group.owner.call("PATCH", `${table.path}/settings`, { adjudicator: "gm" });
  const [gm, player] = [(await table.as("gm")).via(second), (await table.as("player")).via(second)];
  await gm.commit("1");
  expect((await player.post("/turns", { turn_id: "held", declaration: "I wait." })).body.status).toBe("HELD");
  const head = await table.head();
  expect((await group.owner.call("PUT", `${table.path}/archive`)).body.archived_at).toBeTruthy();

  const changes = await Promise.all([
    gm.play("2"),
    player.post("/turns", { turn_id: "3", declaration: "I go." }),
    player.post("/rolls", { dice: "1d6" }),
    player.post("/seeds"),
    player.post("/pause"),
    player.post("/checkpoints"),
    player.post("/join", { new_character: { name: "Late" } }),
    gm.post("/turns/held/resolve", { delta: {} }),
    gm.post("/turns/held/retry"),
    gm.api.call("PUT", `${table.path}/primer`, "New"),
    gm.api.delete(`${table.path}/books/none.md`),
    gm.api.call("PATCH", `${table.path}/settings`, { rounds: true }),
  ]);
  expect(changes.map(({ status, body }) => `${status} ${body.code}`)).toEqual(changes.map(() => "409 archived"));
  expect((await gm.play("1")).body.status).toBe("IDEMPOTENT_REPLAY");
  expect([await player.head(), (await player.verify()).status]).toEqual([head, "PASS"]);
  await player.exportZip();
  expect((await gm.post("/forks", { turn_id: "1" })).body).toMatchObject({ archived_at: null, state_head: head });

  await group.owner.delete(`${table.path}/archive`);
  expect((await gm.post("/turns/held/resolve", { delta: {} })).body.status).toBe("COMMITTED");
});
