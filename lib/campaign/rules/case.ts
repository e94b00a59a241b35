import type { Delta, Part } from "../delta.ts";
import type { History } from "../history.ts";
import type { State } from "../state.ts";
import type { Turn } from "../turn.ts";
import type { WorldOp } from "../world/ops.ts";

/** A turn as the rules see it: as it was given, with its sealed part in plain sight. */
export interface Case {
  state: State;
  history: History;
  turn: Turn;
  delta: Delta;
  /** The delta's open part, and its hidden one if it has one. */
  parts: Part[];
}

/** Words that a player chose, whether the player sent them or the GM entered them for the seat. */
export const isPlayers = (turn: Turn): boolean => Boolean(turn.seat);

export const opsOf = ({ parts }: Pick<Case, "parts">): WorldOp[] =>
  parts.flatMap((part) => [...(part.establish ?? []), ...(part.world ?? [])]);
