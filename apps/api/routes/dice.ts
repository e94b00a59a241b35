import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Services } from "../../../lib/server/services.ts";
import { findRows } from "../../../lib/store/rows.ts";
import { checkSize } from "../body.ts";
import type { Playing } from "../playing.ts";
import type { Router } from "../router.ts";

export function diceRoutes(router: Router, { db: { queries } }: Services, playing: Playing): void {
  router.on(endpoints.roll, async (call) => {
    const { turn_id, ...sent } = await call.body();
    checkSize("The roll", sent, 16_384);
    const [request] = sent.answers ? await findRows(queries, call.campaignId, "request", [sent.answers]) : [];
    // A request that is gone has no dice. The turn is then a resend, or is refused for answering nothing.
    const roll = { dice: request?.body.dice ?? "0", difficulty: request?.body.difficulty, ...sent };
    return playing.errand(call, turn_id, `/roll ${sent.answers ?? roll.dice}`, { rolls: [roll] });
  });

  router.on(endpoints.rotateSeed, async (call) =>
    playing.errand(call, (await call.body()).turn_id, "/seed", { rotate_seed: true }),
  );
}
