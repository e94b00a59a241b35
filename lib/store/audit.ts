import { and, desc, eq, inArray, sql } from "drizzle-orm";
import { audit, owner, token } from "../../db/schema/index.ts";
import { type AuditAction, AuditDetail, type AuditEntry } from "../client/audit-endpoints.ts";
import type { Role } from "../client/shapes.ts";
import type { Reach } from "./campaigns.ts";
import type { Queries } from "./database.ts";

export interface Actor {
  role: Role;
  /** The true role of one who is reading as another. */
  disguises?: Role;
  tokenId: string | null;
}

/** The group is the campaign's, unless one is given. */
export interface Scene {
  campaignId?: string;
  groupId?: string | null;
}

export async function recordAudit(
  db: Queries,
  { role, disguises, tokenId }: Actor,
  action: AuditAction,
  { campaignId, groupId }: Scene,
  detail: AuditDetail = {},
): Promise<void> {
  const group = groupId === undefined ? sql`(SELECT group_id FROM campaign WHERE id = ${campaignId ?? null})` : groupId;
  await db
    .insert(audit)
    .values({ role: disguises ?? role, tokenId, action, campaign: campaignId, group, detail: JSON.stringify(detail) });
}

function within(reach: Reach) {
  if (reach === "all") return undefined;
  if ("group" in reach) return eq(audit.group, reach.group);
  // What happened while the campaign was another group's is that group's to know.
  const groupNow = sql`(SELECT group_id FROM campaign WHERE id = ${audit.campaign})`;
  return and(inArray(audit.campaign, [...reach]), sql`coalesce(${audit.group} = ${groupNow}, ${audit.group} IS NULL)`);
}

/** Newest first, from before the entry `before`. */
export async function listAudit(
  db: Queries,
  reach: Reach,
  asked: { limit: number; before?: string; campaign?: string; group?: string; action?: AuditAction },
): Promise<(AuditEntry & { id: string })[]> {
  const { limit, before, campaign, group, action } = asked;
  const rows = await db
    .select({ entry: audit, tokenName: token.name, ownerName: owner.name })
    .from(audit)
    .leftJoin(token, eq(token.id, audit.tokenId))
    .leftJoin(owner, eq(owner.id, audit.tokenId))
    .where(
      and(
        within(reach),
        campaign ? eq(audit.campaign, campaign) : undefined,
        group ? eq(audit.group, group) : undefined,
        action ? eq(audit.action, action) : undefined,
        before ? sql`(${audit.at}, ${audit.id}) < (SELECT at, id FROM audit WHERE id = ${before})` : undefined,
      ),
    )
    .orderBy(desc(audit.at), desc(audit.id))
    .limit(limit);
  return rows.map(({ entry, tokenName, ownerName }) => ({
    id: entry.id,
    at: entry.at.toISOString(),
    action: entry.action,
    role: entry.role,
    token_id: entry.tokenId,
    name: tokenName ?? ownerName,
    campaign: entry.campaign,
    detail: AuditDetail.parse(JSON.parse(entry.detail)),
  }));
}
