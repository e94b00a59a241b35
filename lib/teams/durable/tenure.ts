/** Holding a run: taking its lease, recovering it, and letting go. */
import * as z from "zod";
import type { Catalog } from "../catalog/compiled.ts";
import { Advancement } from "../catalog/schema.ts";
import { own } from "../journal/projection.ts";
import { type AttemptRecord, hasEnded } from "../journal/records.ts";
import type { Ending } from "../run/outcome.ts";
import type { Made } from "../run/stage.ts";
import type { Draft } from "./draft.ts";
import { finish, settle } from "./endings.ts";
import { Journal } from "./journal.ts";
import { noteMilestone } from "./milestones.ts";
import { type ChildReceipt, type DurableHost, type Lease, type LeaseStore, requireCapabilities } from "./ports.ts";
import { recover } from "./recovery.ts";

/** What a run was asked that its graph has no place for. The run's `contextDigest` names it. */
const Brief = z.object({ stableLength: z.number(), pace: Advancement.optional() });

export interface Tenure {
  journal: Journal;
  lease: Lease;
  brief: z.infer<typeof Brief>;
  receipts: ChildReceipt[];
  /** Takes a task's result, and notes any milestone that it makes. */
  accept(draft: Draft, attempt: AttemptRecord, made: Made): Ending | undefined;
  /** Recovers the run and then does `write`, all in one append. Neither happens to a run that has ended. */
  takeOver(write?: (draft: Draft) => void): Promise<void>;
}

/** Undefined if the lease could not be had. */
export async function withTenure<T>(
  offered: Partial<DurableHost>,
  catalog: Catalog,
  runId: string,
  how: Parameters<LeaseStore["acquire"]>[1],
  act: (tenure: Tenure) => Promise<T>,
): Promise<T | undefined> {
  const host = requireCapabilities(offered);
  const lease = await host.leases.acquire(runId, how);
  if (!lease) return undefined;
  try {
    const journal = await Journal.open(host, runId, lease.fence);
    const { run, state } = journal.view;
    const brief = await journal.artifact(run.contextDigest ?? "", Brief);
    const receipts = Object.keys(state.attempts).length > 0 ? ((await host.receipts?.list(runId)) ?? []) : [];
    const accept: Tenure["accept"] = (draft, attempt, made) => {
      const node = own(draft.graph.nodes, attempt.taskId);
      const ending = node && settle(draft, attempt, node, made);
      if (node && !ending)
        noteMilestone(
          draft,
          node,
          made.artifact.value,
          brief.pace,
          catalog.strategies.get(run.strategyName)?.advancement,
        );
      return ending;
    };
    const takeOver: Tenure["takeOver"] = (write) =>
      journal.commit((draft) => {
        if (hasEnded(draft.run)) return;
        const ending = recover(draft, lease.fence, receipts, (attempt, made) => accept(draft, attempt, made));
        if (ending) finish(draft, ending);
        else write?.(draft);
      });
    const result = await act({ journal, lease, brief, receipts, accept, takeOver });
    await journal.checkpoint();
    return result;
  } finally {
    await lease.release();
  }
}
