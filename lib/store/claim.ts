import { and, eq, sql } from "drizzle-orm";
import { campaign, campaignHead } from "../../db/schema/index.ts";
import type { Table } from "../campaign/decide.ts";
import { parseJson } from "../campaign/json.ts";
import { Keys } from "../campaign/keys.ts";
import { SnapshotSealShape } from "../campaign/receipt.ts";
import { DICE_ID, isStory } from "../campaign/rows.ts";
import { BaseShape } from "../campaign/snapshot.ts";
import { State } from "../campaign/state.ts";
import { Cast } from "../dm/sitting.ts";
import type { Queries } from "./database.ts";
import { findRows, smallRows } from "./rows.ts";

/** The right to commit to a campaign, and its state when that was granted. */
export interface Claim extends Omit<Table, "history" | "abandoned"> {
  fence: number;
  settledSeq: number;
  casts: Cast[];
}

const { fence, settledSeq, seq, head, hash, casts } = campaignHead;
const columns = {
  fence,
  settledSeq,
  seq,
  head,
  hash,
  casts,
  key: campaign.key,
  base: campaign.base,
  seal: campaign.snapshotSeal,
};
const selectHead = (db: Queries) =>
  db.select(columns).from(campaignHead).innerJoin(campaign, eq(campaign.id, campaignHead.campaignId));

async function claimFrom(
  db: Queries,
  campaignId: string,
  found: Awaited<ReturnType<typeof selectHead>>[number],
): Promise<Claim> {
  const state = new State(
    { seq: found.seq, head: found.head, hash: found.hash },
    (row) => row.sealed || !isStory(row.kind),
  );
  for (const row of await smallRows(db, campaignId)) state.add(row);
  const { snapshot_seq } = BaseShape.parse(parseJson(found.base));
  return {
    fence: found.fence,
    settledSeq: found.settledSeq,
    casts: Cast.array().parse(JSON.parse(found.casts ?? "[]")),
    state,
    keys: new Keys(found.key),
    snapshot:
      snapshot_seq === found.seq && found.seal
        ? { seq: found.seq, seal: SnapshotSealShape.parse(parseJson(found.seal)) }
        : undefined,
  };
}

/** Raises the fence, which shuts out whoever held the campaign before, and then reads the state. */
export async function claimCampaign(db: Queries, campaignId: string): Promise<Claim | undefined> {
  const [found] = await db
    .update(campaignHead)
    .set({ fence: sql`${fence} + 1` })
    .from(campaign)
    .where(and(eq(campaignHead.campaignId, campaignId), eq(campaign.id, campaignId)))
    .returning(columns);
  return found && claimFrom(db, campaignId, found);
}

/** Shuts out whoever holds the campaign, who gives up any ruling that is under way. */
export async function revokeClaim(db: Queries, campaignId: string): Promise<void> {
  await db
    .update(campaignHead)
    .set({ fence: sql`${fence} + 1` })
    .where(eq(campaignHead.campaignId, campaignId));
}

/** The state, with no right to commit, for trying a turn out. Call it inside a snapshot. */
export async function peekAtCampaign(db: Queries, campaignId: string): Promise<Omit<Claim, "fence"> | undefined> {
  const [found] = await selectHead(db).where(eq(campaignHead.campaignId, campaignId));
  return found && claimFrom(db, campaignId, found);
}

/** False if the claim has been overtaken, and then the dice must not be shown. */
export async function keepCasts(db: Queries, campaignId: string, claim: Claim, kept: Cast[]): Promise<boolean> {
  const saved = await db
    .update(campaignHead)
    .set({ casts: JSON.stringify(kept) })
    .where(and(eq(campaignHead.campaignId, campaignId), eq(fence, claim.fence)));
  return saved.rowCount === 1;
}

/** False for a fork or an import that has not had a turn yet. */
export async function hasOwnSeed(db: Queries, campaignId: string): Promise<boolean> {
  const [found] = await db.select({ key: campaign.key }).from(campaign).where(eq(campaign.id, campaignId));
  const [dice] = await findRows(db, campaignId, "dice", [DICE_ID]);
  return found !== undefined && new Keys(found.key).ownSeed(dice?.body) !== undefined;
}
