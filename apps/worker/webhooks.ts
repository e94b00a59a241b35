/** Carries events to webhooks, and logs each attempt. */

import { setTimeout as sleep } from "node:timers/promises";
import type { CampaignEvent } from "../../lib/campaign/record.ts";
import { REFUSED } from "../../lib/discord/parts.ts";
import { refusesMessage } from "../../lib/discord/rest.ts";
import { guardedFetch } from "../../lib/flow/outbound.ts";
import type { Services } from "../../lib/server/services.ts";
import type { Vault } from "../../lib/server/vault.ts";
import { type Delivery, logDelivery, settleRedelivery, wantedRedeliveries } from "../../lib/store/deliveries.ts";
import { readEvents } from "../../lib/store/events.ts";
import { knownToTable } from "../../lib/store/known.ts";
import { listWebhooks, type Webhook } from "../../lib/store/webhooks.ts";
import { type Carrier, Undelivered } from "./courier.ts";
import { discordBody, FORMATS, type Target } from "./webhook-formats.ts";
import { post } from "./webhook-post.ts";

/** After this many, new events get their turn. */
const REDELIVERIES_A_VISIT = 20;
const MOST_WAITS = 5;
const LONGEST_REST_MS = 60_000;

function unlock(vault: Vault, hook: Webhook): Target {
  const old = hook.oldSecretSigns && hook.lockedOldSecret ? [hook.lockedOldSecret] : [];
  const secrets = [hook.lockedSecret, ...old].map((locked) => vault.open(locked));
  return { id: hook.id, campaignId: hook.campaignId, url: vault.open(hook.lockedUrl), secrets };
}

export function webhookCarrier({ db: { queries }, vault, settings }: Services): Carrier {
  const fetch = guardedFetch(settings.allowedHosts);

  return async ({ id, campaignId }, signal) => {
    async function send(event: CampaignEvent, reason: Delivery["reason"]): Promise<Undelivered | undefined> {
      // Read afresh each time, so that a rotation does not wait for the end of a backlog.
      const [hook] = await listWebhooks(queries, campaignId, id);
      if (!hook) return undefined;
      const requests = await FORMATS[hook.format](event, unlock(vault, hook), () => knownToTable(queries, campaignId));
      for (let part = 0, waits = 0, request = requests[0]; request; request = requests[part]) {
        const began = performance.now();
        const { status, failure, restMs } = await post(fetch, request, signal);
        await logDelivery(queries, {
          webhookId: id,
          eventSeq: event.seq,
          eventType: event.type,
          reason,
          status,
          error: failure?.message ?? null,
          durationMs: Math.round(performance.now() - began),
        });
        if (hook.format === "discord" && (status === 401 || status === 404))
          return new Undelivered("Discord no longer has this webhook. Remove it, and add another.", "never");
        if (hook.format === "discord" && refusesMessage(status) && request.body !== discordBody(REFUSED)) {
          requests[part] = { ...request, body: discordBody(REFUSED) };
          continue;
        }
        // Discord cannot tell a repeat, so a limit or a fault that is met halfway through is waited out here.
        const halfway = failure && part > 0 && waits++ < MOST_WAITS;
        if (failure && !halfway) return failure;
        if (!failure) part++;
        const rest = Math.min(
          Math.max(restMs, failure ? Number(failure.retryInMs) || waits * 1000 : 0),
          LONGEST_REST_MS,
        );
        if (rest > 0) await sleep(rest, undefined, { signal });
      }
      return undefined;
    }

    return {
      async deliver(event) {
        const failure = await send(event, "event");
        if (failure) throw failure;
      },
      // A redelivery gets one attempt, or an old event that the endpoint refuses would hold up all the new ones.
      async tend() {
        const wanted = await wantedRedeliveries(queries, id, REDELIVERIES_A_VISIT);
        for (const seq of wanted) {
          const [event] = await readEvents(queries, campaignId, seq - 1, 1);
          const failure = event && (await send(event, "redelivery"));
          await settleRedelivery(queries, id, seq);
          // A 410 or a Retry-After speaks for the whole endpoint.
          if (failure?.retryInMs) throw failure;
          if (failure) return 0;
        }
        return wanted.length === REDELIVERIES_A_VISIT ? 0 : undefined;
      },
    };
  };
}
