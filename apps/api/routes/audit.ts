import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Services } from "../../../lib/server/services.ts";
import { listAudit } from "../../../lib/store/audit.ts";
import type { Router } from "../router.ts";

export function auditRoutes(router: Router, { db: { queries } }: Services): void {
  router.on(endpoints.listAudit, async (call) => {
    const { limit, ...asked } = call.query();
    const found = await listAudit(queries, call.caller.reach, { ...asked, limit: limit + 1 });
    const page = found.slice(0, limit);
    return {
      entries: page.map(({ id, ...entry }) => entry),
      next: found.length > limit ? (page.at(-1)?.id ?? null) : null,
    };
  });
}
