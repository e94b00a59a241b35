/** A campaign's whole record as one viewer may see it, for an export, a check or a fork. Call it inside a snapshot. */
import type { Row } from "../campaign/rows.ts";
import type { Transaction } from "../campaign/transaction.ts";
import { seenBase, seenTransaction, sees, type Viewer } from "../campaign/view.ts";
import { getCampaign } from "./campaigns.ts";
import type { Queries } from "./database.ts";
import { wholeLog } from "./log.ts";
import { allRows, snapshotPages, stillSealed } from "./rows.ts";

/** Pairs each transaction with what the viewer gets of it, which is nothing if it is withheld. */
export async function seenOf(db: Queries, campaignId: string, viewer: Viewer, log: Transaction[]) {
  const isSealed = await stillSealed(
    db,
    campaignId,
    viewer.audience === "gm" ? [] : log.flatMap(({ holds }) => holds ?? []),
  );
  return log.map((whole) => ({ whole, seen: seenTransaction(viewer, whole, isSealed) }));
}

export async function readAs(db: Queries, campaignId: string, viewer: Viewer) {
  const campaign = await getCampaign(db, campaignId);
  const visible = (rows: Row[]) => rows.filter((row) => sees(viewer, row));
  const snapshot: Row[] = [];
  for await (const page of snapshotPages(db, campaignId)) snapshot.push(...visible(page));
  return {
    campaign,
    base: seenBase(viewer, campaign.base, campaign.tip),
    snapshot,
    async *log() {
      for await (const page of wholeLog(db, campaignId)) yield* await seenOf(db, campaignId, viewer, page);
    },
    async *rows() {
      for await (const page of allRows(db, campaignId)) yield visible(page);
    },
  };
}
