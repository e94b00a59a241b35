import { and, eq, inArray, lt, sql } from "drizzle-orm";
import { inbox, transactionLog } from "../../db/schema/index.ts";
import { canonical, parseJson } from "../campaign/json.ts";
import type { Attempt } from "../campaign/outcome.ts";
import { Reason } from "../campaign/shapes.ts";
import { type Turn, TurnShape } from "../campaign/turn.ts";
import { type Database, keyOf, type Queries } from "./database.ts";
import { transactionOf } from "./log.ts";
import { type Columns, packedStatement } from "./packed.ts";

export interface Arrival {
  campaignId: string;
  turn: Turn;
  /** The turn as canonical JSON. */
  request: string;
}

type Placed = Arrival & { key: string; place: number; index: number };

const LINE_COLUMNS: Columns<[string, number]> = {
  campaign_id: ["uuid", ([id]) => id],
  arrivals: ["int", ([, count]) => count],
};

const ARRIVAL_COLUMNS: Columns<Placed> = {
  campaign_id: ["uuid", ({ campaignId }) => campaignId],
  turn_key: ["text", ({ key }) => key],
  place: ["int", ({ place }) => place],
  request: ["text", ({ request }) => request],
};

interface Batch {
  lines: [string, number][];
  turns: Placed[];
  maxWaiting: number;
  endedAttempt: number | undefined;
}

// Places in line come from a counter under its row's lock, so they become visible in order. The waiting turns are
// counted only when the distance to the last settled one says that the line could be full.
const accept = (again: boolean) =>
  packedStatement<Batch>(again ? "accept_again" : "accept", ({ table, value }) => {
    const max = `${value((batch) => batch.maxWaiting)}::bigint`;
    // DO NOTHING takes no lock on the row that is there, so a batch of resends cannot deadlock with one of commits.
    const onConflict = again
      ? `DO UPDATE SET seq = excluded.seq, attempt = excluded.seq, status = 'QUEUED', request = excluded.request,
           reason = NULL, docket = NULL, started = false, accepted_at = now()
         WHERE inbox.attempt = ${value((batch) => batch.endedAttempt)} AND inbox.status IN ('REJECTED', 'FAILED', 'CANCELLED')`
      : "DO NOTHING";
    return `
      WITH line AS MATERIALIZED (
        UPDATE inbox_counter c SET last_seq = c.last_seq + w.arrivals
        FROM ${table("w", LINE_COLUMNS, (batch) => batch.lines)}
        WHERE c.campaign_id = w.campaign_id
        RETURNING c.campaign_id, c.last_seq - w.arrivals AS base, (
          SELECT CASE WHEN c.last_seq - h.settled_seq <= ${max} THEN ${max} ELSE ${max} - (
            SELECT count(*) FROM inbox i
            WHERE i.campaign_id = c.campaign_id AND i.status = 'QUEUED' AND i.seq > h.settled_seq
          ) END
          FROM campaign_head h WHERE h.campaign_id = c.campaign_id
        ) AS room
      )
      INSERT INTO inbox (campaign_id, turn_key, seq, attempt, status, request)
      SELECT t.campaign_id, t.turn_key, line.base + t.place, line.base + t.place, 'QUEUED', t.request
      FROM ${table("t", ARRIVAL_COLUMNS, (batch) => batch.turns)}
      JOIN line ON line.campaign_id = t.campaign_id AND t.place <= line.room
      ON CONFLICT (campaign_id, turn_key) ${onConflict}
      RETURNING campaign_id, turn_key, seq`;
  });

const ACCEPT = accept(false);
const ACCEPT_AGAIN = accept(true);

/**
 * Puts turns in line and gives each one's place: undefined where the id is known already or the line is full.
 * With `endedAttempt`, the one turn takes over from that ended attempt.
 */
