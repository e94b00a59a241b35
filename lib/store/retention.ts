/** Forgets working records that have served. The log, the rows and the files are never touched. */
import { type SQL, sql } from "drizzle-orm";
import type { Queries } from "./database.ts";
import { dropOldJobs } from "./jobs.ts";

export interface Retention {
  days: number;
  auditDays: number;
}

/** Short statements, so that none holds up vacuum or a shutdown. */
const BATCH = 2000;

const ago = (days: number) => sql`now() - ${days} * interval '1 day'`;

/** Each deletes one batch. */
const sweeps = ({ days, auditDays }: Retention): SQL[] => [
  // From the front of each outbox, so that what stays has no gap, and never past an outlet that is still to be served.
  sql`DELETE FROM event WHERE (campaign_id, seq) IN (
    SELECT e.campaign_id, e.seq FROM campaign_head h, LATERAL (
      SELECT campaign_id, seq, bool_and(at < ${ago(days)}) OVER (ORDER BY seq) AS old FROM (
        SELECT campaign_id, seq, at FROM event WHERE campaign_id = h.campaign_id AND seq <= coalesce(
          (SELECT min(cursor) FROM outlet WHERE campaign_id = h.campaign_id AND disabled_at IS NULL), h.event_seq)
        ORDER BY seq LIMIT ${BATCH}) front
    ) e
    WHERE e.old AND (SELECT at FROM event WHERE campaign_id = h.campaign_id ORDER BY seq LIMIT 1) < ${ago(days)}
    LIMIT ${BATCH})`,
  // Journals, artifacts and receipts go with their run.
  sql`DELETE FROM team_run WHERE id IN (SELECT id FROM team_run WHERE ended_at < ${ago(days)} LIMIT ${BATCH / 10})`,
  // A turn that a person withdrew or rejected stays, since sending it again must never play it.
  sql`DELETE FROM inbox WHERE (campaign_id, turn_key) IN (
    SELECT campaign_id, turn_key FROM inbox
    WHERE status IN ('REJECTED', 'FAILED') AND accepted_at < ${ago(days)} AND reason NOT LIKE '%"code":"turn_rejected"%'
    LIMIT ${BATCH} FOR UPDATE SKIP LOCKED)`,
  sql`DELETE FROM audit WHERE id IN (SELECT id FROM audit WHERE at < ${ago(auditDays)} LIMIT ${BATCH})`,
];

export async function dropWhatIsOld(db: Queries, retention: Retention, signal: AbortSignal): Promise<void> {
  await dropOldJobs(db);
  for (const sweep of sweeps(retention)) while (!signal.aborted && (await db.execute(sweep)).rowCount);
}
