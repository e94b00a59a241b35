import { afterAll, beforeAll, expect, test } from "vitest";
import { fullGame } from "./support/full-game.ts";
import { newTable } from "./support/play.ts";
import { eventually, startServer } from "./support/server.ts";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const call = (method, path, headers, body = undefined) => server.as("").call(method, path, body, headers);

async function signIn(body, more = {}) {
  const answer = await call("POST", "/v1/session", { "turnkeeper-session": "none", ...more }, body);
  const setCookie = answer.headers.get("set-cookie");
  return { ...answer, setCookie, own: { cookie: setCookie?.split(";")[0], "turnkeeper-session": answer.body.key } };
}

test("a cookie is worth nothing without our own page's header, or from another site", async () => {
  const table = await newTable(server);
  const { own, setCookie } = await signIn(
    { token: (await table.as("player")).api.token },
    { origin: "https://table.example" },
  );
  expect(setCookie).toMatch(/HttpOnly; Secure; SameSite=Strict/);
  const pause = async (headers) => (await call("POST", `${table.path}/pause`, headers)).status;
  expect([
    await pause({ cookie: own.cookie }),
    await pause({ ...own, cookie: "" }),
    await pause({ ...own, "sec-fetch-site": "same-site" }),
    await pause(own),
  ]).toEqual([401, 401, 403, 200]);
  expect((await call("POST", "/v1/session", {}, { token: server.token })).status).toBe(403);
  expect(
    (await call("OPTIONS", `${table.path}/pause`, { origin: "https://other.example" })).headers.has(
      "access-control-allow-origin",
    ),
  ).toBe(false);
});

test("each sign-in changes the cookie, which keeps its roles until it signs out or their tokens end", async () => {
  const table = await newTable(server);
  const [player, gm] = [await table.as("player"), await table.as("gm")];
  const first = await signIn({ token: player.api.token });
  const second = await signIn({ token: gm.api.token }, { cookie: first.own.cookie });
  const roles = async ({ own }) => (await call("GET", "/v1/session", own)).body.grants.map(({ role }) => role).sort();
  expect([await roles(first), await roles(second)]).toEqual([[], ["gm", "player"]]);
  expect((await call("GET", `${table.path}/primer`, { ...first.own, cookie: second.own.cookie })).status).toBe(403);
  await server.delete(`${table.path}/tokens/${gm.tokenId}`);
  await eventually(async () => expect(await roles(second)).toEqual(["player"]));
  await call("DELETE", "/v1/session", second.own);
  expect(await roles(second)).toEqual([]);
});

test("a link signs in once, as the token that asked for it, and is no cookie", async () => {
  const table = await newTable(server);
  const player = await table.as("player");
  const [, link] = (await player.api.post("/v1/session/links")).body.url.split("#link=");
  const name = (await signIn({ token: server.token })).own.cookie.split("=")[0];
  expect(
    (await call("GET", "/v1/session", { cookie: `${name}=${link}`, "turnkeeper-session": "none" })).body.grants,
  ).toEqual([]);
  const { own, body } = await signIn({ link });
  expect([body.seat, (await signIn({ link })).status]).toEqual([player.seat, 410]);
  await server.delete(`${table.path}/tokens/${player.tokenId}`);
  await eventually(async () => expect((await call("GET", table.path, own)).status).toBe(401));
});

test("a GM can see as a seat and change nothing, and a player cannot see as another", async () => {
  const { table, north, south } = await fullGame(server);
  const as = (seat) => ({ "turnkeeper-see-as": seat });
  expect((await table.get("/secrets", as(north.seat))).text).toBe((await north.get("/secrets")).text);
  expect((await table.get("/secrets", as("*"))).text + (await south.get("/secrets", as(north.seat))).text).not.toMatch(
    /CANARY|WHISPERED/,
  );
  for (const path of ["/pause", "/join"]) expect((await table.post(path, {}, as(north.seat))).status).toBe(403);
});

test("the page allows no inline script and nothing from elsewhere, and only its own files are served", async () => {
  const page = await server.get("/");
  expect(page.headers.get("content-security-policy")).toMatch(
    /^default-src 'none'; script-src 'self'; style-src 'self' 'nonce-\w+';/,
  );
  expect((await server.get(page.text.match(/\/assets\/[^"]+\.js/)[0])).headers.get("content-type")).toMatch(
    /javascript/,
  );
  for (const name of ["..%2Findex.html", "%2e%2e%2f%2e%2e%2f%2e%2e%2fpackage.json", "none.js"])
    expect((await server.get(`/assets/${name}`)).status).toBe(404);
});
