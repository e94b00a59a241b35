import { and, eq, sql } from "drizzle-orm";
import { campaignHead, stateRow, storyRow } from "../../db/schema/index.ts";
import type { Decision } from "../campaign/decide.ts";
import { canonical } from "../campaign/json.ts";
import { isStory, parseRow } from "../campaign/rows.ts";
import type { Reason } from "../campaign/shapes.ts";
import { type Change, State, type Tip } from "../campaign/state.ts";
import { tipOf } from "../campaign/transaction.ts";
import { type Database, isOutage, type Queries, sqlState } from "./database.ts";
import { type Columns, namesOf, packedStatement } from "./packed.ts";
import { LOG_COLUMNS, type OwnedRow, ROW_COLUMNS } from "./tables.ts";

/** The right to commit to a campaign, and its state when that was granted. */
export interface Claim {
  fence: number;
  settledSeq: number;
  state: State;
}

/** Raises the fence, which shuts out whoever held the campaign before, and then reads the state. */
export async function claimCampaign(db: Queries, campaignId: string): Promise<Claim | undefined> {
  const [head] = await db
    .update(campaignHead)
    .set({ fence: sql`${campaignHead.fence} + 1` })
    .where(eq(campaignHead.campaignId, campaignId))
    .returning();
  if (!head) return undefined;
  const rows = await db
    .select({ data: stateRow.data })
    .from(stateRow)
    .where(eq(stateRow.campaignId, campaignId))
    .unionAll(
      db
        .select({ data: storyRow.data })
        .from(storyRow)
        .where(and(eq(storyRow.campaignId, campaignId), eq(storyRow.sealed, true))),
    );
  const tip = { seq: head.seq, head: head.head, hash: head.hash };
  const state = new State(tip, head.nextPosition, (row) => row.sealed || !isStory(row.kind));
  for (const { data } of rows) state.add(parseRow(data));
  return { fence: head.fence, settledSeq: head.settledSeq, state };
}

/** How one waiting turn ends. */
export type Settlement = { seq: number; turnKey: string } & (
  | { status: "COMMITTED"; decision: Decision }
  | { status: "REJECTED" | "FAILED"; reason: Reason }
);

/** A run of one campaign's turns, each decided on the state that the one before left. */
export interface Chain {
  campaignId: string;
  fence: number;
  from: Tip;
  nextPosition: number;
  settlements: Settlement[];
}

/** `overtaken`: the head, the fence or an inbox row is no longer as the chain assumed. */
export type Committed = "done" | "overtaken" | { error: unknown };

const OVERTAKEN = "TK001";

const HEAD_COLUMNS: Columns<{ chain: Chain; to: Tip }> = {
  campaign_id: ["uuid", ({ chain }) => chain.campaignId],
  fence: ["bigint", ({ chain }) => chain.fence],
  prior_head: ["text", ({ chain }) => chain.from.head],
  prior_hash: ["text", ({ chain }) => chain.from.hash],
  seq: ["bigint", ({ to }) => to.seq],
  head: ["text", ({ to }) => to.head],
  hash: ["text", ({ to }) => to.hash],
  next_position: ["bigint", ({ chain }) => chain.nextPosition],
  settled_seq: ["bigint", ({ chain }) => chain.settlements.at(-1)?.seq],
  commits: ["int", ({ chain, to }) => to.seq - chain.from.seq],
};

const TURN_COLUMNS: Columns<{ campaignId: string; turn: Settlement }> = {
  campaign_id: ["uuid", ({ campaignId }) => campaignId],
  turn_key: ["text", ({ turn }) => turn.turnKey],
  seq: ["bigint", ({ turn }) => turn.seq],
  status: ["text", ({ turn }) => turn.status],
  reason: ["text", ({ turn }) => (turn.status === "COMMITTED" ? undefined : canonical(turn.reason))],
  log_seq: ["bigint", ({ turn }) => (turn.status === "COMMITTED" ? turn.decision.transaction.seq : undefined)],
};

type Batch = ReturnType<typeof batchOf>;

