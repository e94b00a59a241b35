import { and, desc, eq, getTableColumns, isNull, lt, sql } from "drizzle-orm";
import * as z from "zod";
import { teamRun } from "../../db/schema/index.ts";
import { Refusal } from "../campaign/refusal.ts";
import { CONTINUATION_MS } from "../teams/durable/milestones.ts";
import { ChildRecord, failure, Outcome, RunId } from "../teams/run/outcome.ts";
import type { Queries } from "./database.ts";
import type { Group } from "./groups.ts";
import { checkDailyTokens } from "./quotas.ts";

export type StoredRun = typeof teamRun.$inferSelect;
export type NewRun = Pick<StoredRun, "campaignId" | "name" | "planDigest"> & { id: RunId };

const MAX_OPEN = 16;
const open = isNull(teamRun.endedAt);

export const childrenOf = (run: StoredRun): ChildRecord[] => z.array(ChildRecord).parse(JSON.parse(run.children));
export const outcomeOfRun = (run: StoredRun): Outcome | undefined =>
  run.outcome ? Outcome.parse(JSON.parse(run.outcome)) : undefined;

/** A child that was running when its worker lost the run. */
export const cutOff = (child: ChildRecord): ChildRecord =>
  child.status === "running" ? { ...child, status: "aborted", endedAt: child.startedAt } : child;

/** It waits for the GM. */
export const isStopped = ({ state }: Pick<StoredRun, "state">): boolean =>
  state === "suspended" || state === "needs-attention";

export async function checkRoomForRun(db: Queries, campaignId: string): Promise<void> {
  if ((await db.$count(teamRun, and(open, eq(teamRun.campaignId, campaignId)))) >= MAX_OPEN)
    throw new Refusal("queue_full", `This campaign has ${MAX_OPEN} runs under way. Let one end, or cancel it.`);
}

/** A caller's run, to wait for a worker. */
export async function queueRun(db: Queries, run: NewRun, request: string): Promise<void> {
  await db.insert(teamRun).values({ ...run, request });
}

/** False if it is there already. */
export async function openDurableRun(
  db: Queries,
  run: NewRun & { turnId?: string; turnSeq?: number },
): Promise<boolean> {
  return (
    (
      await db
        .insert(teamRun)
        .values({ ...run, state: "created" })
        .onConflictDoNothing()
    ).rowCount === 1
  );
}

const isOrphan = sql<boolean>`(team_run.turn_seq IS NOT NULL AND NOT EXISTS (
  SELECT FROM inbox i WHERE i.campaign_id = team_run.campaign_id AND i.seq = team_run.turn_seq AND i.status = 'QUEUED'))`;

/** `orphaned`: the turn that it was for has left the line. */
export async function runById(db: Queries, id: string): Promise<(StoredRun & { orphaned: boolean }) | undefined> {
  return (
    await db
      .select({ ...getTableColumns(teamRun), orphaned: isOrphan })
      .from(teamRun)
      .where(eq(teamRun.id, id))
  )[0];
}

/** Durable runs that no worker is seeing to: left by one, orphaned, or suspended for longer than a continuation lasts. */
export async function untendedRuns(db: Queries): Promise<string[]> {
  const { state, pulseAt, turnSeq, journaledAt } = teamRun;
  const due = sql`CASE
    WHEN ${isOrphan} THEN true
    WHEN ${state} = 'suspended' THEN ${journaledAt} < now() - ${CONTINUATION_MS} * interval '1 ms'
    ELSE ${state} <> 'needs-attention' AND ${turnSeq} IS NULL AND coalesce(${pulseAt} < now() - interval '2 s', true) END`;
  return (await db.select({ id: teamRun.id }).from(teamRun).where(and(open, due))).map(({ id }) => id);
}

/** A run that this worker starts for itself. */
export async function beginRun(db: Queries, run: NewRun, turnId: string | undefined): Promise<void> {
  await db.insert(teamRun).values({ ...run, turnId, pulseAt: sql`now()` });
}

/** Only one worker ever gets a run, since an ordinary run is never tried twice. */
export async function takeRun(db: Queries, id: string): Promise<StoredRun | undefined> {
  const [taken] = await db
    .update(teamRun)
    .set({ pulseAt: sql`now()` })
    .where(and(eq(teamRun.id, id), open, isNull(teamRun.state), isNull(teamRun.pulseAt)))
    .returning();
  return taken;
}

/** Shows that these runs are alive, and gives those that should go on. */
export async function pulseRuns(db: Queries, ids: string[]): Promise<Set<string>> {
  const alive = await db
    .update(teamRun)
    .set({ pulseAt: sql`now()` })
    .where(and(sql`${teamRun.id} = ANY(${sql.param(ids)}::text[])`, open))
    .returning({ id: teamRun.id, cancelAsked: teamRun.cancelAsked });
  return new Set(alive.flatMap(({ id, cancelAsked }) => (cancelAsked ? [] : [id])));
}

