import type { Decision } from "../campaign/decide.ts";
import { canonical } from "../campaign/json.ts";
import { isStory, refKey } from "../campaign/rows.ts";
import type { Reason } from "../campaign/shapes.ts";
import type { Change, Tip } from "../campaign/state.ts";
import { tipOf } from "../campaign/transaction.ts";
import { type Database, isOutage, sqlState } from "./database.ts";
import type { WaitingTurn } from "./inbox.ts";
import { type Columns, namesOf, packedStatement } from "./packed.ts";
import { LOG_COLUMNS, type OwnedRow, ROW_COLUMNS } from "./tables.ts";

/** How one waiting turn leaves the line. */
export type Settlement = Pick<WaitingTurn, "seq" | "attempt" | "turnKey"> &
  (
    | { status: "COMMITTED"; decision: Decision }
    | { status: "REJECTED" | "FAILED" | "HELD"; reason: Reason; docket?: string }
    | { status: "GATHERED" | "PAUSED"; docket?: string }
  );

/** A run of one campaign's turns, each decided on the state that the one before left. */
export interface Chain {
  campaignId: string;
  fence: number;
  from: Tip;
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
  settled_seq: ["bigint", ({ chain }) => Math.max(...chain.settlements.map(({ seq }) => seq))],
  commits: ["int", ({ chain, to }) => to.seq - chain.from.seq],
};

const TURN_COLUMNS: Columns<{ campaignId: string; turn: Settlement }> = {
  campaign_id: ["uuid", ({ campaignId }) => campaignId],
  turn_key: ["text", ({ turn }) => turn.turnKey],
  seq: ["bigint", ({ turn }) => turn.seq],
  status: ["text", ({ turn }) => turn.status],
  reason: ["text", ({ turn }) => ("reason" in turn ? canonical(turn.reason) : undefined)],
  docket: ["text", ({ turn }) => ("docket" in turn ? turn.docket : undefined)],
  log_seq: ["bigint", ({ turn }) => (turn.status === "COMMITTED" ? turn.decision.transaction.seq : undefined)],
};

type Batch = ReturnType<typeof batchOf>;

