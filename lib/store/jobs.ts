import { and, desc, eq, inArray, isNotNull, isNull, lt, notExists, type SQL, sql } from "drizzle-orm";
import * as z from "zod";
import { blobChunk, job } from "../../db/schema/index.ts";
import { canonical, type Json, parseJson, type Writable } from "../campaign/json.ts";
import { Refusal } from "../campaign/refusal.ts";
import { Reason } from "../campaign/shapes.ts";
import { AUDIENCES } from "../campaign/view.ts";
import { deleteBlob } from "./blobs.ts";
import type { Queries } from "./database.ts";

const Task = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("import"), title: z.string().optional(), groupId: z.string().optional() }),
  z.object({ kind: z.literal("export"), campaignId: z.string(), audience: z.enum(AUDIENCES) }),
  z.object({
    kind: z.literal("verify"),
    campaignId: z.string(),
    audience: z.enum(AUDIENCES),
    expectHash: z.string().optional(),
  }),
  z.object({
    kind: z.literal("fork"),
    campaignId: z.string(),
    seq: z.number(),
    title: z.string(),
    /** Of the token that the new campaign's GM has been given. */
    tokenHash: z.string(),
  }),
]);
export type Task = z.infer<typeof Task>;

/** The names of a job's blobs. */
export const UPLOAD = "upload";
export const ARTIFACT = "artifact";

const MAX_UNFINISHED = 16;
const MAX_IMPORTS = 4;
const KEPT_EXPORTS = 16;
const KEPT_FOR = sql`now() - interval '24 hours'`;

export interface Job {
  id: string;
  task: Task;
  starts: number;
  ended: { result: Json } | { reason: Reason } | undefined;
}

function jobOf({ id, task, starts, result, reason }: typeof job.$inferSelect): Job {
  const ended = reason
    ? { reason: Reason.parse(parseJson(reason)) }
    : result
      ? { result: parseJson(result) }
      : undefined;
  return { id, task: Task.parse(parseJson(task)), starts, ended };
}

const unfinished = isNull(job.finishedAt);

export async function createJob(db: Queries, id: string, task: Task): Promise<void> {
  const campaignId = task.kind === "import" ? null : task.campaignId;
  if (campaignId && (await db.$count(job, and(unfinished, eq(job.campaignId, campaignId)))) >= MAX_UNFINISHED) {
    throw new Refusal(
      "queue_full",
      `This campaign has ${MAX_UNFINISHED} exports, forks and checks waiting. Let some finish.`,
    );
  }
  const groupId = task.kind === "import" ? task.groupId : undefined;
  await db.insert(job).values({ id, campaignId, groupId, task: canonical(task) });
}

/** Their uploads count against no quota until they are campaigns. */
export async function checkRoomForImport(db: Queries, groupId: string): Promise<void> {
  if ((await db.$count(job, and(unfinished, eq(job.groupId, groupId)))) >= MAX_IMPORTS)
    throw new Refusal("queue_full", `This group has ${MAX_IMPORTS} imports waiting. Let one finish.`);
}

export async function findJob(db: Queries, id: string): Promise<Job | undefined> {
  return (await db.select().from(job).where(eq(job.id, id))).map(jobOf)[0];
}

/** Counts a start. Undefined if the job has ended already. */
export async function startJob(db: Queries, id: string): Promise<Job | undefined> {
  const started = await db
    .update(job)
    .set({ starts: sql`${job.starts} + 1` })
    .where(and(eq(job.id, id), unfinished))
    .returning();
  return started.map(jobOf)[0];
}

/**
 * Ends a job with what `store` gives, in one transaction with whatever `store` writes. A job can be running twice
 * after a fault; then the second to arrive stores nothing.
 */
export async function finishJob(
  db: Queries,
  id: string,
  store: (tx: Queries) => Promise<{ result: Writable } | { reason: Reason }>,
): Promise<void> {
  await db.transaction(async (tx) => {
    const [open] = await tx
      .select({ id: job.id })
      .from(job)
      .where(and(eq(job.id, id), unfinished))
      .for("update");
    if (!open) return;
    const ended = await store(tx);
    const outcome = "result" in ended ? { result: canonical(ended.result) } : { reason: canonical(ended.reason) };
    await tx
      .update(job)
      .set({ ...outcome, finishedAt: sql`clock_timestamp()` })
      .where(eq(job.id, id));
    await deleteBlob(tx, id, UPLOAD);
  });
}

export async function unfinishedJobs(db: Queries): Promise<string[]> {
  const jobs = await db.select({ id: job.id }).from(job).where(unfinished).orderBy(job.createdAt).limit(1000);
  return jobs.map(({ id }) => id);
}

async function dropJobs(tx: Queries, which: SQL): Promise<void> {
  const owners = tx.select({ id: job.id }).from(job).where(which);
  await tx.delete(blobChunk).where(and(eq(blobChunk.name, ARTIFACT), inArray(blobChunk.owner, owners)));
  await tx.delete(job).where(which);
}

/** Makes room for one more export. They count against no quota, so that a full group can always leave. */
export function dropSurplusExports(tx: Queries, task: Task & { kind: "export" }): Promise<void> {
  const alike = and(eq(job.campaignId, task.campaignId), eq(job.task, canonical(task)), isNotNull(job.finishedAt));
  const surplus = tx
    .select({ id: job.id })
    .from(job)
    .where(alike)
    .orderBy(desc(job.finishedAt))
    .offset(KEPT_EXPORTS - 1);
  return dropJobs(tx, inArray(job.id, surplus));
}

/** Forgets old jobs with their exports, and uploads whose process died before it made their job. */
export async function dropOldJobs(db: Queries): Promise<void> {
  await db.transaction(async (tx) => {
    await dropJobs(tx, lt(job.finishedAt, KEPT_FOR));
    const ownerless = notExists(tx.select().from(job).where(eq(job.id, blobChunk.owner)));
    await tx.delete(blobChunk).where(and(eq(blobChunk.name, UPLOAD), lt(blobChunk.createdAt, KEPT_FOR), ownerless));
  });
}
