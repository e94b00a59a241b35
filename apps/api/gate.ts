import { Refusal } from "../../lib/campaign/refusal.ts";
import { readShape } from "../../lib/campaign/shapes.ts";
import type { Viewer } from "../../lib/campaign/view.ts";
import { OutsideId } from "../../lib/client/guest-endpoints.ts";
import type { Me, Role } from "../../lib/client/shapes.ts";
import { SEE_AS_HEADER, SESSION_HEADER } from "../../lib/client/web-endpoints.ts";
import { brieflyCached } from "../../lib/flow/cache.ts";
import { latestEvents, noSuchCampaign } from "../../lib/store/campaigns.ts";
import type { Queries } from "../../lib/store/database.ts";
import { type Integration, liveIntegrations } from "../../lib/store/integrations.ts";
import { memberHash, type Outsider } from "../../lib/store/members.ts";
import { liveSessions } from "../../lib/store/sessions.ts";
import { hashSecret, liveTokens } from "../../lib/store/tokens.ts";
import type { HeaderOf, SessionCookie } from "./cookie.ts";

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

export const meOf = ({ role, campaignId, seat, character }: Caller): Me => ({
  role,
  campaign: campaignId,
  seat,
  character,
});

export const isUuid = (id: string): boolean => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(id);

/** How long an answer from Postgres is trusted, and so the longest that a revoked token goes on working. */
export const TRUST_MS = 500;

function readId(header: HeaderOf, name: string): string | null {
  const value = header(name);
  try {
    return value === undefined ? null : readShape(OutsideId, decodeURIComponent(value), name);
  } catch (error) {
    throw error instanceof URIError ? new Refusal("invalid_request", `${name}: must be percent-encoded.`) : error;
  }
}

/** Says who is calling, and whether a campaign is theirs. */
export class Gate {
  readonly #operatorHash: string;
  readonly #findToken;
  readonly #findIntegration;
  readonly #findSession;
  readonly #findCampaign;

  constructor(
    db: Queries,
    operatorToken: string,
    readonly cookie: SessionCookie,
  ) {
    this.#operatorHash = hashSecret(operatorToken);
    // A player with no character may be choosing one at this moment, through any process.
    this.#findToken = brieflyCached(
      TRUST_MS,
      (hashes) => liveTokens(db, hashes),
      ({ role, character }) => role !== "player" || character !== null,
    );
    this.#findIntegration = brieflyCached(TRUST_MS, (hashes) => liveIntegrations(db, hashes));
    this.#findSession = brieflyCached(TRUST_MS, (hashes) => liveSessions(db, hashes));
    this.#findCampaign = brieflyCached(TRUST_MS, (ids) => latestEvents(db, ids));
  }

  async identify(header: HeaderOf, campaignId?: string): Promise<Caller> {
    const caller = await this.#authenticate(header, campaignId);
    const seat = isGm(caller) ? readId(header, SEE_AS_HEADER) : null;
    return seat === null ? caller : { ...caller, role: "spectator", seat: seat === "*" ? null : seat };
  }

  async #authenticate(header: HeaderOf, campaignId: string | undefined): Promise<Caller> {
    const secret = header("authorization")?.match(/^Bearer +(\S+)$/i)?.[1];
    if (secret?.startsWith(INTEGRATION_PREFIX)) {
      const integration = await this.#findIntegration(hashSecret(secret));
      if (integration) return this.forIntegration(integration, campaignId, readId(header, "Turnkeeper-User"));
    }
    // Only hashes are compared, so how long that takes says nothing of the token.
    const caller = await this.holder(secret ? hashSecret(secret) : await this.#tokenOfSession(header));
    if (!caller) throw new Refusal("unauthorized", "This token is unknown or was revoked. Ask the GM for another.");
    return caller;
  }

  async #tokenOfSession(header: HeaderOf): Promise<string> {
    const key = header(SESSION_HEADER);
    if (key === undefined)
      throw new Refusal("unauthorized", "Send a token, as the header `Authorization: Bearer TOKEN`.");
    const grant = (await this.#findSession(hashSecret(this.cookie.read(header) ?? "")))?.find((one) => one.key === key);
    if (!grant) throw new Refusal("unauthorized", "This browser has been signed out.");
    return grant.tokenHash;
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
    return this.holder(memberHash(campaignId, outsider, role));
  }

  async admit(caller: Caller, campaignId: string): Promise<void> {
    const exists = async () => isUuid(campaignId) && (await this.#findCampaign(campaignId)) !== undefined;
    if (!reaches(caller, campaignId) || (caller.reach === "all" && !(await exists()))) throw noSuchCampaign();
  }

  async holder(tokenHash: string): Promise<Caller | undefined> {
    if (tokenHash === this.#operatorHash) return { ...OPERATOR, tokenHash };
    const token = await this.#findToken(tokenHash);
    if (!token) return undefined;
    const { role, campaignId, seat, character } = token;
    return { role, campaignId, reach: [campaignId], seat, character, tokenHash };
  }
}
