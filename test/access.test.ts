import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { NO_WAIT, newGroup, newTable } from "./support/play.ts";
import { startProvider } from "./support/provider.ts";
import { startReceiver } from "./support/receiver.ts";
import { startCluster, startServer } from "./support/server.ts";

let server;
let provider;
let receiver;
beforeAll(async () => {
  provider = await startProvider();
  receiver = await startReceiver();
  server = await startServer({
    ...provider.env(),
    DISCORD_PUBLIC_KEY: "a".repeat(64),
    TURNKEEPER_ALLOWED_HOSTS: `127.0.0.1:${receiver.port}`,
  });
});
afterAll(() => Promise.all([server.stop(), provider.stop(), receiver.stop()]));

const TABLE = "operator owner gm player spectator";
const ONE = "/v1/campaigns/{id}";
const GROUP = "/v1/groups/{group_id}";

// Written out again here, so that a new route or a wider one fails until somebody has decided that it is right.
const ACCESS = {
  "GET /healthz": "anyone",
  "GET /readyz": "anyone",
  "GET /openapi.json": "anyone",
  "GET /docs": "anyone",
  "GET /docs/{asset}": "anyone",
  "POST /mcp": `${TABLE} stranger rival`,
  "GET /mcp": `${TABLE} stranger rival`,
  "DELETE /mcp": `${TABLE} stranger rival`,
  "POST /v1/campaigns": "operator owner rival",
  "POST /v1/campaigns/import": "operator owner rival",
  "GET /v1/campaigns": `${TABLE} stranger rival`,
  "GET /v1/me": `${TABLE} stranger rival`,
  "GET /v1/jobs/{job_id}": "operator owner gm",
  [`GET ${ONE}`]: TABLE,
  [`DELETE ${ONE}`]: "operator owner",
  "GET /v1/diagnosis": "operator",
  "POST /v1/diagnosis/provider": "operator",
  [`GET ${ONE}/manifest`]: TABLE,
  [`POST ${ONE}/tokens`]: "operator owner gm",
  [`GET ${ONE}/tokens`]: "operator owner gm",
  [`DELETE ${ONE}/tokens/{token_id}`]: "operator owner gm",
  [`POST ${ONE}/turns`]: "operator owner gm player",
  [`GET ${ONE}/turns/{turn_id}`]: TABLE,
  [`DELETE ${ONE}/turns/{turn_id}`]: "operator owner gm player",
  [`GET ${ONE}/commands/{name}`]: TABLE,
  [`GET ${ONE}/transactions`]: TABLE,
  [`GET ${ONE}/events`]: TABLE,
  [`POST ${ONE}/checkpoints`]: "operator owner gm player",
  [`GET ${ONE}/checkpoints`]: TABLE,
  [`POST ${ONE}/exports`]: TABLE,
  [`POST ${ONE}/forks`]: "operator owner gm",
  [`GET ${ONE}/seats`]: TABLE,
  [`PUT ${ONE}/seats/{seat}`]: "operator owner gm",
  [`POST ${ONE}/rolls`]: "operator owner gm player",
  [`POST ${ONE}/seeds`]: "operator owner gm player",
  [`GET ${ONE}/world`]: TABLE,
  [`GET ${ONE}/search`]: TABLE,
  [`POST ${ONE}/ask`]: TABLE,
  [`GET ${ONE}/story`]: TABLE,
  [`GET ${ONE}/why/{row_id}`]: TABLE,
  [`GET ${ONE}/secrets`]: TABLE,
  [`GET ${ONE}/turns/{turn_id}/opening`]: "operator owner gm",
  [`GET ${ONE}/books`]: TABLE,
  [`GET ${ONE}/books/{book}`]: TABLE,
  [`PUT ${ONE}/books/{book}`]: "operator owner gm",
  [`DELETE ${ONE}/books/{book}`]: "operator owner gm",
  [`GET ${ONE}/catalog`]: "operator owner gm",
  [`POST ${ONE}/runs`]: "operator owner gm",
  [`GET ${ONE}/runs`]: "operator owner gm",
  [`GET ${ONE}/runs/{run_id}`]: "operator owner gm",
  [`GET ${ONE}/runs/{run_id}/end`]: "operator owner gm",
  [`GET ${ONE}/runs/{run_id}/journal`]: "operator owner gm",
  [`POST ${ONE}/runs/{run_id}/resume`]: "operator owner gm",
  [`POST ${ONE}/runs/{run_id}/steer`]: "operator owner gm",
  [`POST ${ONE}/runs/{run_id}/notes`]: "operator owner gm",
  [`DELETE ${ONE}/runs/{run_id}`]: "operator owner gm",
  [`GET ${ONE}/settings`]: TABLE,
  [`PATCH ${ONE}/settings`]: "operator owner gm",
  [`GET ${ONE}/queue`]: TABLE,
  [`POST ${ONE}/pause`]: "operator owner gm player",
  [`POST ${ONE}/resume`]: "operator owner gm player",
  [`POST ${ONE}/context`]: "operator owner gm",
  [`POST ${ONE}/round`]: "operator owner gm",
  [`POST ${ONE}/turns/{turn_id}/preview`]: "operator owner gm",
  [`POST ${ONE}/turns/{turn_id}/resolve`]: "operator owner gm",
  [`POST ${ONE}/turns/{turn_id}/draft`]: "operator owner gm",
  [`POST ${ONE}/turns/{turn_id}/reject`]: "operator owner gm",
  [`GET ${ONE}/primer`]: "operator owner gm",
  [`PUT ${ONE}/primer`]: "operator owner gm",
  [`GET ${ONE}/exports/{export_id}`]: "operator owner gm",
  [`POST ${ONE}/verify`]: TABLE,
  [`POST ${ONE}/join`]: "player",
  [`POST ${ONE}/invites`]: "operator owner gm",
  [`GET ${ONE}/invites`]: "operator owner gm",
  [`DELETE ${ONE}/invites/{invite_id}`]: "operator owner gm",
  "GET /": "anyone",
  "GET /assets/{file}": "anyone",
  "GET /v1/session": "anyone",
  "POST /v1/session": "anyone",
  "DELETE /v1/session": "anyone",
  "POST /v1/session/links": "operator owner gm player stranger rival",
  "GET /v1/overview": "operator",
  "GET /metrics": "operator",
  "GET /v1/stuck-turns": "operator",
  [`POST ${ONE}/turns/{turn_id}/retry`]: "operator owner gm",
  "GET /v1/audit": "operator owner gm stranger rival",
  "GET /v1/groups": "operator owner rival",
  [`GET ${GROUP}`]: "operator owner",
  [`PATCH ${GROUP}`]: "operator owner",
  [`DELETE ${GROUP}`]: "operator",
  [`POST ${GROUP}/owners`]: "operator owner",
  [`GET ${GROUP}/owners`]: "operator owner",
  [`DELETE ${GROUP}/owners/{token_id}`]: "operator owner",
  [`PUT ${GROUP}/provider`]: "operator owner",
  [`DELETE ${GROUP}/provider`]: "operator owner",
  [`POST ${GROUP}/provider/check`]: "operator owner",
  [`PUT ${ONE}/archive`]: "operator owner",
  [`DELETE ${ONE}/archive`]: "operator owner",
  "POST /v1/groups": "operator",
  [`PUT ${ONE}/group`]: "operator",
  "POST /v1/invites/accept": "anyone",
  "POST /v1/integrations": "operator owner gm stranger rival",
  "GET /v1/integrations": "operator",
  "DELETE /v1/integrations/{integration_id}": "operator",
  "POST /v1/integrations/{integration_id}/webhook": "signed",
  [`GET ${ONE}/discord`]: "operator owner gm",
  [`DELETE ${ONE}/discord`]: "operator owner gm",
  "POST /v1/discord/interactions": "signed",
  [`POST ${ONE}/webhooks`]: "operator owner gm",
  [`GET ${ONE}/webhooks`]: "operator owner gm",
  [`PATCH ${ONE}/webhooks/{webhook_id}`]: "operator owner gm",
  [`DELETE ${ONE}/webhooks/{webhook_id}`]: "operator owner gm",
  [`POST ${ONE}/webhooks/{webhook_id}/secret`]: "operator owner gm",
  [`GET ${ONE}/webhooks/{webhook_id}/deliveries`]: "operator owner gm",
  [`POST ${ONE}/webhooks/{webhook_id}/redeliveries`]: "operator owner gm",
};

