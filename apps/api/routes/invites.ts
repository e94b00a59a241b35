import { Refusal } from "../../../lib/campaign/refusal.ts";
import { timestamp } from "../../../lib/campaign/transaction.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Services } from "../../../lib/server/services.ts";
import { recordAudit } from "../../../lib/store/audit.ts";
import type { Queries } from "../../../lib/store/database.ts";
import { addInvite, type Invite, openInvites, revokeInvite, spendInvite } from "../../../lib/store/invites.ts";
import { checkAccessQuota } from "../../../lib/store/quotas.ts";
import { requireSeat } from "../../../lib/store/seats.ts";
import { bodyOf } from "../call.ts";
import { isUuid } from "../gate.ts";
import type { Router } from "../router.ts";
import { issueToken } from "./tokens.ts";

const WEEK = 604_800;

const inviteView = ({ id, role, seat, linksChannel, usesLeft, expiresAt }: Invite) => ({
  invite_id: id,
  role,
  seat,
  links_channel: linksChannel,
  uses_left: usesLeft,
  expires_at: timestamp(expiresAt),
});

const issuedView = (invite: Invite & { code: string }, origin: string) => ({
  ...inviteView(invite),
  code: invite.code,
  url: `${origin}/#invite=${invite.code}`,
});

export const acceptInvite = (db: Queries, code: string, name: string | undefined) =>
  db.transaction(async (tx) => {
    const { id, campaignId, role, seat } = await spendInvite(tx, code, false);
    const issued = await issueToken(tx, campaignId, { role, seat, name });
    await recordAudit(tx, { role, tokenId: issued.token_id }, "invite_accepted", { campaignId }, { invite_id: id });
    return { ...issued, campaign: campaignId };
  });

export function inviteRoutes(router: Router, { db: { queries }, settings }: Services): void {
  router.on(endpoints.createInvite, async (call) => {
    const { campaignId } = call;
    const { role, seat = null, uses = 1, seconds = WEEK, links_channel: linksChannel = false } = await call.body();
    if (seat && (role !== "player" || linksChannel))
      throw new Refusal("invalid_request", "seat: only a player's invite has one.");
    if (linksChannel && uses > 1) throw new Refusal("invalid_request", "uses: a code links a channel once.");
    if (seat) await requireSeat(queries, campaignId, seat);
    // Or only the guest would hear of it.
    if (!linksChannel) await checkAccessQuota(queries, campaignId, 1);
    const invite = await addInvite(queries, { campaignId, role, seat, linksChannel, usesLeft: uses }, seconds);
    await call.audit("invite_made", { invite_id: invite.id, role, uses });
    return issuedView(invite, call.origin);
  });

  router.on(endpoints.listInvites, async ({ campaignId }) => ({
    invites: (await openInvites(queries, campaignId)).map(inviteView),
  }));

  router.on(endpoints.revokeInvite, async (call) => {
    const id = call.param("invite_id");
    const revoked = isUuid(id) && (await revokeInvite(queries, call.campaignId, id));
    if (!revoked) throw new Refusal("not_found", "This campaign has no open invite with that invite_id.");
    await call.audit("invite_revoked", { invite_id: id });
    return inviteView(revoked);
  });

  router.open(endpoints.acceptInvite, async (c) => {
    const { code, name } = await bodyOf(c, endpoints.acceptInvite.body, settings);
    return router.limiter.signingIn(c.env.incoming, () => acceptInvite(queries, code, name));
  });
}
