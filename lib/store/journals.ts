/** Durable runs' journals, checkpoints and receipts. Every write is conditional on the run's row, which holds the fence. */
import { and, eq, gt, lt, type SQL, sql } from "drizzle-orm";
import * as z from "zod";
import { childReceipt, runArtifact, runEvent, teamRun } from "../../db/schema/index.ts";
import type { CheckpointStore, JournalStore, ReceiptStore } from "../teams/durable/ports.ts";
import { ChildRecord } from "../teams/run/outcome.ts";
import { readConfiguration } from "./configuration.ts";
import type { Queries } from "./database.ts";

const theRun = (runId: string) => eq(teamRun.id, runId);
const Receipt = z.object({
  taskId: z.string(),
  index: z.number(),
  contextDigest: z.string(),
  value: z.json(),
  record: ChildRecord,
});

const texts = (values: string[]): SQL => sql`${sql.param(values)}::text[]`;

/** False if a commit could be lost in a power cut. */
export async function isFlushed(db: Queries): Promise<boolean> {
  const { fsync, synchronous_commit } = await readConfiguration(db);
  return fsync === "on" && synchronous_commit !== "off";
}

export const journalStore = (db: Queries): JournalStore => ({
  async read(runId, afterSeq) {
    const rows = await db
      .select({ line: runEvent.line })
      .from(runEvent)
      .where(and(eq(runEvent.runId, runId), gt(runEvent.seq, afterSeq)))
      .orderBy(runEvent.seq);
    return rows.map(({ line }) => line);
  },

  // One statement, so a worker that freezes holds no lock that its successor would wait for.
  async append(runId, { fence = null, events, artifacts }) {
    const after = (events[0]?.seq ?? 0) - 1;
    const state = events.findLast((event) => event.type === "legion/run-state")?.data.record.status ?? null;
    const { rowCount } = await db.execute(sql`
      WITH run AS (
        UPDATE team_run SET journal_seq = journal_seq + ${events.length}, journaled_at = now(), state = coalesce(${state}, state)
        WHERE id = ${runId} AND journal_seq = ${after} AND fence = coalesce(${fence}, fence) RETURNING id
      ), stored AS (
        INSERT INTO run_artifact (run_id, digest, text)
        SELECT run.id, a.* FROM run, unnest(${texts([...artifacts.keys()])}, ${texts([...artifacts.values()])}) a ON CONFLICT DO NOTHING
      )
      INSERT INTO run_event (run_id, seq, line)
      SELECT run.id, ${after}::bigint + e.n, e.line FROM run, unnest(${texts(events.map((event) => JSON.stringify(event)))}) WITH ORDINALITY e(line, n)`);
    if (rowCount) return "done";
    const [run] = await db.select({ fence: teamRun.fence }).from(teamRun).where(theRun(runId));
    return run && (fence ?? run.fence) === run.fence ? "behind" : "fenced";
  },

  async artifact(runId, digest) {
    const [found] = await db
      .select({ text: runArtifact.text })
      .from(runArtifact)
      .where(and(eq(runArtifact.runId, runId), eq(runArtifact.digest, digest)));
    if (!found) throw new Error(`run ${runId} has lost the artifact ${digest}`);
    return found.text;
  },
});

export const checkpointStore = (db: Queries): CheckpointStore => ({
  async load(runId) {
    const [run] = await db
      .select({ seq: teamRun.checkpointSeq, text: teamRun.checkpoint })
      .from(teamRun)
      .where(theRun(runId));
    return run?.text ? { seq: run.seq, checkpoint: JSON.parse(run.text) } : undefined;
  },
  async save(runId, seq, checkpoint) {
    await db
      .update(teamRun)
      .set({ checkpointSeq: seq, checkpoint: JSON.stringify(checkpoint) })
      .where(and(theRun(runId), lt(teamRun.checkpointSeq, seq)));
  },
});

export const receiptStore = (db: Queries): ReceiptStore => ({
  async list(runId) {
    const rows = await db
      .select({ receipt: childReceipt.receipt })
      .from(childReceipt)
      .where(eq(childReceipt.runId, runId));
    return rows.map(({ receipt }) => Receipt.parse(JSON.parse(receipt)));
  },
  async put(runId, fence, receipt) {
    const { rowCount } = await db.execute(sql`
      INSERT INTO child_receipt (run_id, task_id, index, receipt)
      SELECT id, ${receipt.taskId}, ${receipt.index}, ${JSON.stringify(receipt)} FROM team_run WHERE id = ${runId} AND fence = ${fence} FOR SHARE
      ON CONFLICT (run_id, task_id, index) DO UPDATE SET receipt = excluded.receipt`);
    return rowCount === 1;
  },
});

const isWanted = sql<boolean>`coalesce(${teamRun.wantedUntil} > now(), false)`;

/** Shuts out every earlier holder. A worker gets nothing while a controller is waiting, or the controller would never get in. */
export async function raiseFence(db: Queries, runId: string, isController: boolean): Promise<number | undefined> {
  const [raised] = await db
    .update(teamRun)
    .set({ fence: sql`${teamRun.fence} + 1`, wantedUntil: null })
    .where(and(theRun(runId), isController ? undefined : sql`NOT ${isWanted}`))
    .returning({ fence: teamRun.fence });
  return raised?.fence;
}

/** It lapses, in case the controller dies while it waits. */
export async function wantLease(db: Queries, runId: string): Promise<void> {
  await db.update(teamRun).set({ wantedUntil: sql`now() + interval '2 s'` }).where(theRun(runId));
}

export const leaseIsWanted = async (db: Queries, runId: string): Promise<boolean> =>
  (await db.$count(teamRun, and(theRun(runId), isWanted))) > 0;
