import { afterAll, beforeAll, expect, test } from "vitest";
import { newGroup, newTable } from "./support/play.ts";
import { startServer } from "./support/server.ts";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const SECRET = { seal: [{ sealed_id: "CANARY-id", scope: "", payload: "CANARY-text" }] };
const entries = async (api, query = "") => (await api.get(`/v1/audit?limit=1000${query}`)).body.entries.reverse();
const told = (list) => list.map(({ role, name, action }) => [role, name, action].filter(Boolean).join(" "));

test("it says who read secrets, exported or changed access, and outlives the campaign without its words", async () => {
  const group = await newGroup(server);
  const table = await newTable(group.owner, SECRET);
  const gm = await table.as("gm", { name: "CANARY-gm" });
  const invite = (await gm.post("/invites", { role: "player" })).body;
  const joined = (await server.as("").post("/v1/invites/accept", { code: invite.code, name: "CANARY-player" })).body;
  await server.as(joined.token).get(`${table.path}/secrets`);
  await Promise.all([gm.get("/secrets"), gm.get("/secrets")]);
  await gm.get("/secrets");
  await gm.get("/commands/status");
  await server.get(`${table.path}/secrets`, { "turnkeeper-see-as": joined.seat });
  await gm.exportZip();
  await gm.api.delete(`${table.path}/tokens/${joined.token_id}`);
  expect((await gm.api.delete(`${table.path}/tokens/none`)).status).toBe(404);

  const seen = await entries(gm.api);
  expect(told(seen)).toEqual([
    "owner campaign_created",
    "owner token_issued",
    "gm CANARY-gm invite_made",
    "player CANARY-player invite_accepted",
    "gm CANARY-gm secrets_read",
    "operator secrets_read",
    "gm CANARY-gm exported",
    "gm CANARY-gm export_downloaded",
    "gm CANARY-gm token_revoked",
  ]);
  expect(seen[4]).toMatchObject({ token_id: gm.tokenId, detail: { route: "GET /v1/campaigns/{id}/secrets" } });
  expect(seen.slice(6).map(({ detail }) => detail)).toMatchObject([
    { audience: "gm" },
    { audience: "gm" },
    { token_id: joined.token_id, role: "player" },
  ]);

  await group.owner.delete(table.path);
  const left = await entries(group.owner);
  expect(left.map(({ action }) => action)).toEqual([
    "group_created",
    ...seen.map(({ action }) => action),
    "campaign_deleted",
  ]);
  const stored = JSON.stringify([left, (await server.sql.query("SELECT * FROM audit")).rows]);
  expect(stored).not.toMatch(new RegExp(`CANARY|weir|${invite.code}|${joined.token}`));
});

test("it pages with no gap or repeat, and filters", async () => {
  const table = await newTable(server);
  const issued = await Promise.all(Array.from({ length: 7 }, () => table.as("spectator")));
  const found = [];
  for (let before = ""; before !== undefined; ) {
    const { body } = await server.get(`/v1/audit?campaign=${table.id}&action=token_issued&limit=3${before}`);
    found.push(...body.entries.map(({ detail }) => detail.token_id));
    before = body.next ? `&before=${body.next}` : undefined;
  }
  expect(found.sort()).toEqual(issued.map(({ tokenId }) => tokenId).sort());
});

test("what happened in one group is not shown to the group that a campaign moves to", async () => {
  const [from, to] = [await newGroup(server), await newGroup(server)];
  const table = await newTable(from.owner);
  const gm = await table.as("gm");
  await server.call("PUT", `${table.path}/group`, { group: to.id });
  const ours = `&campaign=${table.id}`;
  expect(told(await entries(from.owner, ours)).at(-1)).toBe("operator campaign_moved_out");
  for (const api of [to.owner, gm.api]) expect(told(await entries(api, ours))).toEqual(["operator campaign_moved_in"]);
});

test("no secret is shown, and no token given, unless the entry is written", async () => {
  const table = await newTable(server, SECRET);
  await server.sql.query("ALTER TABLE audit ADD CONSTRAINT broken CHECK (false) NOT VALID");
  const refused = await Promise.all([
    table.get("/secrets"),
    table.post("/exports"),
    table.post("/tokens", { role: "gm" }),
  ]);
  await server.sql.query("ALTER TABLE audit DROP CONSTRAINT broken");
  expect(refused.map(({ status }) => status)).toEqual([500, 500, 500]);
  expect((await table.get("/tokens")).body.tokens).toEqual([]);
  expect((await table.get("/secrets")).text).toContain("CANARY");
  expect(told(await entries(server)).at(-1)).toBe("operator secrets_read");
});
