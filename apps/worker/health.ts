import { createAdaptorServer } from "@hono/node-server";
import { Hono } from "hono";
import { endpoints } from "../../lib/client/endpoints.ts";
import { type Address, listen } from "../../lib/flow/listen.ts";
import type { Services } from "../../lib/server/services.ts";

/** For a supervisor, which cannot otherwise tell a frozen worker from an idle one. Gives a function that stops it. */
export async function answerHealthChecks({ db, redis }: Services, address: Address): Promise<() => Promise<unknown>> {
  const app = new Hono()
    .get(endpoints.health.path, (c) => c.json({ status: "ok" }))
    .get(endpoints.ready.path, (c) => Promise.all([db.ping(), redis.ping()]).then(() => c.json({ status: "ok" })))
    .onError((_, c) => c.json({ status: "A store is not answering." }, 503));
  const server = createAdaptorServer({ fetch: app.fetch });
  await listen(server, address);
  return async () => server.close();
}
