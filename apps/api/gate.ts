import { Refusal } from "../../lib/campaign/refusal.ts";
import type { Viewer } from "../../lib/campaign/view.ts";
import type { Role } from "../../lib/client/shapes.ts";
import { batched } from "../../lib/flow/batch.ts";
import { latestEvents, noSuchCampaign } from "../../lib/store/campaigns.ts";
import type { Queries } from "../../lib/store/database.ts";
import { hashSecret, liveTokens } from "../../lib/store/tokens.ts";

export interface Caller {
  role: Role;
  /** Null for the operator, who reaches every campaign. */
  campaignId: string | null;
  seat: string | null;
  character: string | null;
  tokenHash: string;
}

export const isGm = (caller: Caller): boolean => caller.role === "gm" || caller.role === "operator";

export const viewerOf = (caller: Caller): Viewer => ({ audience: isGm(caller) ? "gm" : "player", seat: caller.seat });

export const isUuid = (id: string): boolean => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(id);

/** How long an answer from Postgres is trusted, and so the longest that a revoked token goes on working. */
const TRUST_MS = 500;

/** Remembers what a batched lookup found, until the half second since it was asked is over. */
function brieflyCached<T>(find: (keys: string[]) => Promise<Map<string, T>>): (key: string) => Promise<T | undefined> {
  const lookUp = batched(async (keys: string[]) => {
    const found = await find(keys);
    return keys.map((key) => found.get(key));
  }, 1024);
  let cache = new Map<string, Promise<T | undefined>>();
  let since = 0;
  return (key) => {
    const now = performance.now();
    if (now - since > TRUST_MS) [cache, since] = [new Map(), now];
    const answer = cache.get(key) ?? lookUp(key);
    cache.set(key, answer);
    return answer;
  };
}

/** Says who is calling, and whether a campaign is theirs. */
export class Gate {
  readonly #operatorHash: string;
  readonly #findToken;
  readonly #findCampaign;

  constructor(db: Queries, operatorToken: string) {
    this.#operatorHash = hashSecret(operatorToken);
    this.#findToken = brieflyCached((hashes) => liveTokens(db, hashes));
    this.#findCampaign = brieflyCached((ids) => latestEvents(db, ids));
  }

  async identify(authorization: string | undefined): Promise<Caller> {
    const secret = authorization?.match(/^Bearer +(\S+)$/i)?.[1];
    if (!secret) throw new Refusal("unauthorized", "Send a token, as the header `Authorization: Bearer TOKEN`.");
    // Only hashes are compared, so how long that takes says nothing of the token.
    const tokenHash = hashSecret(secret);
    if (tokenHash === this.#operatorHash)
      return { role: "operator", campaignId: null, seat: null, character: null, tokenHash };
    const token = await this.#findToken(tokenHash);
    if (!token) throw new Refusal("unauthorized", "This token is unknown or was revoked. Ask the GM for another.");
    return { role: token.role, campaignId: token.campaignId, seat: token.seat, character: token.character, tokenHash };
  }

  async admit(caller: Caller, campaignId: string): Promise<void> {
    if (caller.campaignId === campaignId) return;
    if (caller.role !== "operator" || !isUuid(campaignId) || (await this.#findCampaign(campaignId)) === undefined) {
      throw noSuchCampaign();
    }
  }
}