// The contract's commit, as one statement. Step 3, validating the delta, is `decide`, whose verdict stands because
// the head that it saw is checked here. Projections are read from these rows under this head, so moving both
// together is steps 7 and 8. `still_holds` raises, and so undoes everything, unless its argument is true.
const commit = (revising: boolean) =>
  packedStatement<Batch>(revising ? "commit_revising" : "commit", ({ table, value }) => {
    const upsert = (into: string, choose: (batch: Batch) => OwnedRow[]) => `
    INSERT INTO ${into} (${namesOf(ROW_COLUMNS)}) SELECT * FROM ${table("r", ROW_COLUMNS, choose)} WHERE (TABLE go)
    ON CONFLICT (campaign_id, kind, key)
    DO UPDATE SET sealed = excluded.sealed, position = excluded.position, data = excluded.data`;
    const remove = (from: string, choose: (batch: Batch) => OwnedRow[]) => `
    DELETE FROM ${from} o USING ${table("r", ROW_COLUMNS, choose)}
    WHERE (TABLE go) AND o.campaign_id = r.campaign_id AND o.kind = r.kind AND o.key = r.key`;
    // Few turns reveal, mend or remove a row, so the others do not carry these clauses.
    const revisions = revising
      ? `retold AS (${upsert("story_row", (batch) => batch.story.changed)}),
       untold AS (${remove("story_row", (batch) => batch.story.removed)}),
       cleared AS (${remove("state_row", (batch) => batch.state.removed)}),`
      : "";
    return `
    WITH heads AS MATERIALIZED ( -- steps 1, 2 and 6
      UPDATE campaign_head h
      SET seq = c.seq, state_head = c.head, transaction_hash = c.hash,
        settled_seq = c.settled_seq, event_seq = h.event_seq + c.commits,
        casts = CASE WHEN c.commits = 0 THEN h.casts END,
        updated_at = CASE WHEN c.commits > 0 THEN now() ELSE h.updated_at END
      FROM ${table("c", HEAD_COLUMNS, (batch) => batch.heads)}
      WHERE h.campaign_id = c.campaign_id AND h.fence = c.fence
        AND h.state_head = c.prior_head AND h.transaction_hash = c.prior_hash
      RETURNING h.campaign_id, h.seq, h.event_seq, c.commits
    ), turns AS MATERIALIZED (
      UPDATE inbox i
      SET status = t.status, reason = t.reason, docket = t.docket, transaction_seq = t.log_seq,
        request = CASE WHEN t.log_seq IS NULL THEN i.request END
      FROM ${table("t", TURN_COLUMNS, (batch) => batch.turns)}
      WHERE (SELECT still_holds(count(*) = ${value((batch) => batch.heads.length)}) FROM heads)
        AND i.campaign_id = t.campaign_id AND i.turn_key = t.turn_key AND i.seq = t.seq AND i.status = 'QUEUED'
      RETURNING 1
    ), go AS MATERIALIZED (
      SELECT still_holds(count(*) = ${value((batch) => batch.turns.length)}) FROM turns
    ), told AS ( -- step 4
      INSERT INTO story_row (${namesOf(ROW_COLUMNS)})
      SELECT * FROM ${table("r", ROW_COLUMNS, (batch) => batch.story.added)} WHERE (TABLE go)
    ), changed AS (${upsert("state_row", (batch) => batch.state.changed)}
    ), ${revisions} logged AS ( -- step 5
      INSERT INTO transaction_log (${namesOf(LOG_COLUMNS)})
      SELECT * FROM ${table("l", LOG_COLUMNS, (batch) => batch.log)} WHERE (TABLE go)
    ), announced AS (
      INSERT INTO event (campaign_id, seq, type, transaction_seq)
      SELECT h.campaign_id, h.event_seq - back, 'turn_committed', h.seq - back
      FROM heads h, generate_series(h.commits - 1, 0, -1) AS back WHERE (TABLE go)
    )
    TABLE go -- step 9`;
  });

const COMMIT = commit(false);
const COMMIT_REVISING = commit(true);

const decisionsOf = (chain: Chain): Decision[] =>
  chain.settlements.flatMap((turn) => (turn.status === "COMMITTED" ? [turn.decision] : []));

type Writes = Record<"added" | "changed" | "removed", OwnedRow[]>;

/** A statement can write a row only once, so a chain writes each row as its last turn left it. */
function rowsOf(chains: Chain[]): { story: Writes; state: Writes } {
  const story: Writes = { added: [], changed: [], removed: [] };
  const state: Writes = { added: [], changed: [], removed: [] };
  for (const chain of chains) {
    const { campaignId } = chain;
    const net = new Map<string, Change>();
    for (const change of decisionsOf(chain).flatMap(({ changes }) => changes)) {
      const earlier = net.get(refKey(change));
      // Two turns gave one id to a story row. Both are inserted, for the primary key to refuse.
      if (earlier?.after && !change.before && change.after) story.added.push({ campaignId, row: change.after });
      else net.set(refKey(change), earlier ? { ...change, before: earlier.before } : change);
    }
    for (const { kind, before, after } of net.values()) {
      const writes = isStory(kind) ? story : state;
      if (after) (before || writes === state ? writes.changed : writes.added).push({ campaignId, row: after });
      else if (before) writes.removed.push({ campaignId, row: before });
    }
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
    const batch = batchOf(chains);
    const revises = [batch.story.changed, batch.story.removed, batch.state.removed].some((rows) => rows.length > 0);
    const statement = revises ? COMMIT_REVISING : COMMIT;
    await db.run(statement, statement.valuesOf(batch));
    return chains.map(() => "done");
  } catch (error) {
    if (chains.length === 1 || isOutage(error)) {
      return chains.map(() => (sqlState(error) === OVERTAKEN ? "overtaken" : { error }));
    }
    const half = chains.length >> 1;
    return [...(await commitChains(db, chains.slice(0, half))), ...(await commitChains(db, chains.slice(half)))];
  }
}
