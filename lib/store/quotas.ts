/** What a group has used, and the refusals when that is more than it may. */
import { and, eq, inArray, isNull, sql } from "drizzle-orm";
import * as z from "zod";
import { campaign, token } from "../../db/schema/index.ts";
import { Refusal } from "../campaign/refusal.ts";
import type { Usage } from "../client/group-endpoints.ts";
import type { Queries } from "./database.ts";
import { type Group, lockGroup } from "./groups.ts";

/** What each transaction, checkpoint and pause is charged beside its text, or a flood of empty ones would be free. */
const BYTES_AN_EVENT = 256;

const Stored = z.array(z.object({ bytes: z.number() }));

/** Only the part of each log that is new since the last time is read, so asking costs the same at any length. */
async function storedBytes(db: Queries, groupId: string): Promise<number> {
  const { rows } = await db.execute(sql`
    WITH measured AS MATERIALIZED (
      SELECT c.id, h.seq, h.event_seq, coalesce(s.seq, -1) AS known, coalesce(s.bytes, 0) + (
        SELECT coalesce(sum(octet_length(entry) + coalesce(octet_length(opening), 0)), 0) FROM transaction_log
        WHERE campaign_id = c.id AND seq > coalesce(s.seq, -1) AND seq <= h.seq) AS bytes
      FROM campaign c JOIN campaign_head h ON h.campaign_id = c.id LEFT JOIN log_size s ON s.campaign_id = c.id
      WHERE c.group_id = ${groupId}
    ), saved AS (
      INSERT INTO log_size SELECT id, seq, bytes FROM measured WHERE seq > known ORDER BY id
      ON CONFLICT (campaign_id) DO UPDATE SET seq = excluded.seq, bytes = excluded.bytes WHERE log_size.seq < excluded.seq
    )
    SELECT coalesce(sum(m.bytes + m.event_seq * ${BYTES_AN_EVENT}::int + (
      SELECT coalesce(sum(bytes), 0) FROM (
        SELECT octet_length(bytes) AS bytes FROM blob_chunk WHERE owner = m.id
        UNION ALL SELECT octet_length(children) + coalesce(octet_length(request), 0) FROM team_run WHERE campaign_id = m.id
        UNION ALL SELECT octet_length(request) FROM inbox WHERE campaign_id = m.id AND status IN ('REJECTED', 'FAILED', 'CANCELLED')
        UNION ALL SELECT octet_length(request) FROM inbox WHERE campaign_id = m.id AND status IN ('GATHERED', 'PAUSED', 'HELD')
      ) parts)), 0)::bigint AS bytes
    FROM measured m`);
  return Stored.parse(rows)[0]?.bytes ?? 0;
}

const inPlay = (db: Queries, groupId: string) =>
  db.$count(campaign, and(eq(campaign.groupId, groupId), isNull(campaign.archivedAt)));

function liveTokenCount(db: Queries, groupId: string) {
  const theirs = db.select({ id: campaign.id }).from(campaign).where(eq(campaign.groupId, groupId));
  return db.$count(token, and(inArray(token.campaignId, theirs), isNull(token.revokedAt)));
}

export const usageOf = async (db: Queries, { id, spentToday }: Group): Promise<Usage> => ({
  campaigns: await inPlay(db, id),
  storage_bytes: await storedBytes(db, id),
  daily_tokens: spentToday,
  access_tokens: await liveTokenCount(db, id),
});

export const storageFull = ({ quotas }: Group): Refusal =>
  new Refusal(
    "quota_exceeded",
    `That would pass the group's quota of ${quotas.storage_bytes} bytes of storage. Its owner can export and delete a campaign, or ask the operator for more.`,
  );

/** `coming` is 1 ahead of the work, for a quick refusal, and 0 under the group's lock once the campaign is there. */
export async function checkCampaignQuota(db: Queries, { id, quotas }: Group, coming: 0 | 1): Promise<void> {
  if (quotas.campaigns !== null && (await inPlay(db, id)) + coming > quotas.campaigns)
    throw new Refusal(
      "quota_exceeded",
      `The group has reached its quota of ${quotas.campaigns} campaigns in play. Its owner can archive or delete one, or ask the operator for more.`,
    );
}

export const storageLeft = async (db: Queries, { id, quotas }: Group): Promise<number> =>
  quotas.storage_bytes === null ? Infinity : quotas.storage_bytes - (await storedBytes(db, id));

/** Call it in the transaction that has just made a token, so that a refusal takes that back, or with 1 `coming` ahead of one. */
export async function checkAccessQuota(tx: Queries, campaignId: string, coming: 0 | 1 = 0): Promise<void> {
  const group = await lockGroup(tx, sql`(SELECT group_id FROM campaign WHERE id = ${campaignId})`);
  const quota = group?.quotas.access_tokens ?? null;
  if (group && quota !== null && (await liveTokenCount(tx, group.id)) + coming > quota)
    throw new Refusal(
      "quota_exceeded",
      `The group has reached its quota of ${quota} access tokens. A GM can revoke some, or its owner can ask the operator for more.`,
    );
}

/** A group that pays its own provider has no such limit. */
export function checkDailyTokens({ quotas, spentToday, provider }: Group): void {
  if (provider || quotas.daily_tokens === null || spentToday < quotas.daily_tokens) return;
  throw new Refusal(
    "token_cap",
    `The group has used its ${quotas.daily_tokens} model tokens for today. Play on after midnight UTC, or its owner can bring a provider key or ask the operator for more.`,
  );
}
