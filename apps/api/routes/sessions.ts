import type { Context } from "hono";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Grant, SignIn } from "../../../lib/client/web-endpoints.ts";
import type { Services } from "../../../lib/server/services.ts";
import { recordAudit } from "../../../lib/store/audit.ts";
import { getCampaign } from "../../../lib/store/campaigns.ts";
import { getGroup } from "../../../lib/store/groups.ts";
import {
  addSignInLink,
  liveSessions,
  SESSION_SECONDS,
  signIn,
  signOut,
  spendSignInLink,
} from "../../../lib/store/sessions.ts";
import { hashSecret } from "../../../lib/store/tokens.ts";
import { bodyOf, originOf } from "../call.ts";
import { type Caller, meOf } from "../caller.ts";
import type { Gate } from "../gate.ts";
import { json } from "../responses.ts";
import type { Router } from "../router.ts";
import type { Env } from "../trace.ts";
import { acceptInvite } from "./invites.ts";

export function sessionRoutes(router: Router, { db: { queries }, settings }: Services, gate: Gate): void {
  const cookieOf = (c: Context<Env>) => gate.cookie.read((name) => c.req.header(name));
  // A proxy that ends TLS hides that from us, but the browser's own Origin does not.
  const isSecure = (c: Context<Env>) => (c.req.header("origin") ?? originOf(c, settings)).startsWith("https:");

  async function grantOf(key: string, caller: Caller): Promise<Grant> {
    const me = meOf(caller);
    const title = me.campaign && (await getCampaign(queries, me.campaign)).title;
    return { ...me, key, title: me.group ? (await getGroup(queries, me.group)).name : title };
  }

  async function tokenHashFor(asked: SignIn): Promise<string> {
    if ("invite" in asked) return hashSecret((await acceptInvite(queries, asked.invite, asked.name)).token);
    if ("token" in asked) return hashSecret(asked.token.trim());
    const hash = await spendSignInLink(queries, asked.link);
    if (hash) return hash;
    throw new Refusal(
      "invite_invalid",
      "That link has been used, or is over an hour old. Get another with `turnkeeper web`, or with /web in Discord.",
    );
  }

  router.open(endpoints.getSession, async (c) => {
    const hash = hashSecret(cookieOf(c) ?? "");
    const held = (await liveSessions(queries, [hash])).get(hash) ?? [];
    const grants = await Promise.all(
      held.map(async ({ key, tokenHash }) => {
        const caller = await gate.holder(tokenHash);
        return caller ? grantOf(key, caller) : [];
      }),
    );
    return { grants: grants.flat() };
  });

  router.open(endpoints.signIn, async (c) => {
    const old = cookieOf(c);
    const asked = await bodyOf(c, endpoints.signIn.body, settings);
    const caller = await router.limiter.signingIn(c.env.incoming, async () => {
      const holder = await gate.holder(await tokenHashFor(asked));
      if (!holder) throw new Refusal("unauthorized", "This token is unknown or was revoked.");
      return holder;
    });
    await router.limiter.countRequest(caller);
    const { cookie, key } = await signIn(queries, old, caller.tokenHash);
    return json(await grantOf(key, caller), 201, gate.cookie.write(cookie, SESSION_SECONDS, isSecure(c)));
  });

  router.open(endpoints.signOut, async (c) => {
    await signOut(queries, cookieOf(c) ?? "");
    return json({ grants: [] }, 200, gate.cookie.write("", 0, isSecure(c)));
  });

  router.on(endpoints.createSignInLink, async ({ caller, origin }) => {
    const scene = { campaignId: caller.campaignId ?? undefined, groupId: meOf(caller).group ?? undefined };
    await recordAudit(queries, caller, "sign_in_link_made", scene);
    return { url: `${origin}/#link=${await addSignInLink(queries, caller.tokenHash)}` };
  });
}
