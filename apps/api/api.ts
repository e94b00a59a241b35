import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { type Address, listen } from "../../lib/flow/listen.ts";
import type { Services } from "../../lib/server/services.ts";
import { SessionCookie } from "./cookie.ts";
import { TurnDesk } from "./desk.ts";
import { Gate } from "./gate.ts";
import { Limiter } from "./limiter.ts";
import { mcpRoutes } from "./mcp/route.ts";
import { Playing } from "./playing.ts";
import { problem } from "./responses.ts";
import { Router } from "./router.ts";
import { auditRoutes } from "./routes/audit.ts";
import { bookRoutes } from "./routes/books.ts";
import { campaignRoutes } from "./routes/campaigns.ts";
import { consoleRoutes } from "./routes/console.ts";
import { contextRoutes } from "./routes/context.ts";
import { diceRoutes } from "./routes/dice.ts";
import { discordRoutes } from "./routes/discord.ts";
import { docsRoutes } from "./routes/docs.ts";
import { groupRoutes } from "./routes/groups.ts";
import { heldRoutes } from "./routes/held.ts";
import { integrationRoutes } from "./routes/integrations.ts";
import { inviteRoutes } from "./routes/invites.ts";
import { jobRoutes } from "./routes/jobs.ts";
import { joiningRoutes } from "./routes/joining.ts";
import { memoryRoutes } from "./routes/memory.ts";
import { readingRoutes } from "./routes/reading.ts";
import { runRoutes } from "./routes/runs.ts";
import { serviceRoutes } from "./routes/service.ts";
import { sessionRoutes } from "./routes/sessions.ts";
import { tableRoutes } from "./routes/table.ts";
import { tokenRoutes } from "./routes/tokens.ts";
import { turnRoutes } from "./routes/turns.ts";
import { webRoutes } from "./routes/web.ts";
import { webhookRoutes } from "./routes/webhooks.ts";
import { worldRoutes } from "./routes/world.ts";
import { EventStreams } from "./streams.ts";
import { type Env, traced } from "./trace.ts";
import { Watches } from "./watch.ts";

const CUT_OFF_MS = 5000;

/** The API role. Any number can share the stores. */
export async function startApi(services: Services, options: Address & { operatorToken: string }) {
  const desk = new TurnDesk(services);
  const streams = new EventStreams(services);
  const jobs = new Watches<true>();
  const stopHearing = await services.hear((notice) => {
    if (notice.about === "job") return jobs.tell(notice.jobId, true);
    if (notice.about === "turn") desk.hear(notice);
    streams.watches.tell(notice.campaignId, notice.about === "narration" ? notice : true);
  });

  const app = new Hono<Env>();
  const gate = new Gate(services.db.queries, options.operatorToken, new SessionCookie(services.serverName));
  const router = new Router(app, gate, new Limiter(services, options.operatorToken), services);
  serviceRoutes(router, services);
  webRoutes(router);
  sessionRoutes(router, services, gate);
  consoleRoutes(router, services);
  groupRoutes(router, services);
  auditRoutes(router, services);
  docsRoutes(router);
  mcpRoutes(router, services);
  jobRoutes(router, services, gate, jobs);
  campaignRoutes(router, services, gate);
  tokenRoutes(router, services);
  webhookRoutes(router, services);
  const playing = new Playing(services, desk);
  turnRoutes(router, services, desk, playing);
  inviteRoutes(router, services);
  joiningRoutes(router, services, playing);
  integrationRoutes(router, services, gate);
  heldRoutes(router, services, desk, playing);
  contextRoutes(router, services);
  tableRoutes(router, services, desk);
  diceRoutes(router, services, playing);
  bookRoutes(router, services, playing);
  worldRoutes(router, services);
  memoryRoutes(router, services);
  runRoutes(router, services, jobs);
  readingRoutes(router, services, streams);
  const finishReplies = discordRoutes(router, services, gate);
  app.notFound(
    traced(services, "unknown", async () =>
      problem({ code: "not_found", detail: "There is no such route. /openapi.json lists them." }),
    ),
  );

  const server = createServer(getRequestListener(app.fetch));
  // Longer than the usual proxy's, so that we never close a connection that it is about to use.
  server.keepAliveTimeout = 75_000;

  let closed: Promise<unknown> | undefined;

  /** Takes no more connections, and ends the streams. Requests that are waiting go on waiting. */
  function drain(): Promise<unknown> {
    if (closed) return closed;
    const closingIdle = setInterval(() => server.closeIdleConnections(), 50);
    // Or a busy client would keep its connection for good.
    server.prependListener("request", (_, response) => response.setHeader("connection", "close"));
    closed = Promise.all([new Promise((resolve) => server.close(resolve)), streams.close()]).finally(() =>
      clearInterval(closingIdle),
    );
    return closed;
  }

  /** Whoever still waits gets a 202, since the work is in Postgres. */
  async function stop(): Promise<void> {
    const drained = drain();
    desk.watches.close();
    jobs.close();
    const patience = setTimeout(() => server.closeAllConnections(), CUT_OFF_MS);
    await Promise.all([drained, finishReplies()]);
    clearTimeout(patience);
    stopHearing();
  }

  const port = await listen(server, options).catch(async (error) => {
    await stop();
    throw error;
  });
  return { port, routes: app.routes, drain, stop };
}
