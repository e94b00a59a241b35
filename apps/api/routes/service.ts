import { Verbatim } from "../../../lib/campaign/json.ts";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { anyWorker } from "../../../lib/queue/locks.ts";
import { diagnose } from "../../../lib/server/diagnosis.ts";
import { diagnoseProvider } from "../../../lib/server/provider-diagnosis.ts";
import type { Services } from "../../../lib/server/services.ts";
import { openApiDocument } from "../openapi.ts";
import type { Router } from "../router.ts";

export function serviceRoutes(router: Router, services: Services): void {
  const { db, redis, place, teams } = services;
  router.open(endpoints.health, async () => ({ status: "ok" }));

  router.open(endpoints.ready, async () => {
    const [hasWorker] = await Promise.all([anyWorker(redis, place.prefix), db.ping()]);
    if (!hasWorker) throw new Refusal("store_unavailable", "No worker is running. Start one with `turnkeeper worker`.");
    return { status: "ok" };
  });

  router.on(endpoints.diagnose, () => diagnose(services));
  router.on(endpoints.diagnoseProvider, () => diagnoseProvider(teams.host));

  let description: Verbatim | undefined;
  router.open(endpoints.openapi, async () => (description ??= new Verbatim(openApiDocument())));
}
