import { randomUUID } from "node:crypto";
import { Refusal } from "../../lib/campaign/refusal.ts";
import { endpoints, pathTo } from "../../lib/client/endpoints.ts";
import type { Run, RunNote, RunSummary } from "../../lib/client/run-shapes.ts";
import { durableHost } from "../../lib/server/durable.ts";
import type { Services } from "../../lib/server/services.ts";
import { checkpointStore, journalStore } from "../../lib/store/journals.ts";
import {
  askToCancel,
  CANCELLED_BY_GM,
  childrenOf,
  cutOff,
  endRun,
  findRun,
  isStopped,
  type ListedRun,
  outcomeOfRun,
  type StoredRun,
} from "../../lib/store/runs.ts";
import { type Control, control, sendNote } from "../../lib/teams/durable/control.ts";
import { Journal } from "../../lib/teams/durable/journal.ts";
import { inspect } from "../../lib/teams/journal/inspect.ts";
import type { Sender } from "./playing.ts";
import { accepted } from "./responses.ts";
import type { Watches } from "./watch.ts";

export const summaryOf = (run: ListedRun): RunSummary => ({
  run_id: run.id,
  name: run.name,
  turn_id: run.turnId,
  durable: run.state !== null,
  status: run.kind ?? (isStopped(run) && run.state ? run.state : run.pulseAt ? "running" : "queued"),
  input_tokens: run.inputTokens,
  output_tokens: run.outputTokens,
  created_at: run.createdAt.toISOString(),
  ended_at: run.endedAt?.toISOString() ?? null,
});

/** Where Team Runs are looked at, waited for and controlled. */
export class RunDesk {
  constructor(
    private readonly services: Services,
    private readonly watches: Watches<true>,
  ) {}

  async find(campaignId: string, runId: string): Promise<StoredRun> {
    const run = await findRun(this.services.db.queries, campaignId, runId);
    if (!run) throw new Refusal("not_found", "This campaign has no such run. GET …/runs lists them.");
    return run;
  }

  async findDurable(campaignId: string, runId: string): Promise<StoredRun> {
    const run = await this.find(campaignId, runId);
    if (run.state === null)
      throw new Refusal(
        "invalid_request",
        "That is an ordinary run. Only one with the durability `journal` can do this.",
      );
    return run;
  }

  async view(run: StoredRun, limit?: number): Promise<Run> {
    const { queries } = this.services.db;
    const journal =
      run.state === null
        ? undefined
        : await Journal.open({ journals: journalStore(queries), checkpoints: checkpointStore(queries) }, run.id);
    return {
      ...summaryOf(run),
      outcome: outcomeOfRun(run) ?? null,
      children: run.endedAt ? childrenOf(run).map(cutOff) : childrenOf(run),
      journal: journal && inspect(journal.view.projection, run.id, limit),
    };
  }

  /** Does `act`, then answers with the run once it has ended or stopped for the GM, or with 202 at the deadline. */
  async settle(campaignId: string, runId: string, deadline: number, act: () => Promise<void>): Promise<Run | Response> {
    const watch = this.watches.open(runId);
    try {
      await act();
      const settled = async () => {
        const run = await this.find(campaignId, runId);
        return run.endedAt || isStopped(run) ? this.view(run) : undefined;
      };
      const run = (await settled()) ?? (await this.watches.until(watch, deadline, settled));
      return (
        run ??
        accepted(
          summaryOf(await this.find(campaignId, runId)),
          pathTo(endpoints.awaitRun, { id: campaignId, run_id: runId }),
        )
      );
    } finally {
      watch.end();
    }
  }

  async cancel(sender: Sender, runId: string): Promise<Run | Response> {
    const { id, state } = await this.find(sender.campaignId, runId);
    if (state !== null) return this.control(sender, id, { action: "cancel", reason: CANCELLED_BY_GM });
    return this.settle(sender.campaignId, id, sender.deadline(), () => askToCancel(this.services.db.queries, id));
  }

  async control(sender: Sender, runId: string, asked: Control): Promise<Run | Response> {
    const { db, groupTeams, queues, announce } = this.services;
    const { campaignId } = sender;
    const deadline = sender.deadline();
    const run = await this.findDurable(campaignId, runId);
    // One that is being worked on needs no resuming, and has no reason to give up its lease.
    if (asked.action === "resume" && !isStopped(run))
      return this.settle(campaignId, runId, deadline, async () => void queues.enqueueRuns([runId]).catch(() => {}));
    const { catalog } = await groupTeams.forCampaign(campaignId);
    const outcome = await control(catalog, await durableHost(this.services, deadline), runId, asked).finally(() =>
      queues.enqueueRuns([runId]).catch(() => {}),
    );
    if (outcome) await endRun(db.queries, outcome);
    announce({ about: "job", jobId: runId });
    return asked.action === "resume"
      ? this.settle(campaignId, runId, deadline, async () => {})
      : this.view(await this.find(campaignId, runId));
  }

  async note(
    { campaignId, caller }: Sender,
    runId: string,
    { task_id, text, key = randomUUID() }: RunNote,
  ): Promise<Run> {
    await this.findDurable(campaignId, runId);
    await sendNote(await durableHost(this.services), runId, { taskId: task_id, text, key, sender: caller.role });
    return this.view(await this.find(campaignId, runId));
  }
}
