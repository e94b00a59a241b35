/** Having a campaign's events posted to an address outside the server. */
import * as z from "zod";
import type { Endpoint } from "./endpoints.ts";
import { GM } from "./scope.ts";

const WEBHOOKS = "/v1/campaigns/{id}/webhooks";
const WEBHOOK = `${WEBHOOKS}/{webhook_id}` as const;

const Format = z.enum(["standard", "discord"]);
export type WebhookFormat = z.infer<typeof Format>;

const DISCORD = /^https:\/\/((ptb|canary)\.)?discord(app)?\.com\/api(\/v\d+)?\/webhooks\/\d+\/[\w-]+\/?$/;

export const formatOf = (url: URL): WebhookFormat => (DISCORD.test(url.origin + url.pathname) ? "discord" : "standard");

/** The `webhook-id` header, which is the same however often the event is sent. */
export const messageId = (webhookId: string, eventSeq: number): string => `msg_${webhookId}_${eventSeq}`;

export const Webhook = z.object({
  webhook_id: z.string(),
  origin: z.string().describe("The rest of the URL can be a credential, so it is never shown."),
  format: Format,
  enabled: z.boolean(),
  cursor: z.number().describe("The last event that it took, or was moved past."),
  behind: z.number().describe("How many events wait for it."),
  failures: z.number().describe("Since the last success."),
  last_error: z.string().nullable(),
  retry_at: z.string().nullable(),
  old_secret_until: z.string().nullable().describe("While the secret before the last rotation still signs."),
  created_at: z.string(),
});
export type Webhook = z.infer<typeof Webhook>;

const WebhookWithSecret = Webhook.extend({ secret: z.string().describe("It is shown only this once.") });

export const Delivery = z.object({
  attempt: z.number().describe("Counts all of this webhook's attempts, from 1."),
  message_id: z.string().describe("The webhook-id header."),
  event_seq: z.number(),
  type: z.string(),
  redelivery: z.boolean(),
  status: z.number().nullable().describe("The HTTP status, or null if no answer came."),
  error: z.string().nullable().describe("Null if it was delivered."),
  duration_ms: z.number(),
  ended_at: z.string(),
});
export type Delivery = z.infer<typeof Delivery>;

export const webhookEndpoints = {
  createWebhook: {
    method: "POST",
    path: WEBHOOKS,
    summary: "Have events posted to a URL, from now on",
    access: GM,
    body: z.strictObject({
      url: z.string().max(2000),
      format: Format.optional().describe("By default, discord for a Discord webhook's URL and standard for any other."),
    }),
    answer: WebhookWithSecret,
    status: 201,
  },
  listWebhooks: {
    method: "GET",
    path: WEBHOOKS,
    summary: "List webhooks, and how each is faring",
    access: GM,
    answer: z.object({ webhooks: z.array(Webhook) }),
  },
  changeWebhook: {
    method: "PATCH",
    path: WEBHOOK,
    summary: "Enable or disable a webhook, skip ahead or rewind",
    access: GM,
    body: z.strictObject({
      enabled: z.boolean().optional().describe("Enabling also forgets failures, and tries again now."),
      after: z.int().min(0).optional().describe("Go on from the event after this one. 0 sends them all."),
    }),
    answer: Webhook,
  },
  removeWebhook: {
    method: "DELETE",
    path: WEBHOOK,
    summary: "Remove a webhook and its log",
    access: GM,
    answer: Webhook,
  },
  rotateWebhookSecret: {
    method: "POST",
    path: `${WEBHOOK}/secret`,
    summary: "Make a new secret. The old one also signs for 24 hours",
    access: GM,
    body: z.strictObject({ drop_old: z.boolean().optional().describe("Stop signing with the old one at once.") }),
    answer: WebhookWithSecret,
  },
  listDeliveries: {
    method: "GET",
    path: `${WEBHOOK}/deliveries`,
    summary: "Read a webhook's last 200 attempts, newest first",
    access: GM,
    answer: z.object({ deliveries: z.array(Delivery) }),
  },
  redeliver: {
    method: "POST",
    path: `${WEBHOOK}/redeliveries`,
    summary: "Send an event again. The delivery log shows how it went",
    access: GM,
    body: z.strictObject({ event_seq: z.int().min(1) }),
    answer: z.object({ message_id: z.string(), event_seq: z.number() }),
  },
} as const satisfies Record<string, Endpoint>;
