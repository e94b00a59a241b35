/** What a webhook is sent for an event. */
import { DefaultUserAgent } from "@discordjs/rest";
import { Webhook as Signer } from "standardwebhooks";
import { canonical } from "../../lib/campaign/json.ts";
import type { CampaignEvent } from "../../lib/campaign/record.ts";
import { eventView } from "../../lib/client/views.ts";
import { messageId, type WebhookFormat } from "../../lib/client/webhook-endpoints.ts";
import type { Message } from "../../lib/discord/parts.ts";
import { eventMessages } from "../../lib/discord/story.ts";
import type { Known } from "../../lib/telling/changes.ts";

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
type Format = (event: CampaignEvent, target: Target, known: () => Promise<Known>) => Promise<Post[]>;

const standard: Format = async (event, { id, campaignId, url, secrets }) => {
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

/** Only an app's own webhook can have buttons. */
export const discordBody = ({ components, ...message }: Message): string => JSON.stringify(message);

const discord: Format = async (event, target, known) => {
  const url = new URL(target.url);
  // Otherwise Discord answers 204 even for a message that it did not save.
  url.searchParams.set("wait", "true");
  const headers = { "user-agent": `${DefaultUserAgent} Turnkeeper` };
  return eventMessages(event, await known()).map((message) => ({ url: url.href, headers, body: discordBody(message) }));
};

export const FORMATS: Record<WebhookFormat, Format> = { standard, discord };
