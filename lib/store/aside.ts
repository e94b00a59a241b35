/** Turns that have left the line for a while: held for the GM, gathering for a round, or waiting out a pause. */
import { and, asc, eq, inArray, lte, type SQL, sql } from "drizzle-orm";
import { campaign, campaignHead, event, inbox, inboxCounter } from "../../db/schema/index.ts";
import { canonical } from "../campaign/json.ts";
import type { Settings } from "../campaign/settings.ts";
import type { Docket } from "../dm/docket.ts";
import { getCampaign } from "./campaigns.ts";
import type { Queries } from "./database.ts";
import { lockForEvent } from "./events.ts";
import { openAttempt, parseTurn, theTurn, type WaitingTurn } from "./inbox.ts";
import { liveRoles } from "./tokens.ts";

const MAX_ROUND = 16;

// Spelled as in the partial indexes, so that the planner can use them.
const isAside = sql`${inbox.status} IN ('GATHERED', 'PAUSED', 'HELD')`;
const isInLine = sql`${inbox.status} = 'QUEUED'`;
const of = (campaignId: string) => eq(inbox.campaignId, campaignId);

type Stored = typeof inbox.$inferSelect;

/** Puts turns back at the tail of the line, in the order that `choose` gives, and gives them with their new places. */
function rejoin(
  db: Queries,
  campaignId: string,
  which: SQL | undefined,
  choose: (found: Stored[], tail: number) => Stored[],
) {
  return db.transaction(async (tx) => {
    await tx.execute(sql`SET LOCAL idle_in_transaction_session_timeout = '2s'`);
    // The counter first, as when a turn is accepted.
    const [line] = await tx.select().from(inboxCounter).where(eq(inboxCounter.campaignId, campaignId)).for("update");
    const found = await tx
      .select()
      .from(inbox)
      .where(and(of(campaignId), isAside, which))
      .orderBy(inbox.seq)
      .for("update");
    const tail = line?.lastSeq ?? 0;
    const chosen = choose(found, tail).map((row, index) => ({ ...row, seq: tail + index + 1 }));
    for (const { turnKey, seq, docket } of chosen) {
      await tx
        .update(inbox)
        .set({ status: "QUEUED", seq, docket, reason: null })
        .where(and(of(campaignId), eq(inbox.turnKey, turnKey)));
    }
    await tx
      .update(inboxCounter)
      .set({ lastSeq: tail + chosen.length })
      .where(eq(inboxCounter.campaignId, campaignId));
    return chosen.map((row) => ({ campaignId, seq: row.seq, turnId: openAttempt(row).turn.turn_id }));
  });
}

export type Rejoined = Awaited<ReturnType<typeof rejoin>>;

/** Nothing rejoins if the turn has moved since it was read at `seq`, so two GMs cannot both rule on it. */
export const releaseHeld = (
  db: Queries,
  campaignId: string,
  turnId: string,
  seq: number,
  docket: Docket,
): Promise<Rejoined> =>
  rejoin(db, campaignId, and(theTurn(campaignId, turnId), eq(inbox.status, "HELD"), eq(inbox.seq, seq)), (found) =>
    found.map((row) => ({ ...row, docket: canonical(docket) })),
  );

const seatOf = ({ request }: Stored): string => (request && parseTurn(request).seat) || "";

/** Sends what has gathered to be ruled on together, in initiative order and otherwise as it was said. */
export function releaseRound(db: Queries, campaignId: string, { initiative }: Settings): Promise<Rejoined> {
  const rank = (row: Stored) =>
    initiative.includes(seatOf(row)) ? initiative.indexOf(seatOf(row)) : initiative.length;
  return rejoin(db, campaignId, eq(inbox.status, "GATHERED"), (found, tail) =>
    found
      .slice(0, MAX_ROUND)
      .sort((a, b) => rank(a) - rank(b))
      .map((row) => ({ ...row, docket: canonical({ round: tail + 1 }) })),
  );
}

const isPaused = eq(inbox.status, "PAUSED");

/** While any turn is still out of line from a pause, later ones must join it, or they would go first. */
export const anyPaused = async (db: Queries, campaignId: string): Promise<boolean> =>
  (await db.$count(inbox, and(of(campaignId), isAside, isPaused))) > 0;

/** Waits for the line to empty, since they rejoin at its tail. */
function releasePaused(db: Queries, campaignId: string) {
  const lineIsEmpty = sql`NOT EXISTS (SELECT FROM inbox i WHERE i.campaign_id = ${campaignId} AND i.status = 'QUEUED')`;
  return rejoin(db, campaignId, and(isPaused, lineIsEmpty), (found) => found);
}

