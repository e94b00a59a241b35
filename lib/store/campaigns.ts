import { and, eq, gt, inArray, sql } from "drizzle-orm";
import { campaign, campaignHead } from "../../db/schema/index.ts";
import { canonical, isObject, type JsonObject, parseJson } from "../campaign/json.ts";
import { type Metadata, MetadataShape } from "../campaign/record.ts";
import { Refusal } from "../campaign/refusal.ts";
import { type Settings, SettingsShape } from "../campaign/settings.ts";
import { type Base, BaseShape } from "../campaign/snapshot.ts";
import type { Tip } from "../campaign/state.ts";
import { timestamp } from "../campaign/transaction.ts";
import type { Queries } from "./database.ts";
import { lockGroup } from "./groups.ts";
import { checkCampaignQuota } from "./quotas.ts";

/** The campaigns that a caller can come to. */
export type Reach = "all" | { group: string } | readonly string[];

export interface Campaign {
  id: string;
  groupId: string | null;
  title: string;
  settings: Settings;
  settingsVersion: number;
  paused: boolean;
  metadata: Metadata;
  manifestExtras: JsonObject;
  base: Base;
  tip: Tip;
  eventSeq: number;
  archivedAt: string | null;
  createdAt: string;
  updatedAt: string;
}

/** The same answer for a campaign that is not there and for one that is somebody else's. */
export const noSuchCampaign = (): Refusal =>
  new Refusal(
    "not_found",
    "There is no campaign with that id for this token. GET /v1/campaigns lists those there are.",
  );

export async function listCampaigns(
  db: Queries,
  { only, group, after, limit }: { only: Reach; group?: string; after?: string; limit: number },
): Promise<Campaign[]> {
  const rows = await db
    .select()
    .from(campaign)
    .innerJoin(campaignHead, eq(campaignHead.campaignId, campaign.id))
    .where(
      and(
        only === "all"
          ? undefined
          : "group" in only
            ? eq(campaign.groupId, only.group)
            : inArray(campaign.id, [...only]),
        group ? eq(campaign.groupId, group) : undefined,
        after ? gt(campaign.id, after) : undefined,
      ),
    )
    .orderBy(campaign.id)
    .limit(limit);
  return rows.map(({ campaign: row, campaign_head: { seq, head, hash, eventSeq, updatedAt } }) => {
    const extras = parseJson(row.manifestExtras);
    return {
      id: row.id,
      groupId: row.groupId,
      title: row.title,
      settings: SettingsShape.parse(parseJson(row.settings)),
      settingsVersion: row.settingsVersion,
      paused: row.paused,
      base: BaseShape.parse(parseJson(row.base)),
      metadata: MetadataShape.parse(parseJson(row.metadata)),
      manifestExtras: isObject(extras) ? extras : {},
      tip: { seq, head, hash },
      eventSeq,
      archivedAt: row.archivedAt && timestamp(row.archivedAt),
      createdAt: timestamp(row.createdAt),
      updatedAt: timestamp(updatedAt),
    };
  });
}

export async function getCampaign(db: Queries, id: string): Promise<Campaign> {
  const [found] = await listCampaigns(db, { only: [id], limit: 1 });
  if (!found) throw noSuchCampaign();
  return found;
}

/** The little that every request needs to know of its campaign. */
export interface Standing {
  id: string;
  groupId: string | null;
  archived: boolean;
  eventSeq: number;
}

/** A campaign that does not exist is left out. */
export async function standingsOf(db: Queries, ids: string[]): Promise<Map<string, Standing>> {
  const { id, groupId, archivedAt } = campaign;
  const rows = await db
    .select({ id, groupId, archived: sql<boolean>`${archivedAt} IS NOT NULL`, eventSeq: campaignHead.eventSeq })
    .from(campaign)
    .innerJoin(campaignHead, eq(campaignHead.campaignId, id))
    .where(sql`${id} = ANY(${sql.param(ids)}::uuid[])`);
  return new Map(rows.map((row) => [row.id, row]));
}

/** Quotas do not stand in the operator's way. */
export async function moveCampaign(db: Queries, id: string, groupId: string | null): Promise<void> {
  await db.update(campaign).set({ groupId }).where(eq(campaign.id, id));
}

/** False if it was so already. Call it inside a transaction, so that a refusal takes it back. */
export async function setArchived(tx: Queries, id: string, archived: boolean): Promise<boolean> {
  const [changed] = await tx
    .update(campaign)
    .set({ archivedAt: archived ? sql`now()` : null })
    .where(and(eq(campaign.id, id), sql`(${campaign.archivedAt} IS NULL) = ${archived}`))
    .returning({ groupId: campaign.groupId });
  const group = !archived && changed?.groupId && (await lockGroup(tx, changed.groupId));
  if (group) await checkCampaignQuota(tx, group, 0);
  return changed !== undefined;
}

/** False if the settings have changed since `version` was read. */
export async function saveSettings(db: Queries, id: string, settings: Settings, version: number): Promise<boolean> {
  const saved = await db
    .update(campaign)
    .set({ settings: canonical(settings), settingsVersion: version + 1 })
    .where(and(eq(campaign.id, id), eq(campaign.settingsVersion, version)));
  return saved.rowCount === 1;
}
