/** A campaign's webhooks. Each is an outlet, with an address and secrets. */
import { and, count, eq, getTableColumns, sql } from "drizzle-orm";
import { campaign, campaignHead, outlet, webhook } from "../../db/schema/index.ts";
import type { Queries } from "./database.ts";
import { addOutlet } from "./outlets.ts";

export type Webhook = Awaited<ReturnType<typeof listWebhooks>>[number];

/** Gives its id, or nothing if the campaign already has the `most`. */
export function addWebhook(
  db: Queries,
  campaignId: string,
  wanted: Pick<Webhook, "format" | "origin" | "lockedUrl" | "lockedSecret">,
  most: number,
): Promise<string | undefined> {
  return db.transaction(async (tx) => {
    // Otherwise two requests could each count room for one more.
    await tx.select({ id: campaign.id }).from(campaign).where(eq(campaign.id, campaignId)).for("no key update");
    const [existing] = await tx
      .select({ count: count() })
      .from(outlet)
      .where(and(eq(outlet.campaignId, campaignId), eq(outlet.kind, "webhook")));
    if (existing && existing.count >= most) return undefined;
    const { id } = await addOutlet(tx, campaignId, "webhook");
    await tx.insert(webhook).values({ ...wanted, id });
    return id;
  });
}

/** All of the campaign's, oldest first, or only the one with this `id`. */
export const listWebhooks = (db: Queries, campaignId: string, id?: string) =>
  db
    .select({
      ...getTableColumns(outlet),
      ...getTableColumns(webhook),
      oldSecretSigns: sql<boolean>`coalesce(${webhook.oldSecretUntil} > now(), false)`,
      latestEvent: campaignHead.eventSeq,
    })
    .from(webhook)
    .innerJoin(outlet, eq(outlet.id, webhook.id))
    .innerJoin(campaignHead, eq(campaignHead.campaignId, outlet.campaignId))
    .where(and(eq(outlet.campaignId, campaignId), id === undefined ? undefined : eq(outlet.id, id)))
    .orderBy(outlet.createdAt);

export async function rotateSecret(db: Queries, id: string, lockedSecret: string, keepOld: boolean): Promise<void> {
  await db
    .update(webhook)
    .set({
      lockedSecret,
      lockedOldSecret: keepOld ? sql`${webhook.lockedSecret}` : null,
      oldSecretUntil: keepOld ? sql`now() + interval '24 hours'` : null,
    })
    .where(eq(webhook.id, id));
}
