/** What a Host gives to durable runs. */
import { TeamsError } from "../error.ts";
import type { RunEvent } from "../journal/events.ts";
import type { Owner } from "../journal/records.ts";
import type { ChildRecord, Value } from "../run/outcome.ts";

export interface Append {
  /** Absent only where no lease is needed: to begin a run, or to queue mail. */
  fence: number | undefined;
  events: RunEvent[];
  /** JSON texts by digest, stored with the events or not at all. */
  artifacts: Map<string, string>;
}

/** Each run has a journal of its own, numbered from 0. */
export interface JournalStore {
  /** As lines of JSON. */
  read(runId: string, afterSeq: number): Promise<string[]>;
  /** Atomic, and durable when it returns. `behind`: somebody else has appended first. */
  append(runId: string, append: Append): Promise<"done" | "behind" | "fenced">;
  artifact(runId: string, digest: string): Promise<string>;
}

export interface CheckpointStore {
  load(runId: string): Promise<{ seq: number; checkpoint: unknown } | undefined>;
  save(runId: string, seq: number, checkpoint: unknown): Promise<void>;
}

export interface Lease {
  /** Higher than any granted before. Renewing keeps it. */
  fence: number;
  owner: Owner;
  /** Aborts if the Host could not renew it. */
  lost: AbortSignal;
  /** True while a controller is waiting for it. */
  isWanted(): Promise<boolean>;
  release(): Promise<void>;
}

export interface LeaseStore {
  /** `ask` has the holder finish what is running and let go. `seize` does not wait. Undefined if it could not be had. */
  acquire(runId: string, how: "try" | "ask" | "seize"): Promise<Lease | undefined>;
}

/** Proof that one child finished, so that it is not called again. */
export interface ChildReceipt {
  taskId: string;
  index: number;
  contextDigest: string;
  value: Value;
  record: ChildRecord;
}

export interface ReceiptStore {
  list(runId: string): Promise<ChildReceipt[]>;
  /** False, and nothing is kept, under a fence that is no longer the run's. */
  put(runId: string, fence: number, receipt: ChildReceipt): Promise<boolean>;
}

export interface DurableHost {
  journals: JournalStore;
  checkpoints: CheckpointStore;
  leases: LeaseStore;
  /** Without it, a task that was cut off repeats all its children. */
  receipts?: ReceiptStore;
}

/** Call it before any write. A durable run never falls back to an ordinary one. */
export function requireCapabilities({ journals, checkpoints, leases, receipts }: Partial<DurableHost>): DurableHost {
  if (!journals)
    throw new TeamsError(
      "LEGION_DURABLE_FLUSH_UNAVAILABLE",
      "the Host has no journal that is flushed to disk, so nothing was written",
    );
  if (!checkpoints)
    throw new TeamsError(
      "LEGION_SESSION_PROJECTION_UNAVAILABLE",
      "the Host cannot keep the projection, so nothing was written",
    );
  if (!leases)
    throw new TeamsError(
      "LEGION_DURABLE_COORDINATION_UNAVAILABLE",
      "the Host cannot grant leases, so nothing was written",
    );
  return { journals, checkpoints, leases, receipts };
}

/** What is missing but not required. No Host has a way to admit runs by cost. */
export const advisories = ({ receipts }: Partial<DurableHost>): string[] => [
  "LEGION_GLOBAL_ADMISSION_UNAVAILABLE",
  ...(receipts ? [] : ["LEGION_DURABLE_CHILD_RECEIPT_UNAVAILABLE"]),
];
