import { eq, sql } from "drizzle-orm";
import { campaign, campaignHead } from "../../db/schema/index.ts";
import type { Table } from "../campaign/decide.ts";
import { parseJson } from "../campaign/json.ts";
import { Keys } from "../campaign/keys.ts";
import { SnapshotSealShape } from "../campaign/receipt.ts";
import { DICE_ID, isStory } from "../campaign/rows.ts";
import { BaseShape } from "../campaign/snapshot.ts";
import { State } from "../campaign/state.ts";
import type { Queries } from "./database.ts";
import { findRows, smallRows } from "./rows.ts";

/** The right to commit to a campaign, and its state when that was granted. */
export interface Claim extends Omit<Table, "history"> {
  fence: number;
  settledSeq: number;
}

/** Raises the fence, which shuts out whoever held the campaign before, and then reads the state. */
export async function claimCampaign(db: Queries, campaignId: string): Promise<Claim | undefined> {
  const { fence, settledSeq, seq, head, hash } = campaignHead;
  const [found] = await db
    .update(campaignHead)
    .set({ fence: sql`${fence} + 1` })
    .from(campaign)
    .where(sql`${campaignHead.campaignId} = ${campaignId} AND ${campaign.id} = ${campaignId}`)
    .returning({
      fence,
      settledSeq,
      seq,
      head,
      hash,
      key: campaign.key,
      base: campaign.base,
      seal: campaign.snapshotSeal,
    });
  if (!found) return undefined;
  const state = new State(
    { seq: found.seq, head: found.head, hash: found.hash },
    (row) => row.sealed || !isStory(row.kind),
  );
  for (const row of await smallRows(db, campaignId)) state.add(row);
  const { snapshot_seq } = BaseShape.parse(parseJson(found.base));
  const snapshot =
    snapshot_seq === found.seq && found.seal
      ? { seq: found.seq, seal: SnapshotSealShape.parse(parseJson(found.seal)) }
      : undefined;
  return { fence: found.fence, settledSeq: found.settledSeq, state, keys: new Keys(found.key), snapshot };
}

/** False for a fork or an import that has not had a turn yet. */
export async function hasOwnSeed(db: Queries, campaignId: string): Promise<boolean> {
  const [found] = await db.select({ key: campaign.key }).from(campaign).where(eq(campaign.id, campaignId));
  const [dice] = await findRows(db, campaignId, "dice", [DICE_ID]);
  return found !== undefined && new Keys(found.key).ownSeed(dice?.body) !== undefined;
}
