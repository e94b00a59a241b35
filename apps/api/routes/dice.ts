import { endpoints } from "../../../lib/client/endpoints.ts";
import { checkSize } from "../body.ts";
import type { Playing } from "../playing.ts";
import type { Router } from "../router.ts";

export function diceRoutes(router: Router, playing: Playing): void {
  router.on(endpoints.roll, async (call) => {
    const { turn_id, ...roll } = await call.body();
    checkSize("The roll", roll, 16_384);
    return playing.errand(call, turn_id, `/roll ${roll.dice}`, { rolls: [roll] });
  });

  router.on(endpoints.rotateSeed, async (call) =>
    playing.errand(call, (await call.body()).turn_id, "/seed", { rotate_seed: true }),
  );
}
