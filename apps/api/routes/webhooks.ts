import { Refusal } from "../../../lib/campaign/refusal.ts";
import { timestamp } from "../../../lib/campaign/transaction.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type * as shapes from "../../../lib/client/webhook-endpoints.ts";
import { formatOf, messageId } from "../../../lib/client/webhook-endpoints.ts";
import type { Services } from "../../../lib/server/services.ts";
import { askRedelivery, type Delivery, listDeliveries } from "../../../lib/store/deliveries.ts";
import { requireKept } from "../../../lib/store/events.ts";
import { removeOutlet, steerOutlet, stirOutlet } from "../../../lib/store/outlets.ts";
import { newSigningSecret } from "../../../lib/store/tokens.ts";
import { addWebhook, listWebhooks, rotateSecret, type Webhook } from "../../../lib/store/webhooks.ts";
import { readOutboundUrl } from "../body.ts";
import { isUuid } from "../gate.ts";
import type { Router } from "../router.ts";

const MAX_WEBHOOKS = 10;

const webhookView = (hook: Webhook): shapes.Webhook => ({
  webhook_id: hook.id,
  origin: hook.origin,
  format: hook.format,
  enabled: hook.disabledAt === null,
  cursor: hook.cursor,
  behind: hook.latestEvent - hook.cursor,
  failures: hook.failures,
  last_error: hook.lastError,
  retry_at: hook.retryAt && !hook.disabledAt ? timestamp(hook.retryAt) : null,
  old_secret_until: hook.oldSecretUntil && hook.oldSecretSigns ? timestamp(hook.oldSecretUntil) : null,
  created_at: timestamp(hook.createdAt),
});

const deliveryView = (made: Delivery): shapes.Delivery => ({
  attempt: made.attempt,
  message_id: messageId(made.webhookId, made.eventSeq),
  event_seq: made.eventSeq,
  type: made.eventType,
  redelivery: made.reason === "redelivery",
  status: made.status,
  error: made.error,
  duration_ms: made.durationMs,
  ended_at: timestamp(made.endedAt),
});

function requireEvent({ latestEvent }: Webhook, seq: number): void {
  if (seq > latestEvent)
    throw new Refusal("invalid_request", `There is no event ${seq} yet. Give ${latestEvent} at most.`);
}

export function webhookRoutes(router: Router, { db: { queries }, vault, settings }: Services): void {
  /** Every route finds its webhook here, so none can reach another campaign's. */
  async function find(campaignId: string, id: string): Promise<Webhook> {
    const [hook] = isUuid(id) ? await listWebhooks(queries, campaignId, id) : [];
    if (!hook) throw new Refusal("not_found", "This campaign has no webhook with that webhook_id.");
    return hook;
  }

  router.on(endpoints.createWebhook, async (call) => {
    const { url: given, format } = await call.body();
    const url = readOutboundUrl(given, settings.allowedHosts);
    const secret = newSigningSecret();
    const locked = { lockedUrl: vault.lock(url.href), lockedSecret: vault.lock(secret) };
    const wanted = { format: format ?? formatOf(url), origin: url.origin, ...locked };
    const id = await addWebhook(queries, call.campaignId, wanted, MAX_WEBHOOKS);
    if (!id) throw new Refusal("invalid_request", `A campaign can have ${MAX_WEBHOOKS} webhooks. Remove one first.`);
    await call.audit("webhook_added", { webhook_id: id });
    return { ...webhookView(await find(call.campaignId, id)), secret };
  });

  router.on(endpoints.listWebhooks, async ({ campaignId }) => ({
    webhooks: (await listWebhooks(queries, campaignId)).map(webhookView),
  }));

  router.on(endpoints.changeWebhook, async (call) => {
    const hook = await find(call.campaignId, call.param("webhook_id"));
    const { enabled, after } = await call.body();
    if (enabled === undefined && after === undefined)
      throw new Refusal("invalid_request", "Nothing would change. Give enabled, after, or both.");
    if (after !== undefined) requireEvent(hook, after);
    // One that was disabled may have missed events that are gone, and the GM must choose to pass over them.
    if (enabled || after !== undefined)
      await requireKept(queries, call.campaignId, after ?? hook.cursor, hook.latestEvent);
    await steerOutlet(queries, hook.id, { enabled, cursor: after });
    await call.audit("webhook_changed", { webhook_id: hook.id });
    return webhookView(await find(call.campaignId, hook.id));
  });

  router.on(endpoints.removeWebhook, async (call) => {
    const hook = await find(call.campaignId, call.param("webhook_id"));
    await removeOutlet(queries, hook.id);
    await call.audit("webhook_removed", { webhook_id: hook.id });
    return webhookView(hook);
  });

  router.on(endpoints.rotateWebhookSecret, async (call) => {
    const { id } = await find(call.campaignId, call.param("webhook_id"));
    const secret = newSigningSecret();
    await rotateSecret(queries, id, vault.lock(secret), !(await call.body()).drop_old);
    await call.audit("webhook_changed", { webhook_id: id });
    return { ...webhookView(await find(call.campaignId, id)), secret };
  });

  router.on(endpoints.listDeliveries, async (call) => {
    const { id } = await find(call.campaignId, call.param("webhook_id"));
    return { deliveries: (await listDeliveries(queries, id)).map(deliveryView) };
  });

  router.on(endpoints.redeliver, async (call) => {
    const { event_seq } = await call.body();
    const hook = await find(call.campaignId, call.param("webhook_id"));
    requireEvent(hook, event_seq);
    await requireKept(queries, call.campaignId, event_seq - 1, hook.latestEvent);
    if (hook.disabledAt) throw new Refusal("invalid_request", "This webhook is disabled. Enable it first.");
    await queries.transaction(async (tx) => {
      await stirOutlet(tx, hook.id, true);
      // An event that is still in line keeps its place, and only the wait is cut short.
      if (event_seq <= hook.cursor) await askRedelivery(tx, hook.id, event_seq);
    });
    return { message_id: messageId(hook.id, event_seq), event_seq };
  });
}