/** Releases whatever has no more reason to wait: the pause is over, every seat present has spoken, or the round's time is up. */
export async function releaseDue(db: Queries, campaignId: string): Promise<Rejoined> {
  const { settings, paused } = await getCampaign(db, campaignId);
  if (paused) return [];
  const aside = await db
    .select({ row: inbox, waited: sql<number>`extract(epoch FROM now() - ${inbox.acceptedAt})::float8` })
    .from(inbox)
    .where(and(of(campaignId), isAside, inArray(inbox.status, ["GATHERED", "PAUSED"])));
  const resumed = aside.some(({ row }) => row.status === "PAUSED") ? await releasePaused(db, campaignId) : [];
  const gathered = aside.filter(({ row }) => row.status === "GATHERED");
  if (gathered.length === 0) return resumed;
  const spoken = new Set([...gathered.map(({ row }) => seatOf(row)), ...settings.absent]);
  const allSpoke = (await liveRoles(db, campaignId)).every(({ seat }) => seat === null || spoken.has(seat));
  const due = !settings.rounds || allSpoke || gathered.some(({ waited }) => waited >= settings.round_seconds);
  return due ? [...resumed, ...(await releaseRound(db, campaignId, settings))] : resumed;
}

/** Campaigns with a round gathering, or with a turn that a resumption missed. */
export async function campaignsGathering(db: Queries): Promise<string[]> {
  const rows = await db
    .selectDistinct({ id: inbox.campaignId })
    .from(inbox)
    .innerJoin(campaign, and(eq(campaign.id, inbox.campaignId), eq(campaign.paused, false)))
    .where(and(isAside, inArray(inbox.status, ["GATHERED", "PAUSED"])));
  return rows.map(({ id }) => id);
}

/** Who paused is not recorded anywhere. Resuming puts the waiting turns back, now or when the line has emptied. */
export function setPaused(db: Queries, campaignId: string, paused: boolean): Promise<Rejoined> {
  return db.transaction(async (tx) => {
    const changed = await tx
      .update(campaign)
      .set({ paused })
      .where(and(eq(campaign.id, campaignId), eq(campaign.paused, !paused)));
    if (changed.rowCount === 0) return [];
    const head = await lockForEvent(tx, campaignId);
    await tx
      .insert(event)
      .values({ campaignId, seq: head.eventSeq, type: paused ? "paused" : "resumed", transactionSeq: head.seq });
    return paused ? [] : releasePaused(tx, campaignId);
  });
}

export const countAside = (db: Queries, campaignId: string): Promise<number> =>
  db.$count(inbox, and(of(campaignId), isAside));

export async function roundTurns(db: Queries, campaignId: string, docket: string): Promise<WaitingTurn[]> {
  const rows = await db
    .select()
    .from(inbox)
    .where(and(of(campaignId), isInLine, eq(inbox.docket, docket)))
    .orderBy(inbox.seq);
  return rows.flatMap(({ seq, attempt, turnKey, request }) =>
    request === null ? [] : [{ seq, attempt, turnKey, request, docket }],
  );
}

/** False if any has been withdrawn first. */
export async function markStarted(db: Queries, campaignId: string, turns: WaitingTurn[]): Promise<boolean> {
  const seqs = turns.map(({ seq }) => seq);
  const marked = await db
    .update(inbox)
    .set({ started: true })
    .where(and(of(campaignId), isInLine, inArray(inbox.seq, seqs)));
  return marked.rowCount === turns.length;
}

export interface UnderWay {
  campaignId: string;
  fence: number;
  seqs: number[];
}

/** For each sitting, whether it should go on: its turns still wait, its claim still stands, and the table has not paused. */
export async function stillWanted(db: Queries, sittings: UnderWay[]): Promise<boolean[]> {
  const waiting = sql<
    string[]
  >`array(SELECT i.seq FROM inbox i WHERE i.campaign_id = ${campaign.id} AND i.status = 'QUEUED' AND i.started)`;
  const rows = await db
    .select({ id: campaign.id, fence: campaignHead.fence, waiting })
    .from(campaign)
    .innerJoin(campaignHead, eq(campaignHead.campaignId, campaign.id))
    .where(
      and(
        sql`${campaign.id} = ANY(${sql.param(sittings.map(({ campaignId }) => campaignId))}::uuid[])`,
        eq(campaign.paused, false),
      ),
    );
  const byId = new Map(rows.map((row) => [row.id, row]));
  return sittings.map(({ campaignId, fence, seqs }) => {
    const found = byId.get(campaignId);
    return found?.fence === fence && seqs.every((seq) => found.waiting.map(Number).includes(seq));
  });
}

/** The first turns in line, and then the first that wait out of it. */
export async function openTurns(db: Queries, campaignId: string, limit: number) {
  const first = (which: SQL) =>
    db
      .select()
      .from(inbox)
      .where(and(of(campaignId), which))
      .orderBy(asc(inbox.seq))
      .limit(limit);
  return [...(await first(isInLine)), ...(await first(isAside))].map(openAttempt);
}

/** A waiting turn's place in line, from 1. */
export const placeOf = (db: Queries, campaignId: string, seq: number): Promise<number> =>
  db.$count(inbox, and(of(campaignId), isInLine, lte(inbox.seq, seq)));
