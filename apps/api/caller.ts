/** Who is calling, and what follows from their role. */
import type { Viewer } from "../../lib/campaign/view.ts";
import { GM } from "../../lib/client/scope.ts";
import type { Me, Role } from "../../lib/client/shapes.ts";
import type { Reach, Standing } from "../../lib/store/campaigns.ts";
import type { Queries } from "../../lib/store/database.ts";
import type { Outsider } from "../../lib/store/members.ts";
import { liveOwners } from "../../lib/store/owners.ts";
import { liveTokens } from "../../lib/store/tokens.ts";

export interface Caller {
  role: Role;
  /** Null for the operator, an owner, and an integration on a route that is no campaign's. */
  campaignId: string | null;
  reach: Reach;
  seat: string | null;
  character: string | null;
  tokenHash: string;
  tokenId: string | null;
  /** Whom Discord or a bot is speaking for. They watch until they have joined. */
  outsider?: Outsider;
  /** The true role of a GM who is reading as a seat or as a spectator. */
  disguises?: Role;
}

export const OPERATOR: Caller = {
  role: "operator",
  campaignId: null,
  reach: "all",
  seat: null,
  character: null,
  tokenHash: "",
  tokenId: null,
};

export const isGm = ({ role }: Caller): boolean => GM.some((one) => one === role);

/** An owner's group. */
export const groupOf = ({ reach }: Caller): string | null => (reach !== "all" && "group" in reach ? reach.group : null);

export const reaches = ({ reach }: Caller, { id, groupId }: Standing): boolean =>
  reach === "all" || ("group" in reach ? reach.group === groupId : reach.includes(id));

export const viewerOf = (caller: Caller): Viewer => ({ audience: isGm(caller) ? "gm" : "player", seat: caller.seat });

export const meOf = (caller: Caller): Me => ({
  role: caller.role,
  campaign: caller.campaignId,
  group: groupOf(caller),
  seat: caller.seat,
  character: caller.character,
});

/** Whoever holds these tokens, by hash. A token that is unknown or revoked is left out. */
export async function holdersOf(db: Queries, hashes: string[]): Promise<Map<string, Caller>> {
  const holders = new Map<string, Caller>();
  for (const { id, hash, role, campaignId, seat, character } of await liveTokens(db, hashes))
    holders.set(hash, { role, campaignId, reach: [campaignId], seat, character, tokenHash: hash, tokenId: id });
  const others = hashes.filter((hash) => !holders.has(hash));
  for (const { id, hash, groupId } of others.length > 0 ? await liveOwners(db, others) : [])
    holders.set(hash, { ...OPERATOR, role: "owner", reach: { group: groupId }, tokenHash: hash, tokenId: id });
  return holders;
}
