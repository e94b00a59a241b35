import { streamSSE } from "hono/streaming";
import { COMMAND_KIND, COMMANDS, project, stampOf } from "../../../lib/campaign/projections.ts";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { isStory } from "../../../lib/campaign/rows.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { transactionView } from "../../../lib/client/views.ts";
import type { Services } from "../../../lib/server/services.ts";
import { getCampaign } from "../../../lib/store/campaigns.ts";
import { readLog } from "../../../lib/store/log.ts";
import { visibleRows } from "../../../lib/store/rows.ts";
import type { Router } from "../router.ts";
import type { EventStreams } from "../streams.ts";

export function readingRoutes(router: Router, { db }: Services, streams: EventStreams): void {
  router.on(endpoints.runCommand, async (call) => {
    const command = COMMANDS.find((name) => name === call.param("name"));
    if (!command) throw new Refusal("not_found", `There is no such command. They are: ${COMMANDS.join(", ")}.`);
    const { limit, cursor } = call.query();
    const kind = COMMAND_KIND[command];
    const before = cursor === undefined ? undefined : Number(cursor);
    const { stamp, rows, earlier } = await visibleRows(db, call.param("id"), kind, { limit, before });
    return {
      status: "PASS" as const,
      command: `/${command}`,
      ...stampOf(stamp),
      content: project(command, stamp, rows),
      cursor: isStory(kind) ? (earlier?.toString() ?? null) : undefined,
    };
  });

  router.on(endpoints.listTransactions, async (call) => {
    const { limit, after = -1 } = call.query();
    const page = await readLog(db.queries, call.param("id"), Number(after), limit);
    const { tip } = await getCampaign(db.queries, call.param("id"));
    const last = page.at(-1);
    return { transactions: page.map(transactionView), next: last && last.seq < tip.seq ? `${last.seq}` : null };
  });

  router.on(endpoints.streamEvents, async (call) => {
    const campaignId = call.param("id");
    const { eventSeq } = await getCampaign(db.queries, campaignId);
    const resume = call.c.req.header("last-event-id") || call.query().after;
    if (resume !== undefined && !(/^\d+$/.test(resume) && Number(resume) <= eventSeq)) {
      throw new Refusal(
        "invalid_request",
        `Last-Event-ID must be one of this campaign's event ids, from 0 to ${eventSeq}.`,
      );
    }
    call.c.header("x-accel-buffering", "no");
    return streamSSE(call.c, async (stream) => {
      // An id with no data tells a new client where it starts, so even a drop before its first event leaves no gap.
      await stream.write(resume === undefined ? `id: ${eventSeq}\n\n` : ":\n\n");
      await streams.follow(campaignId, call.caller, Number(resume ?? eventSeq), stream);
    });
  });
}
