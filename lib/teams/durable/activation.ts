/** Runs a durable run's tasks for as long as one lease lasts. Each task is an ordinary stage. */
import * as z from "zod";
import type { Catalog } from "../catalog/compiled.ts";
import { digest } from "../digest.ts";
import { type Node, stageOf } from "../journal/graph.ts";
import { readyTasks, startedAgents } from "../journal/inspect.ts";
import { own } from "../journal/projection.ts";
import { type ArtifactRef, type AttemptRecord, hasEnded, isFinal } from "../journal/records.ts";
import type { Host } from "../ports.ts";
import { deadlinePassed, type Ending, failure, type Outcome } from "../run/outcome.ts";
import type { RunOptions } from "../run/run.ts";
import { runStage } from "../run/stage.ts";
import type { Draft } from "./draft.ts";
import { finish, madeSoFar, openAttempts, outcomeIn } from "./endings.ts";
import { leaseLost } from "./journal.ts";
import { advanceMail, storeContext } from "./mailbox.ts";
import { closeContinuation, msLeft, owesPause, spoilage, suspend } from "./milestones.ts";
import type { DurableHost } from "./ports.ts";
import { type Tenure, withTenure } from "./tenure.ts";

const failed = (message: string, node?: Node): Ending => ({
  kind: "failed",
  failure: failure({ stage: node?.taskId ?? "", member: node?.member ?? "", code: "EXECUTION_FAILED" }, message),
});

/** Ends a run that cannot go on: it has waited too long, or this catalog is not the one that it began under. */
export function endIfSpoiled(draft: Draft, catalog: Catalog): boolean {
  const reason = spoilage(draft, catalog);
  if (!reason && draft.graph.generationId === catalog.generationId) return false;
  if (reason) closeContinuation(draft, { reason });
  finish(
    draft,
    reason === "expired"
      ? { kind: "cancelled", reason: "Nobody resumed the run within a day." }
      : failed("The catalog has changed since the run began."),
  );
  return true;
}

class Activation {
  readonly #stop = new AbortController();
  readonly #signal: AbortSignal;
  readonly #running = new Set<Promise<void>>();
  #ending: Ending | undefined;
  #fault: unknown;
  #starts = 0;

  constructor(
    private readonly tenure: Tenure,
    private readonly catalog: Catalog,
    private readonly host: Host,
    private readonly options: RunOptions,
  ) {
    this.#signal = AbortSignal.any([this.#stop.signal, tenure.lease.lost, ...(options.signal ? [options.signal] : [])]);
  }