test("every route lets in exactly its roles", async () => {
  const { paths } = (await server.get("/openapi.json")).body;
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method.toUpperCase(), path]),
  );
  expect(routes.map((route) => route.join(" ")).sort()).toEqual(Object.keys(ACCESS).sort());

  const [group, rival] = [await newGroup(server), await newGroup(server)];
  const table = await newTable(group.owner);
  await server.call("PUT", `${table.path}/books/map.md`, "North is up.");
  await table.commit("1", { reveal: ["books/map.md"], seal: [{ sealed_id: "s", scope: "", payload: 1 }] });
  const { export_id } = (await table.post("/exports")).body;
  const { run_id } = (await table.post("/runs", { profile: "adviser", description: "A question", prompt: "Well?" }))
    .body;
  const revoked = await table.as("gm");
  await server.delete(`${table.path}/tokens/${revoked.tokenId}`);
  const params = {
    id: table.id,
    turn_id: "1",
    name: "status",
    row_id: "status",
    book: "map.md",
    file: (await server.get("/")).text.match(/assets\/([^"]+)/)[1],
    asset: "start.js",
    seat: "none",
    group_id: group.id,
    export_id,
    run_id,
    job_id: export_id,
  };
  const tokens = {
    operator: server.token,
    owner: group.owner.token,
    rival: rival.owner.token,
    gm: (await table.as("gm")).api.token,
    player: (await table.as("player")).api.token,
    spectator: (await table.as("spectator")).api.token,
    stranger: (await (await newTable(server)).as("gm")).api.token,
    revoked: revoked.api.token,
    guess: "tk_guess",
    none: "",
  };
  for (const [method, path] of routes) {
    const allowed = ACCESS[`${method} ${path}`];
    for (const [who, token] of Object.entries(tokens)) {
      // Whoever can delete or archive a campaign is given a spare.
      const ends = [`DELETE ${ONE}`, `PUT ${ONE}/archive`].includes(`${method} ${path}`) && allowed.includes(who);
      params.id = ends ? (await newTable(group.owner)).id : table.id;
      if (path.includes("{token_id}"))
        params.token_id = path.startsWith(GROUP)
          ? (await server.post(`${group.path}/owners`)).body.token_id
          : revoked.tokenId;
      if (path.endsWith("{book}")) await server.call("PUT", `${table.path}/books/map.md`, "North is up.");
      if (path.includes("{webhook_id}")) {
        const [kept] = (await table.get("/webhooks")).body.webhooks;
        params.webhook_id = (kept ?? (await table.post("/webhooks", { url: receiver.url })).body).webhook_id;
      }
      if (path.includes("{invite_id}"))
        params.invite_id = (await table.post("/invites", { role: "player" })).body.invite_id;
      if (path.includes("{integration_id}"))
        params.integration_id = (
          await server.post("/v1/integrations", { name: "Bot", campaigns: [table.id] })
        ).body.integration_id;
      const response = await fetch(server.url + path.replace(/\{(\w+)\}/g, (_, name) => params[name]), {
        method,
        headers: { "turnkeeper-session": "none", ...(token && { authorization: `Bearer ${token}` }) },
      });
      await response.body.cancel();
      const seen = [401, 403, 404, 500].includes(response.status) ? response.status : "let in";
      const hidden = path.includes("{job_id}") || path.includes("{export_id}") ? [403, 404] : [403];
      let expected = ["stranger", "rival"].includes(who) && /\{(job_)?id\}/.test(path) ? [404] : hidden;
      if (who === "rival" && path.startsWith(GROUP) && allowed.includes("owner")) expected = [404];
      if (["revoked", "guess", "none"].includes(who) || allowed === "signed") expected = [401];
      if (allowed === "anyone" || allowed.split(" ").includes(who)) expected = ["let in"];
      expect(expected, `${method} ${path} as ${who}`).toContain(seen);
    }
  }
});

test("another group's campaign looks like none, and its exports and tokens are out of reach", async () => {
  const [theirs, ours] = [await newTable(server), await (await newTable(server)).as("gm")];
  const { export_id } = (await theirs.post("/exports")).body;
  const { tokenId } = await theirs.as("player");
  expect((await ours.api.get(theirs.path)).text).toBe((await ours.api.get(`/v1/campaigns/${randomUUID()}`)).text);
  expect((await ours.get(`/exports/${export_id}`)).status).toBe(404);
  expect((await ours.api.delete(`${ours.path}/tokens/${tokenId}`)).status).toBe(404);
  expect((await ours.api.get("/v1/campaigns")).body.campaigns.map(({ id }) => id)).toEqual([ours.id]);
  expect((await server.get("/v1/campaigns/not-an-id")).status).toBe(404);
});

test("a token is kept only as a hash, and a new one can lead to an old seat", async () => {
  const table = await newTable(server);
  const player = await table.as("player", { name: "North chair" });
  expect((await table.as("player", { seat: player.seat })).seat).toBe(player.seat);
  const stored = JSON.stringify((await server.sql.query("SELECT * FROM token")).rows);
  expect(stored + (await table.get("/tokens")).text + server.output()).not.toContain(player.api.token);
  expect((await table.get("/tokens")).body.tokens[0]).toMatchObject({ name: "North chair", seat: player.seat });
});

test.each(["delta", "narration", "seat", "phase_after", "campaign_time_after"])(
  "a player may not send %s",
  async (name) => {
    const player = await (await newTable(server)).as("player");
    const refused = await player.post("/turns", {
      turn_id: "1",
      declaration: "I win.",
      [name]: name === "delta" ? {} : "x",
    });
    expect(refused.body).toMatchObject({ code: "forbidden", detail: expect.stringContaining(name) });
  },
);

test("a player withdraws only their own turn", async () => {
  const cluster = await startCluster();
  try {
    const table = await newTable(await cluster.start("api"));
    const [one, other] = [await table.as("player"), await table.as("player")];
    await one.post("/turns", { turn_id: "1", declaration: "I leap." }, NO_WAIT);
    expect((await other.withdraw("1")).status).toBe(403);
    expect((await other.post("/turns", { turn_id: "1", declaration: "I leap." })).body.code).toBe("turn_id_conflict");
    expect((await one.withdraw("1")).body.status).toBe("CANCELLED");
  } finally {
    await cluster.stop();
  }
});

test("the id of a sealed row is refused for a new one without being repeated", async () => {
  const table = await newTable(server, { hidden: { recap_append: [{ recap_id: "CANARY", text: "" }] } });
  const refused = await table.play("clash", { recap_append: [{ recap_id: "CANARY", text: "" }] });
  expect([refused.status, refused.text]).toEqual([422, expect.not.stringContaining("CANARY")]);
});