export async function acceptTurns(
  db: Database,
  arrivals: Arrival[],
  maxWaiting: number,
  endedAttempt?: number,
): Promise<(number | undefined)[]> {
  const counts = new Map<string, number>();
  const firsts = new Map<string, Placed>();
  for (const [index, { campaignId, turn, request }] of arrivals.entries()) {
    const key = keyOf(turn.turn_id);
    if (firsts.has(campaignId + key)) continue;
    const place = (counts.get(campaignId) ?? 0) + 1;
    counts.set(campaignId, place);
    firsts.set(campaignId + key, { campaignId, turn, request, key, place, index });
  }
  // Every process locks campaigns in id order.
  const lines = [...counts].sort(([a], [b]) => (a < b ? -1 : 1));
  const statement = endedAttempt === undefined ? ACCEPT : ACCEPT_AGAIN;
  const values = statement.valuesOf({ lines, turns: [...firsts.values()], maxWaiting, endedAttempt });
  const rows = await db.run<{ campaign_id: string; turn_key: string; seq: number }>(statement, values);
  const places = new Map(rows.map((row) => [firsts.get(row.campaign_id + row.turn_key)?.index, row.seq]));
  return arrivals.map((_, index) => places.get(index));
}

export interface WaitingTurn {
  seq: number;
  attempt: number;
  turnKey: string;
  request: string;
  docket: string | null;
}

export interface Line {
  turns: WaitingTurn[];
  /** The page was cut short, so more may wait behind it. */
  more: boolean;
}

// A page is decided and committed in one go, and other campaigns wait meanwhile.
const PAGE_TURNS = 16;
const PAGE_BYTES = 256 * 1024;

interface Ask {
  campaignId: string;
  after: number;
}

const ASK_COLUMNS: Columns<Ask> = {
  campaign_id: ["uuid", ({ campaignId }) => campaignId],
  after: ["bigint", ({ after }) => after],
};

const WAITING = packedStatement<Ask[]>(
  "waiting",
  ({ table }) => `
    SELECT c.campaign_id, t.seq, t.attempt, t.turn_key, t.docket,
      CASE WHEN t.bytes_before < ${PAGE_BYTES} THEN t.request END AS request
    FROM ${table("c", ASK_COLUMNS, (asks) => asks)}, LATERAL (
      SELECT seq, attempt, turn_key, docket, request,
        sum(octet_length(request)) OVER (ORDER BY seq ROWS UNBOUNDED PRECEDING) - octet_length(request) AS bytes_before
      FROM inbox WHERE campaign_id = c.campaign_id AND status = 'QUEUED' AND seq > c.after
      ORDER BY seq LIMIT ${PAGE_TURNS}
    ) t`,
);

/** The front of each campaign's line. */
export async function waitingTurns(db: Database, asks: Ask[]): Promise<Line[]> {
  const rows = await db.run<{
    campaign_id: string;
    seq: number;
    attempt: number;
    turn_key: string;
    docket: string | null;
    request: string | null;
  }>(WAITING, WAITING.valuesOf(asks));
  const lines = new Map(asks.map(({ campaignId }): [string, Line] => [campaignId, { turns: [], more: false }]));
  for (const { campaign_id, seq, attempt, turn_key, docket, request } of rows) {
    const line = lines.get(campaign_id);
    if (!line) continue;
    if (request !== null) line.turns.push({ seq, attempt, turnKey: turn_key, request, docket });
    line.more = request === null || line.turns.length === PAGE_TURNS;
  }
  return asks.map(({ campaignId }) => lines.get(campaignId) ?? { turns: [], more: false });
}

type Named = [campaignId: string, turnKey: string];

const NAMED_COLUMNS: Columns<Named> = { campaign_id: ["uuid", ([id]) => id], turn_key: ["text", ([, key]) => key] };

