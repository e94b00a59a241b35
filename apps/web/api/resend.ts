import type { TurnResult } from "../../../lib/client/shapes.ts";

export class TakenEarlier extends Error {
  constructor() {
    super("An earlier try went through, so this one changed nothing. Send it again only if you want it as well.");
  }
}

/** A form that is edited after its answer was lost keeps its turn id, and is answered with what was first sent. */
export function requireAsSent(result: TurnResult, narration?: string): void {
  if (result.status === "IDEMPOTENT_REPLAY" && (result.delta_ignored || result.narration !== narration))
    throw new TakenEarlier();
}
