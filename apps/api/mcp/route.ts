import { createMcpHandler } from "@modelcontextprotocol/server";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Services } from "../../../lib/server/services.ts";
import { getGroup } from "../../../lib/store/groups.ts";
import { readJsonBody } from "../body.ts";
import { type Caller, groupOf } from "../caller.ts";
import { problem } from "../responses.ts";
import type { Router } from "../router.ts";
import { mcpServers } from "./server.ts";

/** A page that has rebound its name to this address gets past this, but it has no token. */
function checkOrigin({ headers }: Request): void {
  const origin = headers.get("origin");
  if (origin === null || (URL.canParse(origin) && new URL(origin).host === headers.get("host"))) return;
  throw new Refusal(
    "forbidden",
    "Another site's page may not call MCP. Connect from a program, with no Origin header.",
  );
}

export function mcpRoutes(router: Router, services: Services): void {
  const serverFor = mcpServers(services);
  // Here a delta lies two levels deeper, under `params` and `arguments`.
  const limits = { ...services.limits, deltaDepth: services.limits.deltaDepth + 2 };

  async function teamsOf(caller: Caller) {
    const { db, groupTeams } = services;
    if (caller.campaignId) return groupTeams.forCampaign(caller.campaignId);
    const groupId = groupOf(caller);
    return groupTeams.forGroup(groupId ? await getGroup(db.queries, groupId) : null);
  }

  router.on(endpoints.mcp, async ({ c: { req }, caller, incoming }) => {
    checkOrigin(req.raw);
    // Our own reader has our limits, and keeps a delta's `40.0` as it was written.
    const parsedBody = await readJsonBody(incoming, limits);
    const { catalog } = await teamsOf(caller);
    // Nothing is ever announced, so a subscription would only hold a connection open.
    const handler = createMcpHandler(() => serverFor(caller, catalog, router.clientFor(caller)), {
      maxSubscriptions: 0,
    });
    const { url, method, headers, signal } = req.raw;
    const response = await handler.fetch(new Request(url, { method, headers, signal }), { parsedBody });
    response.headers.set("cache-control", "no-store");
    return response;
  });

  for (const endpoint of [endpoints.mcpStream, endpoints.mcpEnd]) {
    router.on(endpoint, async ({ c: { req } }) => {
      checkOrigin(req.raw);
      const refusal = problem({ code: "method_not_allowed", detail: "MCP keeps no session here. POST each message." });
      refusal.headers.set("allow", "POST");
      return refusal;
    });
  }
}
