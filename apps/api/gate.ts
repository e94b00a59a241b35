import { Refusal } from "../../lib/campaign/refusal.ts";
import { readShape } from "../../lib/campaign/shapes.ts";
import { OutsideId } from "../../lib/client/guest-endpoints.ts";
import { SEE_AS_HEADER, SESSION_HEADER } from "../../lib/client/web-endpoints.ts";
import { brieflyCached } from "../../lib/flow/cache.ts";
import { TRUST_MS } from "../../lib/server/settings.ts";
import { noSuchCampaign, type Standing, standingsOf } from "../../lib/store/campaigns.ts";
import type { Queries } from "../../lib/store/database.ts";
import { getGroup, noSuchGroup } from "../../lib/store/groups.ts";
import { type Integration, liveIntegrations } from "../../lib/store/integrations.ts";
import { memberHash, type Outsider } from "../../lib/store/members.ts";
import { liveSessions } from "../../lib/store/sessions.ts";
import { hashSecret } from "../../lib/store/tokens.ts";
import { type Caller, groupOf, holdersOf, isGm, OPERATOR, reaches } from "./caller.ts";
import type { HeaderOf, SessionCookie } from "./cookie.ts";

export const INTEGRATION_PREFIX = "tki_";

export const isUuid = (id: string): boolean => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(id);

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
    private readonly db: Queries,
    operatorToken: string,
    readonly cookie: SessionCookie,
  ) {
    this.#operatorHash = hashSecret(operatorToken);
    // A player with no character may be choosing one at this moment, through any process.
    this.#findToken = brieflyCached(
      TRUST_MS,
      (hashes) => holdersOf(db, hashes),
      ({ role, character }) => role !== "player" || character !== null,
    );
    this.#findIntegration = brieflyCached(TRUST_MS, (hashes) => liveIntegrations(db, hashes));
    this.#findSession = brieflyCached(TRUST_MS, (hashes) => liveSessions(db, hashes));
    this.#findCampaign = brieflyCached(TRUST_MS, (ids) => standingsOf(db, ids));
  }

  async identify(header: HeaderOf, campaignId?: string): Promise<Caller> {
    const caller = await this.#authenticate(header, campaignId);
    const seat = isGm(caller) ? readId(header, SEE_AS_HEADER) : null;
    return seat === null
      ? caller
      : { ...caller, role: "spectator", seat: seat === "*" ? null : seat, disguises: caller.role };
  }

  async #authenticate(header: HeaderOf, campaignId: string | undefined): Promise<Caller> {
    const secret = header("authorization")?.match(/^Bearer +(\S+)$/i)?.[1];
    if (secret?.startsWith(INTEGRATION_PREFIX)) {
      const integration = await this.#findIntegration(hashSecret(secret));
      if (integration) return this.forIntegration(integration, campaignId, readId(header, "Turnkeeper-User"));
    }
    // Only hashes are compared, so how long that takes says nothing of the token.
    const caller = await this.holder(secret ? hashSecret(secret) : await this.#tokenOfSession(header));
    if (!caller)
      throw new Refusal("unauthorized", "This token is unknown or was revoked. Ask whoever gave it for another.");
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
    { id, hash, campaigns }: Integration,
    campaignId: string | undefined,
    user: string | null,
  ): Promise<Caller> {
    if (campaignId === undefined) return { ...OPERATOR, role: "spectator", reach: campaigns, tokenHash: hash };
    if (!campaigns.includes(campaignId)) throw noSuchCampaign();
    return this.forOutsider(campaignId, { via: id, user });
  }

  /** As a player if they have joined, and otherwise as a spectator. */
  async forOutsider(campaignId: string, outsider: Outsider): Promise<Caller> {
    const player = outsider.user === null ? undefined : await this.asMember(campaignId, outsider, "player");
    const tokenHash = memberHash(campaignId, { ...outsider, user: null }, "spectator");
    return player ?? { ...OPERATOR, role: "spectator", campaignId, reach: [campaignId], tokenHash, outsider };
  }

  asMember(campaignId: string, outsider: Outsider, role: "gm" | "player"): Promise<Caller | undefined> {
    return this.holder(memberHash(campaignId, outsider, role));
  }

  /** Undefined alike for a campaign that is not there and for one that is somebody else's. */
  async find(caller: Caller, campaignId: string): Promise<Standing | undefined> {
    const standing = isUuid(campaignId) ? await this.#findCampaign(campaignId) : undefined;
    return standing && reaches(caller, standing) ? standing : undefined;
  }

  async admit(caller: Caller, campaignId: string): Promise<Standing> {
    const standing = await this.find(caller, campaignId);
    if (!standing) throw noSuchCampaign();
    return standing;
  }

  async admitToGroup(caller: Caller, groupId: string): Promise<void> {
    if (groupId === groupOf(caller)) return;
    if (caller.reach !== "all" || !isUuid(groupId)) throw noSuchGroup();
    await getGroup(this.db, groupId);
  }

  /** The group that a new campaign of this caller's goes into. */
  async groupFor(caller: Caller, asked: string | undefined): Promise<string | null> {
    if (asked) await this.admitToGroup(caller, asked);
    return asked ?? groupOf(caller);
  }

  async holder(tokenHash: string): Promise<Caller | undefined> {
    return tokenHash === this.#operatorHash ? { ...OPERATOR, tokenHash } : this.#findToken(tokenHash);
  }
}
