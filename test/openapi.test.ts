import { afterAll, beforeAll, expect, test } from "vitest";
import { startApi } from "../dist/apps/api/api.js";
import { openTeams } from "../dist/lib/dm/teams.js";
import { openServices } from "../dist/lib/server/services.js";
import { readSettings } from "../dist/lib/server/settings.js";
import { caller, OPERATOR } from "./support/server.ts";
import { freshStores } from "./support/stores.ts";

// In this process, so that the test can see the app's own table of routes.
let [stores, services, api, visitor, document] = [];
beforeAll(async () => {
  stores = await freshStores();
  services = await openServices(readSettings({}), await openTeams({}, undefined), stores, "a key for tests");
  api = await startApi(services, { host: "127.0.0.1", port: 0, operatorToken: OPERATOR });
  visitor = caller(`http://127.0.0.1:${api.port}`, "");
  document = (await visitor.get("/openapi.json")).body;
});
afterAll(async () => {
  await api.stop();
  await services.close();
  await stores.drop();
});

const operations = () =>
  Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
  );

test("the document has exactly the routes that the app serves", () => {
  const served = api.routes.map(({ method, path }) => `${method} ${path.replace(/:(\w+)/g, "{$1}")}`);
  const described = operations().map(({ method, path }) => `${method.toUpperCase()} ${path}`);
  expect(described.sort()).toEqual(served.sort());
});

test("every reference resolves, and a turn's delta is the Delta schema", () => {
  const { schemas } = document.components;
  const refs = [...JSON.stringify(document).matchAll(/"\$ref":"(.*?)"/g)].map(([, ref]) => ref);
  expect(new Set(refs)).toEqual(new Set(Object.keys(schemas).map((name) => `#/components/schemas/${name}`)));
  for (const id of ["playTurn", "resolveTurn"]) {
    const { requestBody } = operations().find(({ operationId }) => operationId === id);
    expect(requestBody.content["application/json"].schema.properties.delta.$ref).toBe("#/components/schemas/Delta");
  }
  expect(schemas.Delta.properties).toHaveProperty("ledger_append");
});

test("operations are grouped by resource", () => {
  expect(Object.fromEntries(operations().map(({ operationId, tags }) => [operationId, tags]))).toMatchObject({
    createCampaign: ["Campaigns"],
    getCampaign: ["Campaigns"],
    importCampaign: ["Packages"],
    resolveTurn: ["Play"],
    health: ["Service"],
  });
});

test("the page needs no token, runs no inline script, and takes every file from this server", async () => {
  const page = await visitor.get("/docs");
  expect(page.headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(page.text).not.toMatch(/<script(?! src)/);
  const files = [...page.text.matchAll(/(?:src|href)="(?!data:)(.*?)"/g)].map(([, path]) => path);
  expect(files).toEqual(Array(3).fill(expect.stringMatching(/^\/docs\//)));
  for (const path of files) expect((await visitor.get(path)).status, path).toBe(200);
  expect((await visitor.get("/docs/start.js")).text).toMatch(/validatorUrl: null/);
  expect((await visitor.get("/docs/package.json")).status).toBe(404);
});
