import { streamSSE } from "hono/streaming";
import { answerCommand, COMMANDS, chooseRecords, PROJECTION_KINDS } from "../../../lib/campaign/commands.ts";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { isStory, type Row } from "../../../lib/campaign/rows.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { transactionView, withheldView } from "../../../lib/client/views.ts";
import type { Services } from "../../../lib/server/services.ts";
import { getCampaign } from "../../../lib/store/campaigns.ts";
import { inSnapshot } from "../../../lib/store/database.ts";
import { requireKept } from "../../../lib/store/events.ts";
import { readLog } from "../../../lib/store/log.ts";
import { findRows, rowsOfKinds, valuesOf, visibleRows } from "../../../lib/store/rows.ts";
import { seenOf } from "../../../lib/store/seen.ts";
import { viewerOf } from "../caller.ts";
import type { Router } from "../router.ts";
import type { EventStreams } from "../streams.ts";

export function readingRoutes(router: Router, { db }: Services, streams: EventStreams): void {
  router.on(endpoints.runCommand, async (call) => {
    const command = COMMANDS.find((name) => name === call.param("name"));
    if (!command) throw new Refusal("not_found", `There is no such command. They are: ${COMMANDS.join(", ")}.`);
    const { campaignId } = call;
    const { limit, cursor, record } = call.query();
    if (command === "sheet" || command === "inventory") {
      return inSnapshot(db.queries, async (tx) => {
        const { tip } = await getCampaign(tx, campaignId);
        const records = chooseRecords(
          await (record ? findRows(tx, campaignId, "record", [record]) : rowsOfKinds(tx, campaignId, ["record"])),
          record,
        );
        const values: Row[] = [];
        for (const { id } of records) values.push(...(await valuesOf(tx, campaignId, id)));
        const known = values.flatMap((row) =>
          row.kind === "value" && row.body.section === "knowledge" ? [row.body.name] : [],
        );
        return answerCommand(
          command,
          tip,
          [...records, ...values, ...(await findRows(tx, campaignId, "fact", known))],
          record,
        );
      });
    }
    const kinds = PROJECTION_KINDS[command];
    const before = cursor === undefined ? undefined : Number(cursor);
    const { stamp, rows, earlier } = await visibleRows(db, campaignId, kinds, { limit, before });
    return {
      ...answerCommand(command, stamp, rows),
      cursor: kinds.some(isStory) ? (earlier?.toString() ?? null) : undefined,
    };
  });

  router.on(endpoints.listTransactions, async (call) => {
    const { limit, after = -1, before } = call.query();
    const from = before === "end" ? Number.MAX_SAFE_INTEGER : Number(before ?? after);
    const page = await readLog(db.queries, call.campaignId, from, limit, before !== undefined);
    const { tip } = await getCampaign(db.queries, call.campaignId);
    const last = page.at(-1);
    const pairs = await seenOf(db.queries, call.campaignId, viewerOf(call.caller), page);
    const transactions = pairs.map(({ whole, seen }) => (seen ? transactionView(seen) : withheldView(whole)));
    const next = last && (before ? last.seq > 0 : last.seq < tip.seq) ? `${last.seq}` : null;
    return { transactions: before ? transactions.reverse() : transactions, next };
  });

  router.on(endpoints.streamEvents, async (call) => {
    const campaignId = call.campaignId;
    const { eventSeq } = await getCampaign(db.queries, campaignId);
    const resume = call.c.req.header("last-event-id") || call.query().after;
    if (resume !== undefined && !(/^\d+$/.test(resume) && Number(resume) <= eventSeq)) {
      throw new Refusal(
        "invalid_request",
        `Last-Event-ID must be one of this campaign's event ids, from 0 to ${eventSeq}.`,
      );
    }
    if (resume !== undefined) await requireKept(db.queries, campaignId, Number(resume), eventSeq);
    streams.requireRoomFor(call.caller);
    call.c.header("x-accel-buffering", "no");
    return streamSSE(call.c, async (stream) => {
      // An id with no data tells a new client where it starts, so even a drop before its first event leaves no gap.
      await stream.write(resume === undefined ? `id: ${eventSeq}\n\n` : ":\n\n");
      await streams.follow(
        campaignId,
        call.caller,
        Number(resume ?? eventSeq),
        stream,
        call.query().hints !== undefined,
      );
    });
  });
}
