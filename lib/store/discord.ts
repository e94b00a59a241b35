/** Which channel a campaign is played in, and which message stands for each turn that is under way. */
import { and, eq, getTableColumns, lt, not, type SQL, sql } from "drizzle-orm";
import { discordChannel, discordPlaceholder, discordStart, outlet } from "../../db/schema/index.ts";
import { keyOf, type Queries } from "./database.ts";
import { addOutlet, removeOutlet } from "./outlets.ts";

export type Channel = typeof discordChannel.$inferSelect;

const channelWhere = async (db: Queries, which: SQL) =>
  (
    await db
      .select({ ...getTableColumns(discordChannel), lastError: outlet.lastError, disabledAt: outlet.disabledAt })
      .from(discordChannel)
      .innerJoin(outlet, eq(outlet.id, discordChannel.outletId))
      .where(which)
  )[0];

export const findChannel = (db: Queries, channelId: string) =>
  channelWhere(db, eq(discordChannel.channelId, channelId));

export const channelOf = (db: Queries, campaignId: string) =>
  channelWhere(db, eq(discordChannel.campaignId, campaignId));

/** Links take turns, so that neither a redelivery nor a race makes a second campaign or passes the allowance. */
export const whileLinking = <T>(db: Queries, link: (tx: Queries) => Promise<T>): Promise<T> =>
  db.transaction(async (tx) => {
    await tx.execute(sql`SELECT pg_advisory_xact_lock(hashtext('turnkeeper discord links'))`);
    return link(tx);
  });

/** A campaign has one channel, so this moves it from any other. */
export async function linkChannel(tx: Queries, channel: Omit<Channel, "outletId">): Promise<void> {
  const before = await channelOf(tx, channel.campaignId);
  if (before) await removeOutlet(tx, before.outletId);
  await tx
    .insert(discordChannel)
    .values({ ...channel, outletId: (await addOutlet(tx, channel.campaignId, "channel")).id });
}

export async function countStarts(db: Queries, guildId: string): Promise<{ here: number; all: number }> {
  return { here: await db.$count(discordStart, eq(discordStart.guildId, guildId)), all: await db.$count(discordStart) };
}

export async function noteStart(db: Queries, campaignId: string, guildId: string): Promise<void> {
  await db.insert(discordStart).values({ campaignId, guildId });
}

const placeholder = discordPlaceholder;
const theOne = (outletId: string, turnId: string) =>
  and(eq(placeholder.outletId, outletId), eq(placeholder.turnKey, keyOf(turnId)));

const placeholdersWhere = (db: Queries, which: SQL | undefined) =>
  db
    .select({
      ...getTableColumns(placeholder),
      ageMs: sql<number>`extract(epoch FROM now() - ${placeholder.createdAt})::float8 * 1000`,
      isReady: sql<boolean>`${placeholder.readyAt} <= now()`,
    })
    .from(placeholder)
    .where(which)
    .orderBy(placeholder.createdAt);

export type Placeholder = Awaited<ReturnType<typeof placeholdersWhere>>[number];

export const findPlaceholder = async (
  db: Queries,
  outletId: string,
  turnId: string,
): Promise<Placeholder | undefined> => (await placeholdersWhere(db, theOne(outletId, turnId)))[0];

export const openPlaceholders = (db: Queries, outletId: string): Promise<Placeholder[]> =>
  placeholdersWhere(db, and(eq(placeholder.outletId, outletId), not(placeholder.ended)));

type Change = Partial<Pick<Placeholder, "token" | "messageId" | "shown" | "ended">> & { readyInMs?: number };

const columnsOf = ({ readyInMs, ...change }: Change) => ({
  ...change,
  readyAt: readyInMs === undefined ? undefined : sql`now() + ${readyInMs} * interval '1 ms'`,
});

/** False if the turn has one already. */
export async function addPlaceholder(db: Queries, outletId: string, turnId: string, first: Change): Promise<boolean> {
  const added = await db
    .insert(placeholder)
    .values({ outletId, turnId, turnKey: keyOf(turnId), ...columnsOf(first) })
    .onConflictDoNothing();
  return added.rowCount === 1;
}

export async function changePlaceholder(db: Queries, outletId: string, turnId: string, change: Change): Promise<void> {
  await db.update(placeholder).set(columnsOf(change)).where(theOne(outletId, turnId));
}

/** An ended one is kept for as long as its interaction could be sent again. */
export async function dropOldPlaceholders(db: Queries, outletId: string): Promise<void> {
  await db
    .delete(placeholder)
    .where(
      and(
        eq(placeholder.outletId, outletId),
        placeholder.ended,
        lt(placeholder.createdAt, sql`now() - interval '1 hour'`),
      ),
    );
}
