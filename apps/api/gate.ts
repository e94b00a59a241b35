import { Refusal } from "../../lib/campaign/refusal.ts";
import { readShape } from "../../lib/campaign/shapes.ts";
import type { Viewer } from "../../lib/campaign/view.ts";
import { OutsideId } from "../../lib/client/guest-endpoints.ts";
import type { Role } from "../../lib/client/shapes.ts";
import { brieflyCached } from "../../lib/flow/cache.ts";
import { latestEvents, noSuchCampaign } from "../../lib/store/campaigns.ts";
import type { Queries } from "../../lib/store/database.ts";
import { type Integration, liveIntegrations } from "../../lib/store/integrations.ts";
import { memberHash, type Outsider } from "../../lib/store/members.ts";
import { hashSecret, liveTokens } from "../../lib/store/tokens.ts";

export interface Caller {
  role: Role;
  /** Null for the operator, and for an integration on a route that is no campaign's. */
  campaignId: string | null;
  reach: "all" | readonly string[];
  seat: string | null;
  character: string | null;
  tokenHash: string;
  /** Whom Discord or a bot is speaking for. They watch until they have joined. */
  outsider?: Outsider;
}

export const OPERATOR: Caller = {
  role: "operator",
  campaignId: null,
  reach: "all",
  seat: null,
  character: null,
  tokenHash: "",
};

export const INTEGRATION_PREFIX = "tki_";

export const isGm = (caller: Caller): boolean => caller.role === "gm" || caller.role === "operator";

export const reaches = ({ reach }: Caller, campaignId: string): boolean =>
  reach === "all" || reach.includes(campaignId);

export const viewerOf = (caller: Caller): Viewer => ({ audience: isGm(caller) ? "gm" : "player", seat: caller.seat });

export const isUuid = (id: string): boolean => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(id);

/** How long an answer from Postgres is trusted, and so the longest that a revoked token goes on working. */
const TRUST_MS = 500;

const unknownToken = () => new Refusal("unauthorized", "This token is unknown or was revoked. Ask the GM for another.");

function readUser(header: string | undefined): string | null {
  try {
    return header === undefined ? null : readShape(OutsideId, decodeURIComponent(header), "Turnkeeper-User");
  } catch (error) {
    throw error instanceof URIError
      ? new Refusal("invalid_request", "Turnkeeper-User: must be percent-encoded.")
      : error;
  }
}

/** Says who is calling, and whether a campaign is theirs. */
export class Gate {
  readonly #operatorHash: string;
  readonly #findToken;
  readonly #findIntegration;
  readonly #findCampaign;

  constructor(db: Queries, operatorToken: string) {
    this.#operatorHash = hashSecret(operatorToken);
    // A player with no character may be choosing one at this moment, through any process.
    this.#findToken = brieflyCached(
      TRUST_MS,
      (hashes) => liveTokens(db, hashes),
      ({ role, character }) => role !== "player" || character !== null,
    );
    this.#findIntegration = brieflyCached(TRUST_MS, (hashes) => liveIntegrations(db, hashes));
    this.#findCampaign = brieflyCached(TRUST_MS, (ids) => latestEvents(db, ids));
  }

  async identify(header: (name: string) => string | undefined, campaignId?: string): Promise<Caller> {
    const secret = header("authorization")?.match(/^Bearer +(\S+)$/i)?.[1];
    if (!secret) throw new Refusal("unauthorized", "Send a token, as the header `Authorization: Bearer TOKEN`.");
    // Only hashes are compared, so how long that takes says nothing of the token.
    const tokenHash = hashSecret(secret);
    if (tokenHash === this.#operatorHash) return OPERATOR;
    if (!secret.startsWith(INTEGRATION_PREFIX))
      return (await this.#holder(tokenHash)) ?? Promise.reject(unknownToken());
    const integration = await this.#findIntegration(tokenHash);
    if (!integration) throw unknownToken();
    return this.forIntegration(integration, campaignId, readUser(header("turnkeeper-user")));
  }

  async forIntegration(
    { id, campaigns }: Integration,
    campaignId: string | undefined,
    user: string | null,
  ): Promise<Caller> {
    if (campaignId === undefined) return { ...OPERATOR, role: "spectator", reach: campaigns };
    if (!campaigns.includes(campaignId)) throw noSuchCampaign();
    return this.forOutsider(campaignId, { via: id, user });
  }

  /** As a player if they have joined, and otherwise as a spectator. */
  async forOutsider(campaignId: string, outsider: Outsider): Promise<Caller> {
    const player = outsider.user === null ? undefined : await this.asMember(campaignId, outsider, "player");
    const tokenHash = memberHash(campaignId, { ...outsider, user: null }, "spectator");
    return (
      player ?? { role: "spectator", campaignId, reach: [campaignId], seat: null, character: null, tokenHash, outsider }
    );
  }

  asMember(campaignId: string, outsider: Outsider, role: "gm" | "player"): Promise<Caller | undefined> {
    return this.#holder(memberHash(campaignId, outsider, role));
  }

  async admit(caller: Caller, campaignId: string): Promise<void> {
    const exists = async () => isUuid(campaignId) && (await this.#findCampaign(campaignId)) !== undefined;
    if (!reaches(caller, campaignId) || (caller.reach === "all" && !(await exists()))) throw noSuchCampaign();
  }

  async #holder(tokenHash: string): Promise<Caller | undefined> {
    const token = await this.#findToken(tokenHash);
    if (!token) return undefined;
    const { role, campaignId, seat, character } = token;
    return { role, campaignId, reach: [campaignId], seat, character, tokenHash };
  }
}