const IN_LINE = packedStatement<Named[]>(
  "in_line",
  ({ table }) => `
    SELECT t.campaign_id, t.turn_key FROM ${table("t", NAMED_COLUMNS, (turns) => turns)}
    WHERE (SELECT status FROM inbox i WHERE i.campaign_id = t.campaign_id AND i.turn_key = t.turn_key) = 'QUEUED'`,
);

export async function areInLine(db: Database, turns: Named[]): Promise<boolean[]> {
  const rows = await db.run<{ campaign_id: string; turn_key: string }>(IN_LINE, IN_LINE.valuesOf(turns));
  const found = new Set(rows.map((row) => row.campaign_id + row.turn_key));
  return turns.map(([campaignId, turnKey]) => found.has(campaignId + turnKey));
}

/** A turn that has just been accepted, as the line would give it. */
export const newlyWaiting = (seq: number, turnId: string, request: string): WaitingTurn => ({
  seq,
  attempt: seq,
  turnKey: keyOf(turnId),
  request,
  docket: null,
});

export const parseTurn = (request: string): Turn => TurnShape.parse(parseJson(request));

export const theTurn = (campaignId: string, turnId: string) =>
  and(eq(inbox.campaignId, campaignId), eq(inbox.turnKey, keyOf(turnId)));

export async function findAttempt(db: Queries, campaignId: string, turnId: string): Promise<Attempt | undefined> {
  const [found] = await db
    .select()
    .from(inbox)
    .leftJoin(
      transactionLog,
      and(eq(transactionLog.campaignId, campaignId), eq(transactionLog.seq, inbox.transactionSeq)),
    )
    .where(theTurn(campaignId, turnId));
  if (!found) return undefined;
  const { inbox: row, transaction_log: logged } = found;
  return logged ? { status: "COMMITTED", number: row.attempt, transaction: transactionOf(logged) } : openAttempt(row);
}

export function openAttempt(row: typeof inbox.$inferSelect): Exclude<Attempt, { status: "COMMITTED" }> {
  const { status, attempt: number, seq, request, reason, started, docket } = row;
  if (status === "COMMITTED" || request === null) throw new Error("a committed turn is missing from the log");
  const waitingFor = status === "GATHERED" ? "round" : status === "PAUSED" ? "resume" : undefined;
  return {
    status:
      status === "QUEUED" && started
        ? "ADJUDICATING"
        : status === "GATHERED" || status === "PAUSED"
          ? "QUEUED"
          : status,
    number,
    seq,
    turn: parseTurn(request),
    reason: reason ? Reason.parse(parseJson(reason)) : undefined,
    waitingFor,
    docket,
  };
}

/** Ends a turn by a person's word. False if it has ended, or has begun and `unlessStarted`. A commit needs the same row, so only one wins. */
export async function endTurn(
  db: Queries,
  turn: { campaignId: string; turnId: string; attempt: number; unlessStarted: boolean },
  { status, reason }: { status: "CANCELLED" | "REJECTED"; reason: Reason },
): Promise<boolean> {
  const open =
    status === "REJECTED" ? eq(inbox.status, "HELD") : inArray(inbox.status, ["QUEUED", "GATHERED", "PAUSED", "HELD"]);
  const ended = await db
    .update(inbox)
    .set({ status, reason: canonical(reason) })
    .where(
      and(
        theTurn(turn.campaignId, turn.turnId),
        eq(inbox.attempt, turn.attempt),
        open,
        turn.unlessStarted ? eq(inbox.started, false) : undefined,
      ),
    );
  return ended.rowCount === 1;
}

/** Campaigns with a turn that has waited long enough for its job to be presumed lost. */
export async function campaignsLeftWaiting(db: Queries): Promise<string[]> {
  const rows = await db
    .selectDistinct({ id: inbox.campaignId })
    .from(inbox)
    .where(and(sql`${inbox.status} = 'QUEUED'`, lt(inbox.acceptedAt, sql`now() - interval '500 ms'`)));
  return rows.map(({ id }) => id);
}
