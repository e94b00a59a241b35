/** What a given viewer may see. Every way out of the server goes through here. */

import type { Ref, Row } from "./rows.ts";
import type { Settings } from "./settings.ts";
import type { Base } from "./snapshot.ts";
import type { Tip } from "./state.ts";
import type { Transaction } from "./transaction.ts";

export const AUDIENCES = ["gm", "player"] as const;
export type Audience = (typeof AUDIENCES)[number];

export interface Viewer {
  audience: Audience;
  /** A player's seat, which also sees what was whispered to it. */
  seat?: string | null;
}

export const THE_TABLE: Viewer = { audience: "player" };

export const sees = ({ audience, seat }: Viewer, row: Row): boolean =>
  audience === "gm" || !row.sealed || (row.kind === "whisper" && row.body.seat === seat);

/** Undefined for a transaction that is withheld, because it holds a secret that `isSealed` still. */
export function seenTransaction(
  viewer: Viewer,
  transaction: Transaction,
  isSealed: (ref: Ref) => boolean,
): Transaction | undefined {
  if (viewer.audience === "gm") return transaction;
  const { seq, hash, entry, text, committedAt, holds } = transaction;
  return holds?.some(isSealed) ? undefined : { seq, hash, entry, text, committedAt };
}

/** A pinned id can be a secret's. */
export const seenSettings = ({ audience }: Viewer, settings: Settings): Settings =>
  audience === "gm" ? settings : { ...settings, pinned: [] };

export const seenBase = ({ audience }: Viewer, base: Base, tip: Tip): Base =>
  audience === "gm" ? base : { ...base, sealed_from: tip.seq + 1 };