  async run(): Promise<void> {
    const { journal, lease } = this.tenure;
    const late = () => this.#end(deadlinePassed(journal.view.graph.limits));
    const deadline = setTimeout(late, Math.max(0, msLeft(journal.view)));
    if (msLeft(journal.view) <= 0) late();
    do {
      await this.#startWhatIsReady().catch((error) => this.#break(error));
    } while (this.#running.size > 0 && (await Promise.race(this.#running).then(() => true)));
    clearTimeout(deadline);
    if (this.#fault) throw this.#fault;
    await journal.commit((draft) => {
      if (this.#ending || Object.values(draft.state.tasks).every(isFinal)) finish(draft, this.#ending);
      else if (owesPause(draft) && openAttempts(draft).length === 0) suspend(draft, lease, this.catalog);
    });
  }

  /** The first cause wins. Once the caller has let go of the run, its children's failures are only that. */
  #end(ending: Ending): void {
    if (!this.#signal.aborted) this.#ending = ending;
    this.#stop.abort();
  }

  #break(error: unknown): void {
    this.#fault ??= error;
    this.#stop.abort();
  }

  async #startWhatIsReady(): Promise<void> {
    const { journal, lease } = this.tenure;
    const { maxStartsPerActivation, maxConcurrentTasks } = this.catalog.config.durableRunPolicy;
    for (;;) {
      const { view } = journal;
      const busy = openAttempts(view).reduce(
        (sum, { taskId }) => sum + (own(view.graph.nodes, taskId)?.agentCount ?? 0),
        0,
      );
      const node = readyTasks(view.state).find(
        ({ agentCount }) => busy + agentCount <= view.graph.limits.maxConcurrent,
      );
      if (
        !node ||
        this.#signal.aborted ||
        owesPause(view) ||
        this.#starts >= maxStartsPerActivation ||
        this.#running.size >= maxConcurrentTasks
      )
        return;
      if (startedAgents(view.state) + node.agentCount > view.graph.limits.maxAgents)
        return this.#end(
          failed(`With its retries, the run would start more than its ${view.graph.limits.maxAgents} agents.`, node),
        );
      if (await lease.isWanted()) return;
      const prepared = await journal.commit((draft) =>
        advanceMail(draft, node.taskId, lease) ? undefined : this.#prepare(draft, node),
      );
      if (!prepared) continue;
      this.#starts++;
      const task = this.#attempt(node, prepared.attempt, prepared.notes)
        .catch((error) => this.#break(error))
        .finally(() => this.#running.delete(task));
      this.#running.add(task);
    }
  }

  #prepare(draft: Draft, { taskId, profile, effectClass }: Node): { attempt: AttemptRecord; notes: ArtifactRef[] } {
    const { fence, owner } = this.tenure.lease;
    const { contextDigest, notes } = storeContext(draft, taskId);
    const attempt: AttemptRecord = {
      schemaVersion: 1,
      attemptId: `attempt-${Object.keys(draft.state.attempts).length + 1}`,
      taskId,
      planVersion: draft.run.currentPlanVersion,
      generation: draft.task(taskId).generation,
      fence,
      owner,
      effectClass,
      profile,
      routePlanDigest: digest(this.catalog.profiles.get(profile)?.routes ?? []),
      status: "prepared",
      environmentDigest: draft.run.environmentDigest,
      contextDigest,
      childSessionIds: [],
      updatedAt: draft.now,
    };
    draft.putAttempt(attempt);
    draft.changeTask(taskId, { status: "running", currentAttempt: attempt.attemptId, contextDigest });
    return { attempt, notes };
  }

  async #attempt(node: Node, attempt: AttemptRecord, notes: ArtifactRef[]): Promise<void> {
    const { journal, brief, receipts, accept } = this.tenure;
    const { onRecord = () => {}, onText } = this.options;
    const { taskId, fence, contextDigest = "" } = attempt;
    const profile = this.catalog.profiles.get(node.profile);
    if (!profile) return this.#end(failed(`The catalog has no Profile ${node.profile}.`, node));
    const made = await runStage(stageOf(node), {
      host: this.host,
      profile,
      objective: await journal.artifact(journal.view.graph.objectiveDigest, z.string()),
      stableLength: brief.stableLength,
      artifacts: (await madeSoFar(journal)).artifacts,
      notes: await Promise.all(notes.map((note) => journal.artifact(note.digest, z.string()))),
      signal: this.#signal,
      finished: new Map(
        receipts
          .filter((one) => one.taskId === taskId && one.contextDigest === contextDigest)
          .map(({ index, value }) => [index, value]),
      ),
      keep: async (record, value) => {
        const receipt = { taskId, index: record.index, contextDigest, value, record };
        await journal.host.receipts?.put(journal.runId, fence, receipt).then(
          (kept) => kept || this.#break(leaseLost()),
          (error) => this.#break(error),
        );
      },
      onRecord,
      onText: onText && ((text) => onText(taskId, text)),
      onFatal: (cause) => this.#end({ kind: "failed", failure: cause }),
    });
    const ending = made && (await journal.commit((draft) => accept(draft, attempt, made)));
    if (ending) this.#end(ending);
  }
}

/**
 * Gives the outcome once the run has one. Otherwise it is `stopped` for a person, `busy` under another lease, or still
 * `open`, and should be activated again. Aborting `signal` only lets go of the run: cancelling it is a control action.
 */
export async function activate(
  catalog: Catalog,
  host: Host,
  durable: Partial<DurableHost>,
  options: RunOptions,
): Promise<Outcome | "stopped" | "busy" | "open"> {
  const reached = await withTenure(durable, catalog, options.runId, "try", async (tenure) => {
    const { journal, receipts, takeOver } = tenure;
    for (const { record } of receipts) options.onRecord?.(record);
    await takeOver((draft) => endIfSpoiled(draft, catalog));
    if (journal.view.run.status === "active") await new Activation(tenure, catalog, host, options).run();
    const { run } = journal.view;
    return hasEnded(run) ? outcomeIn(journal) : run.status === "active" ? "open" : "stopped";
  });
  return reached ?? "busy";
}
