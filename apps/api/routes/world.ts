import { parseOpening } from "../../../lib/campaign/receipt.ts";
import { quote, Refusal } from "../../../lib/campaign/refusal.ts";
import type { Kind, Row } from "../../../lib/campaign/rows.ts";
import { commitmentTo, open } from "../../../lib/campaign/secrets/commitment.ts";
import { sees, THE_TABLE } from "../../../lib/campaign/view.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { transactionView } from "../../../lib/client/views.ts";
import type { Services } from "../../../lib/server/services.ts";
import { findAttempt } from "../../../lib/store/inbox.ts";
import { transactionAt } from "../../../lib/store/log.ts";
import { findRows, rowsOfKinds, smallRows } from "../../../lib/store/rows.ts";
import { isGm, viewerOf } from "../caller.ts";
import type { Router } from "../router.ts";

/** Where a bare id is looked for, first to last. */
const ASKED_ABOUT: Kind[] = [
  "value",
  "record",
  "fact",
  "balance",
  "project",
  "status",
  "ledger",
  "timeline",
  "recap",
  "secret",
  "file",
];

const shown = ({ kind, id, body }: Row) => ({ kind, id, body });

export function worldRoutes(router: Router, { db: { queries } }: Services): void {
  router.on(endpoints.getWorld, async ({ campaignId }) => {
    const rows = (await rowsOfKinds(queries, campaignId, ["record", "fact"])).filter((row) => sees(THE_TABLE, row));
    const ofKind = (kind: Kind) => rows.filter((row) => row.kind === kind).map(shown);
    return { records: ofKind("record"), facts: ofKind("fact") };
  });

  router.on(endpoints.why, async (call) => {
    const [id, { kind }] = [call.param("row_id"), call.query()];
    for (const candidate of kind ? [kind] : ASKED_ABOUT) {
      const [row] = await findRows(queries, call.campaignId, candidate, [id]);
      if (!row || !sees(viewerOf(call.caller), row)) continue;
      const setBy = row.seq === undefined ? undefined : await transactionAt(queries, call.campaignId, row.seq);
      return { ...shown(row), sealed: row.sealed, transaction: setBy ? transactionView(setBy) : null };
    }
    throw new Refusal("not_found", "Nothing that you can see has that id. A sheet gives the id of each of its values.");
  });

  router.on(endpoints.listSecrets, async ({ campaignId, caller }) => {
    const all = await (isGm(caller)
      ? smallRows(queries, campaignId)
      : rowsOfKinds(queries, campaignId, ["secret", "whisper"]));
    const rows = all.filter((row) => sees(viewerOf(caller), row)).sort((a, b) => a.position - b.position);
    return {
      sealed: rows.flatMap((row) =>
        row.seal && row.kind !== "whisper"
          ? [{ ...shown(row), commitment: commitmentTo(open(row)), sealed_at: row.seal.seq, terms: row.seal.terms }]
          : [],
      ),
      whispers: rows.flatMap((row) =>
        row.kind === "whisper" ? [{ ...row.body, commitment: commitmentTo(row.body.opened) }] : [],
      ),
      revealed: rows.filter((row) => row.kind === "secret" && !row.sealed).map(shown),
    };
  });

  router.on(endpoints.getOpening, async (call) => {
    const turnId = call.param("turn_id");
    const attempt = await findAttempt(queries, call.campaignId, turnId);
    const opening = attempt?.status === "COMMITTED" ? attempt.transaction.opening : undefined;
    if (!opening) throw new Refusal("not_found", `No committed turn ${quote(turnId)} has a sealed part.`);
    return parseOpening(opening);
  });
}
