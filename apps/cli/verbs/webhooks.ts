import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Webhook, WebhookFormat } from "../../../lib/client/webhook-endpoints.ts";
import { counted, table } from "../../../lib/telling/text.ts";
import { type CampaignOptions, connectToCampaign } from "../connect.ts";
import type { Verb } from "../flags/shared.ts";
import type { Report } from "../output.ts";

type WebhookVerb<Flags = unknown> = Verb<CampaignOptions & Flags>;

const said = (hook: Webhook, ...lines: string[]): Report => ({ json: { status: "PASS", ...hook }, lines: () => lines });

const shownOnce = (secret: string) => ["Its secret is shown only this once:", "", `  ${secret}`];

const stateOf = ({ enabled, retry_at }: Webhook) =>
  enabled ? (retry_at ? `retry at ${retry_at}` : "enabled") : "disabled";

export const add: WebhookVerb<{ format?: WebhookFormat }> = async (options, _output, [url = ""]) => {
  const client = await connectToCampaign(options);
  const hook = await client.call(endpoints.createWebhook, {
    id: options.campaign,
    body: { url, format: options.format },
  });
  // Discord checks no signature.
  const secret = hook.format === "standard" ? shownOnce(hook.secret) : [];
  return said(hook, `Added ${hook.format} webhook ${hook.webhook_id} for ${hook.origin}.`, ...secret);
};

export const list: WebhookVerb = async (options) => {
  const client = await connectToCampaign(options);
  const { webhooks } = await client.call(endpoints.listWebhooks, { id: options.campaign });
  const rows = webhooks.map((hook) => [
    hook.webhook_id,
    hook.origin,
    hook.format,
    stateOf(hook),
    hook.cursor,
    hook.behind,
    hook.last_error,
  ]);
  return {
    json: { status: "PASS", webhooks },
    lines: () =>
      rows.length
        ? table([["ID", "ORIGIN", "FORMAT", "STATE", "CURSOR", "BEHIND", "LAST ERROR"], ...rows])
        : ["No webhooks yet: add one with `turnkeeper webhook add`."],
  };
};

export const remove: WebhookVerb = async (options, _output, [webhook_id = ""]) => {
  const client = await connectToCampaign(options);
  const hook = await client.call(endpoints.removeWebhook, { id: options.campaign, webhook_id });
  return said(hook, `Removed the webhook for ${hook.origin}.`);
};

export const rotate: WebhookVerb<{ dropOld?: boolean }> = async (options, _output, [webhook_id = ""]) => {
  const client = await connectToCampaign(options);
  const body = { drop_old: options.dropOld };
  const hook = await client.call(endpoints.rotateWebhookSecret, { id: options.campaign, webhook_id, body });
  const old = hook.old_secret_until ? `also signs until ${hook.old_secret_until}` : "no longer signs";
  return said(hook, `Rotated the webhook for ${hook.origin}. The old secret ${old}.`, ...shownOnce(hook.secret));
};

const switchTo =
  (enabled: boolean): WebhookVerb<{ after?: number }> =>
  async (options, _output, [webhook_id = ""]) => {
    const client = await connectToCampaign(options);
    const body = { enabled, after: options.after };
    const hook = await client.call(endpoints.changeWebhook, { id: options.campaign, webhook_id, body });
    return said(
      hook,
      `The webhook for ${hook.origin} is ${stateOf(hook)}, with ${counted(hook.behind, "event")} waiting.`,
    );
  };

export const enable = switchTo(true);
export const disable = switchTo(false);

export const deliveries: WebhookVerb = async (options, _output, [webhook_id = ""]) => {
  const client = await connectToCampaign(options);
  const answer = await client.call(endpoints.listDeliveries, { id: options.campaign, webhook_id });
  const rows = answer.deliveries.map((made) => [
    made.ended_at,
    made.event_seq,
    made.redelivery ? `${made.type} (again)` : made.type,
    made.status,
    made.duration_ms,
    made.error,
  ]);
  return {
    json: { status: "PASS", ...answer },
    lines: () =>
      rows.length
        ? table([["WHEN", "EVENT", "TYPE", "STATUS", "MS", "ERROR"], ...rows])
        : ["Nothing has been sent yet."],
  };
};

export const redeliver: WebhookVerb<{ event: number }> = async (options, _output, [webhook_id = ""]) => {
  const client = await connectToCampaign(options);
  const body = { event_seq: options.event };
  const asked = await client.call(endpoints.redeliver, { id: options.campaign, webhook_id, body });
  return {
    json: { status: "PASS", ...asked },
    lines: () => [`Event ${asked.event_seq} will be sent again. \`turnkeeper webhook deliveries\` shows how it went.`],
  };
};
