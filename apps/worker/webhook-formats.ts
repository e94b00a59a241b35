/** What a webhook is sent for an event. Nothing here does any I/O. */
import { Webhook as Signer } from "standardwebhooks";
import { canonical } from "../../lib/campaign/json.ts";
import type { CampaignEvent } from "../../lib/campaign/record.ts";
import { eventView } from "../../lib/client/views.ts";
import { messageId, type WebhookFormat } from "../../lib/client/webhook-endpoints.ts";

/** A webhook, unlocked. */
export interface Target {
  id: string;
  campaignId: string;
  url: string;
  /** Each of them signs. */
  secrets: string[];
}

/** One request, whose body is JSON. */
export interface Post {
  url: string;
  headers: Record<string, string>;
  body: string;
}

/** The requests are made in order. If one fails, all are made again. */
type Format = (event: CampaignEvent, target: Target) => Post[];

const standard: Format = (event, { id, campaignId, url, secrets }) => {
  const body = canonical({
    type: event.type,
    timestamp: event.at,
    data: { ...eventView(event), campaign: campaignId, event_seq: event.seq },
  });
  const [message, now] = [messageId(id, event.seq), new Date()];
  const headers = {
    "webhook-id": message,
    "webhook-timestamp": `${Math.floor(now.getTime() / 1000)}`,
    "webhook-signature": secrets.map((secret) => new Signer(secret).sign(message, now, body)).join(" "),
  };
  return [{ url, headers, body }];
};

export const FORMATS: Record<WebhookFormat, Format> = { standard, discord: standard };