const progressOf = (children: ChildRecord[]) => ({
  children: JSON.stringify(children),
  inputTokens: children.reduce((sum, { usage }) => sum + (usage?.inputTokens ?? 0), 0),
  outputTokens: children.reduce((sum, { usage }) => sum + (usage?.outputTokens ?? 0), 0),
});

/** With `whileOpen`, progress that arrives after the run's end does not overwrite its last word. */
export async function saveChildren(db: Queries, id: string, children: ChildRecord[], whileOpen = false): Promise<void> {
  await db
    .update(teamRun)
    .set(progressOf(children))
    .where(and(eq(teamRun.id, id), whileOpen ? open : undefined));
}

/** The first outcome stands. */
export async function endRun(db: Queries, outcome: Outcome, children?: ChildRecord[]): Promise<void> {
  await db
    .update(teamRun)
    .set({
      ...(children && progressOf(children)),
      kind: outcome.kind,
      outcome: JSON.stringify(outcome),
      endedAt: sql`now()`,
    })
    .where(and(eq(teamRun.id, outcome.runId), open));
}

const bare = ({ id, planDigest }: Pick<StoredRun, "id" | "planDigest">) => ({
  runId: RunId.parse(id),
  planDigest,
  artifacts: [],
});

export const failRun = (db: Queries, run: Pick<StoredRun, "id" | "planDigest">, message: string): Promise<void> =>
  endRun(db, {
    kind: "failed",
    failure: failure({ stage: "", member: "", code: "EXECUTION_FAILED" }, message),
    ...bare(run),
  });

export const CANCELLED_BY_GM = "The GM cancelled the run.";

/** A run under way is stopped by its worker, at its next pulse. One that no worker has taken ends here. */
export async function askToCancel(db: Queries, id: string): Promise<void> {
  await db
    .update(teamRun)
    .set({ cancelAsked: true })
    .where(and(eq(teamRun.id, id), open));
  const untaken = await takeRun(db, id);
  if (untaken) await endRun(db, { kind: "cancelled", reason: CANCELLED_BY_GM, ...bare(untaken) });
}

/** Fails the ordinary runs whose worker has gone, and gives those that no worker has taken yet. */
export async function sweepRuns(db: Queries): Promise<string[]> {
  const { id, planDigest, pulseAt } = teamRun;
  const runs = await db
    .select({ id, planDigest, pulseAt })
    .from(teamRun)
    .where(and(open, isNull(teamRun.state), sql`(${pulseAt} IS NULL OR ${pulseAt} < now() - interval '5 s')`));
  for (const run of runs) if (run.pulseAt) await failRun(db, run, "The worker was lost while the run was under way.");
  return runs.flatMap((run) => (run.pulseAt ? [] : [run.id]));
}

export async function findRun(db: Queries, campaignId: string, id: string): Promise<StoredRun | undefined> {
  if (!RunId.safeParse(id).success) return undefined;
  return (
    await db
      .select()
      .from(teamRun)
      .where(and(eq(teamRun.id, id), eq(teamRun.campaignId, campaignId)))
  )[0];
}

export type ListedRun = Omit<StoredRun, "children" | "outcome" | "request" | "checkpoint">;

/** Newest first, from before the run `before`. */
export function listRuns(
  db: Queries,
  campaignId: string,
  { limit, before, turnId }: { limit: number; before?: string; turnId?: string },
): Promise<ListedRun[]> {
  const { children, outcome, request, checkpoint, ...listed } = getTableColumns(teamRun);
  const place = sql`(${teamRun.createdAt}, ${teamRun.id})`;
  const edge = sql`(SELECT created_at, id FROM team_run WHERE id = ${before} AND campaign_id = ${campaignId})`;
  return db
    .select(listed)
    .from(teamRun)
    .where(
      and(
        eq(teamRun.campaignId, campaignId),
        before ? lt(place, edge) : undefined,
        turnId ? eq(teamRun.turnId, turnId) : undefined,
      ),
    )
    .orderBy(desc(teamRun.createdAt), desc(teamRun.id))
    .limit(limit);
}

/** Refuses to let another run start once the day's runs have used the campaign's allowance, or its group's. */
export async function checkTokenCap(
  db: Queries,
  campaignId: string,
  cap: number | null,
  group: Group | null,
): Promise<void> {
  if (group) checkDailyTokens(group);
  if (cap === null) return;
  const [today] = await db
    .select({ used: sql<number>`coalesce(sum(${teamRun.inputTokens} + ${teamRun.outputTokens}), 0)::bigint` })
    .from(teamRun)
    .where(and(eq(teamRun.campaignId, campaignId), sql`${teamRun.createdAt} >= date_trunc('day', now(), 'UTC')`));
  if ((today?.used ?? 0) < cap) return;
  throw new Refusal(
    "token_cap",
    `This campaign has used its ${cap} tokens for today. Play on after midnight UTC, or ask the GM to raise daily_token_cap.`,
  );
}
