import type { Context } from "hono";
import { Webhook, WebhookVerificationError } from "standardwebhooks";
import type * as z from "zod";
import { canonical, type Writable } from "../../../lib/campaign/json.ts";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { readShape } from "../../../lib/campaign/shapes.ts";
import { timestamp } from "../../../lib/campaign/transaction.ts";
import { endpoints, pathTo } from "../../../lib/client/endpoints.ts";
import { IncomingWebhook } from "../../../lib/client/guest-endpoints.ts";
import type { Services } from "../../../lib/server/services.ts";
import { recordAudit } from "../../../lib/store/audit.ts";
import {
  addIntegration,
  findIntegration,
  type Integration,
  listIntegrations,
  revokeIntegration,
} from "../../../lib/store/integrations.ts";
import { hashSecret, newSecret, newSigningSecret } from "../../../lib/store/tokens.ts";
import { jsonLimit, parseBody, readBytes } from "../body.ts";
import { incomingOf, originOf } from "../call.ts";
import type { Caller } from "../caller.ts";
import { type Gate, INTEGRATION_PREFIX, isUuid } from "../gate.ts";
import type { Router } from "../router.ts";
import type { Env } from "../trace.ts";

const integrationView = ({ id, name, campaigns, createdAt }: Integration) => ({
  integration_id: id,
  name,
  campaigns,
  created_at: timestamp(createdAt),
});

const badSignature = (why: string) =>
  new Refusal(
    "unauthorized",
    `${why}. Sign the exact body by Standard Webhooks, with a timestamp within five minutes of now.`,
  );

/** The request that a signed message stands for. A replay inside the window is the same turn, since its id names it. */
function requestFor(message: z.infer<typeof IncomingWebhook>, turn_id: string): { path: string; body?: Writable } {
  const { campaign: id, user, ...asked } = message;
  const { type, ...body } = asked;
  switch (asked.type) {
    case "join":
      return { path: pathTo(endpoints.join, { id }), body };
    case "turn":
      return { path: pathTo(endpoints.playTurn, { id }), body: { turn_id, ...body } };
    case "roll":
      return { path: pathTo(endpoints.roll, { id }), body: { turn_id, ...body } };
    case "ask":
      return { path: pathTo(endpoints.ask, { id }), body };
    case "command":
      return {
        path: `${pathTo(endpoints.runCommand, { id, name: asked.name })}?${new URLSearchParams(asked.record ? { record: asked.record } : {})}`,
      };
  }
}

export function integrationRoutes(
  router: Router,
  { db: { queries }, vault, limits, settings }: Services,
  gate: Gate,
): void {
  const find = (id = "") => (isUuid(id) ? findIntegration(queries, id) : undefined);

  async function audit(caller: Caller, action: "bot_added" | "bot_revoked", { id, campaigns }: Integration) {
    for (const campaignId of campaigns)
      await recordAudit(queries, caller, action, { campaignId }, { integration_id: id });
  }

  async function readSigned(c: Context<Env>) {
    const integration = await find(c.req.param("integration_id"));
    if (!integration) throw badSignature("No matching signature found");
    const bytes = await readBytes(incomingOf(c), jsonLimit(limits));
    try {
      new Webhook(vault.open(integration.secret)).verify(bytes, c.req.header(), { jsonParse: false });
    } catch (error) {
      throw error instanceof WebhookVerificationError ? badSignature(error.message) : error;
    }
    return { integration, bytes };
  }

  router.on(endpoints.createIntegration, async (call) => {
    const { name, campaigns } = await call.body();
    for (const id of campaigns) await gate.admit(call.caller, id);
    const [token, signing_secret] = [newSecret(INTEGRATION_PREFIX), newSigningSecret()];
    const wanted = {
      name,
      campaigns: [...new Set(campaigns)],
      hash: hashSecret(token),
      secret: vault.lock(signing_secret),
    };
    const added = await addIntegration(queries, wanted);
    await audit(call.caller, "bot_added", added);
    return { ...integrationView(added), token, signing_secret };
  });

  router.on(endpoints.listIntegrations, async () => ({
    integrations: (await listIntegrations(queries)).map(integrationView),
  }));

  router.on(endpoints.revokeIntegration, async (call) => {
    const integration = await find(call.param("integration_id"));
    if (!integration) throw new Refusal("not_found", "There is no such integration. GET /v1/integrations lists them.");
    await revokeIntegration(queries, integration.id);
    await audit(call.caller, "bot_revoked", integration);
    return integrationView(integration);
  });

  router.open(endpoints.incomingWebhook, async (c) => {
    const { integration, bytes } = await router.limiter.signingIn(c.env.incoming, () => readSigned(c));
    const message = readShape(IncomingWebhook, parseBody(bytes, limits));
    const caller = await gate.forIntegration(integration, message.campaign, message.user);
    const { path, body } = requestFor(message, `${integration.id.slice(0, 8)}:${c.req.header("webhook-id")}`);
    const init = body === undefined ? {} : { method: "POST", body: canonical(body) };
    return router.dispatch(
      caller,
      new Request(originOf(c, settings) + path, { ...init, headers: { prefer: c.req.header("prefer") ?? "" } }),
    );
  });
}
