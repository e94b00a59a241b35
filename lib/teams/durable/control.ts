/** Beginning a durable run, and what a person can do to one. */
import type { Catalog } from "../catalog/compiled.ts";
import { TeamsError } from "../error.ts";
import { graphOf, type Node } from "../journal/graph.ts";
import { judgeDelta } from "../journal/plan-delta.ts";
import { own } from "../journal/projection.ts";
import { hasEnded, isFinal } from "../journal/records.ts";
import { openPlan, type Plan } from "../plan.ts";
import type { Outcome } from "../run/outcome.ts";
import { endIfSpoiled } from "./activation.ts";
import type { Draft } from "./draft.ts";
import { finish, outcomeIn } from "./endings.ts";
import { Journal } from "./journal.ts";
import { discardMail, enqueue, type Note } from "./mailbox.ts";
import { authorityOf, closeContinuation, type Pace, suspend } from "./milestones.ts";
import { type DurableHost, type Lease, requireCapabilities } from "./ports.ts";
import { withTenure } from "./tenure.ts";

const BOUNDS = { maxNodes: 32, maxPlanVersions: 16 };

/** Writes the run's first events, unless it has them. Nothing is called until it is activated. */
export async function createRun(
  catalog: Catalog,
  plan: Plan,
  host: Partial<DurableHost>,
  asked: { runId: string; pace?: Pace; stableLength?: number },
): Promise<void> {
  const body = openPlan(plan, catalog);
  const { runId, pace = body.strategy.advancement?.advancement, stableLength = 0 } = asked;
  const graph = graphOf(body, catalog);
  await (await Journal.open(requireCapabilities(host), runId)).commit((draft) => {
    if (draft.state.run) return;
    draft.store("objective", body.objective);
    const statement = body.objective.slice(0, 500).toWellFormed();
    const goal = {
      version: 1,
      statement,
      acceptance: [`${graph.completion.artifact} is made.`],
      constraints: [],
      nonGoals: [],
      authorityDigest: authorityOf(catalog, graph.team).digest,
    };
    const record = {
      schemaVersion: 1 as const,
      runId,
      anchorSessionId: runId,
      strategyName: graph.strategy,
      strategyPlanDigest: body.planDigest,
      catalogDigest: graph.catalogDigest,
      goalVersion: 1,
      goal,
      currentPlanVersion: 1,
      status: "created" as const,
      environmentDigest: graph.environmentDigest,
      contextDigest: draft.store("brief", { stableLength, pace }).digest,
      createdAt: draft.now,
      updatedAt: draft.now,
    };
    draft.add({ type: "legion/run-state", data: { record } });
    draft.putPlan(graph);
    for (const taskId of Object.keys(graph.nodes)) draft.changeTask(taskId, {});
  });
}

export async function sendNote(host: Partial<DurableHost>, runId: string, note: Note): Promise<void> {
  await (await Journal.open(requireCapabilities(host), runId)).commit((draft) => enqueue(draft, note));
}

function objectionTo(
  { profiles, teams }: Catalog,
  team: string,
  { profile, member, output, agentCount }: Node,
): string | undefined {
  const { result, inactive } = profiles.get(profile) ?? {};
  const widest = teams.get(team)?.members.find(({ slot }) => slot === member)?.maxParticipants ?? 0;
  if (result?.name !== output.contract) return `the Profile gives ${result?.name}`;
  return agentCount > widest ? `the slot takes ${widest} at most` : inactive;
}

function steer(draft: Draft, lease: Lease, catalog: Catalog, proposal: unknown): void {
  const { team } = draft.graph;
  const judged = judgeDelta(draft.state, draft.graph, proposal, {
    ...BOUNDS,
    authority: authorityOf(catalog, team),
    objection: (node) => objectionTo(catalog, team, node),
  });
  if (!judged.accepted) throw new TeamsError("PLAN_DELTA_REFUSED", `${judged.reason}: ${judged.detail}`);
  const { graph, delta } = judged;
  draft.putPlan(graph);
  draft.changeRun({ currentPlanVersion: graph.planVersion });
  draft.decide("plan-change", delta.reason, delta);
  const unfinished = Object.values(draft.state.tasks)
    .filter((task) => !isFinal(task))
    .map(({ taskId }) => taskId);
  const added = Object.keys(graph.nodes).filter((taskId) => !own(draft.state.tasks, taskId));
  for (const taskId of [...unfinished, ...added]) {
    const stays = own(graph.nodes, taskId) !== undefined;
    if (!stays) discardMail(draft, taskId, "superseded");
    draft.changeTask(taskId, stays ? {} : { status: "superseded" });
  }
  if (draft.run.status !== "suspended") return;
  closeContinuation(draft, { reason: "plan-changed" });
  suspend(draft, lease, catalog);
}

export type Control =
  { action: "resume" } | { action: "cancel"; reason: string } | { action: "steer"; proposal: unknown };

/** Gives the outcome if the run has ended. Otherwise, unless it is suspended, it is for the Host to activate it. */
export async function control(
  catalog: Catalog,
  host: Partial<DurableHost>,
  runId: string,
  asked: Control,
): Promise<Outcome | undefined> {
  const done = await withTenure(
    host,
    catalog,
    runId,
    asked.action === "cancel" ? "seize" : "ask",
    async ({ journal, lease, takeOver }) => {
      if (asked.action === "steer" && hasEnded(journal.view.run))
        throw new TeamsError("PLAN_DELTA_REFUSED", "history-rewrite: the run has ended");
      await takeOver((draft) => {
        if (asked.action === "cancel") return finish(draft, { kind: "cancelled", reason: asked.reason });
        if (endIfSpoiled(draft, catalog)) return;
        if (asked.action === "steer") return steer(draft, lease, catalog, asked.proposal);
        if (draft.run.status !== "suspended") return;
        closeContinuation(draft, { consumingFence: lease.fence });
        draft.changeRun({ status: "active" });
      });
      return { outcome: hasEnded(journal.view.run) ? await outcomeIn(journal) : undefined };
    },
  );
  if (!done)
    throw new TeamsError("RUN_BUSY", "a task is still running, and the run cannot be changed until it ends. Try again");
  return done.outcome;
}