// The contract's commit, as one statement. Step 3, validating the delta, is `decide`, whose verdict stands because
// the head that it saw is checked here. Projections are read from these rows under this head, so moving both
// together is steps 7 and 8. `still_holds` raises, and so undoes everything, unless its argument is true.
const COMMIT = packedStatement<Batch>(
  "commit",
  ({ table, value }) => `
    WITH heads AS MATERIALIZED ( -- steps 1, 2 and 6
      UPDATE campaign_head h
      SET seq = c.seq, state_head = c.head, transaction_hash = c.hash, next_position = c.next_position,
        settled_seq = c.settled_seq, event_seq = h.event_seq + c.commits,
        updated_at = CASE WHEN c.commits > 0 THEN now() ELSE h.updated_at END
      FROM ${table("c", HEAD_COLUMNS, (batch) => batch.heads)}
      WHERE h.campaign_id = c.campaign_id AND h.fence = c.fence
        AND h.state_head = c.prior_head AND h.transaction_hash = c.prior_hash
      RETURNING h.campaign_id, h.seq, h.event_seq, c.commits
    ), turns AS MATERIALIZED (
      UPDATE inbox i
      SET status = t.status, reason = t.reason, transaction_seq = t.log_seq,
        request = CASE WHEN t.log_seq IS NULL THEN i.request END
      FROM ${table("t", TURN_COLUMNS, (batch) => batch.turns)}
      WHERE (SELECT still_holds(count(*) = ${value((batch) => batch.heads.length)}) FROM heads)
        AND i.campaign_id = t.campaign_id AND i.turn_key = t.turn_key AND i.seq = t.seq AND i.status = 'QUEUED'
      RETURNING 1
    ), go AS MATERIALIZED (
      SELECT still_holds(count(*) = ${value((batch) => batch.turns.length)}) FROM turns
    ), told AS ( -- step 4
      INSERT INTO story_row (${namesOf(ROW_COLUMNS)})
      SELECT * FROM ${table("r", ROW_COLUMNS, (batch) => batch.story)} WHERE (TABLE go)
    ), changed AS (
      INSERT INTO state_row (${namesOf(ROW_COLUMNS)})
      SELECT * FROM ${table("r", ROW_COLUMNS, (batch) => batch.state)} WHERE (TABLE go)
      ON CONFLICT (campaign_id, kind, key)
      DO UPDATE SET sealed = excluded.sealed, position = excluded.position, data = excluded.data
    ), logged AS ( -- step 5
      INSERT INTO transaction_log (${namesOf(LOG_COLUMNS)})
      SELECT * FROM ${table("l", LOG_COLUMNS, (batch) => batch.log)} WHERE (TABLE go)
    ), announced AS (
      INSERT INTO event (campaign_id, seq, type, transaction_seq)
      SELECT h.campaign_id, h.event_seq - back, 'turn_committed', h.seq - back
      FROM heads h, generate_series(h.commits - 1, 0, -1) AS back WHERE (TABLE go)
    )
    TABLE go -- step 9`,
);

const decisionsOf = (chain: Chain): Decision[] =>
  chain.settlements.flatMap((turn) => (turn.status === "COMMITTED" ? [turn.decision] : []));

/** A statement can write a row only once, so a chain writes each state row as its last turn left it. */
function rowsOf(chains: Chain[]): { story: OwnedRow[]; state: OwnedRow[] } {
  const story: OwnedRow[] = [];
  const state: OwnedRow[] = [];
  for (const chain of chains) {
    const { campaignId } = chain;
    const latest = new Map<string, Change>();
    for (const change of decisionsOf(chain).flatMap(({ changes }) => changes)) {
      if (!isStory(change.kind)) latest.set(`${change.kind}:${change.id}`, change);
      else if (change.after) story.push({ campaignId, row: change.after });
    }
    for (const { after } of latest.values()) if (after) state.push({ campaignId, row: after });
  }
  return { story, state };
}

function batchOf(chains: Chain[]) {
  // Every process locks campaigns in id order.
  const heads = chains
    .toSorted((a, b) => (a.campaignId < b.campaignId ? -1 : 1))
    .map((chain) => {
      const last = decisionsOf(chain).at(-1);
      return { chain, to: last ? tipOf(last.transaction) : chain.from };
    });
  const turns = chains.flatMap(({ campaignId, settlements }) => settlements.map((turn) => ({ campaignId, turn })));
  const log = chains.flatMap((chain) =>
    decisionsOf(chain).map(({ transaction }) => ({ campaignId: chain.campaignId, transaction })),
  );
  return { heads, turns, log, ...rowsOf(chains) };
}

/**
 * Commits many campaigns' chains together. When the database refuses the batch it is halved, again and again, until
 * the chain at fault stands alone and the others have gone through.
 */
export async function commitChains(db: Database, chains: Chain[]): Promise<Committed[]> {
  try {
    await db.run(COMMIT, COMMIT.valuesOf(batchOf(chains)));
    return chains.map(() => "done");
  } catch (error) {
    if (chains.length === 1 || isOutage(error)) {
      return chains.map(() => (sqlState(error) === OVERTAKEN ? "overtaken" : { error }));
    }
    const half = chains.length >> 1;
    return [...(await commitChains(db, chains.slice(0, half))), ...(await commitChains(db, chains.slice(half)))];
  }
}
