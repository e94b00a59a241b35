import * as z from "zod";
import { type Graph, nodesOf, sortedBy } from "./graph.ts";
import { own, type Projection, type RunState, stateOf } from "./projection.ts";
import * as records from "./records.ts";

const [count, seqs] = [z.number(), z.array(z.number())];

export const Inspection = z.object({
  runId: z.string(),
  found: z.boolean(),
  run: records.RunRecord.optional(),
  currentPlan: records.PlanRecord.optional(),
  counts: z.record(z.string(), count),
  mailCounts: z.record(z.string(), count),
  artifacts: z.array(records.ArtifactRef),
  readyFrontier: z.array(z.string()),
  milestoneSequence: z.array(z.object({ seq: count.optional(), receipt: records.MilestoneRecord })),
  decisionSequence: z.array(z.object({ seq: count.optional(), decision: records.DecisionRecord })),
  failureSeqs: seqs,
  recoverySeqs: seqs,
  planChangeSeqs: seqs,
  metrics: z.object({
    acceptedArtifactBytes: count,
    startedAgents: count,
    attemptCount: count,
    terminalTaskCount: count,
  }),
  latestContextDigest: z.string().optional(),
  latestSharedPrefixDigest: z.string().optional(),
  tasks: z.array(records.TaskRecord),
  attempts: z.array(records.AttemptRecord),
  milestones: z.array(records.MilestoneRecord),
  currentStep: count.optional(),
  nextDecision: z.string().optional(),
  decisionSummary: z.string().optional(),
  retiredRisks: z.array(z.string()),
  truncated: z.boolean(),
});
export type Inspection = z.infer<typeof Inspection>;

export const currentGraph = ({ run, plans }: RunState): Graph | undefined =>
  run && own(plans, run.currentPlanVersion)?.graph;

/** The waiting tasks whose predecessors have all succeeded, in id order. */
export function readyTasks(state: RunState) {
  const { nodes = {}, edges = [] } = currentGraph(state) ?? {};
  return nodesOf({ nodes }).filter(({ taskId }) => {
    const task = own(state.tasks, taskId);
    return (
      task &&
      records.isWaiting(task) &&
      edges.every(({ from, to }) => to !== taskId || own(state.tasks, from)?.status === "succeeded")
    );
  });
}

/** Each attempt counts for its whole width, retries too. */
export const startedAgents = ({ attempts, plans }: RunState): number =>
  Object.values(attempts).reduce(
    (sum, { taskId, planVersion }) => sum + (own(own(plans, planVersion)?.graph?.nodes ?? {}, taskId)?.agentCount ?? 1),
    0,
  );

export const acceptedArtifacts = ({ tasks }: RunState): records.ArtifactRef[] =>
  sortedBy(
    Object.values(tasks).flatMap((task) => task.acceptedArtifacts),
    ({ name }) => name,
  );

/** `limit`, from 1 to 100, bounds the tasks, the attempts and the milestones. */
export function inspect(projection: Projection, runId: string, limit = 20): Inspection {
  const state = stateOf(projection, runId);
  const { run, plans, tasks, attempts, mail, continuations, milestones, decisions } = state;
  const counts = Object.fromEntries(
    Object.entries({ plans, tasks, attempts, mail, continuations, milestones, decisions }).map(([name, all]) => [
      name,
      Object.keys(all).length,
    ]),
  );
  const [allTasks, allAttempts, letters, artifacts] = [
    Object.values(tasks),
    Object.values(attempts),
    Object.values(mail),
    acceptedArtifacts(state),
  ];
  const read = letters
    .filter((letter) => "incorporatedAt" in letter)
    .sort((a, b) => a.incorporatedAt - b.incorporatedAt)
    .at(-1);
  const seqsOf = (kind: records.DecisionRecord["kind"]) =>
    state.decisionEventSeqs.filter((_, index) => decisions[index]?.kind === kind);
  const latest = milestones.at(-1);
  return {
    runId,
    found: run !== undefined,
    run,
    currentPlan: run && own(plans, run.currentPlanVersion),
    counts,
    mailCounts: Object.fromEntries(
      records.MailRecord.options.map(({ shape: { status } }) => [
        status.value,
        letters.filter((letter) => letter.status === status.value).length,
      ]),
    ),
    artifacts,
    readyFrontier: readyTasks(state).map(({ taskId }) => taskId),
    milestoneSequence: milestones
      .map((receipt, index) => ({ seq: state.milestoneEventSeqs[index], receipt }))
      .slice(-limit),
    decisionSequence: decisions.map((decision, index) => ({ seq: state.decisionEventSeqs[index], decision })),
    failureSeqs: seqsOf("failure"),
    recoverySeqs: seqsOf("recovery"),
    planChangeSeqs: seqsOf("plan-change"),
    metrics: {
      acceptedArtifactBytes: artifacts.reduce((sum, { byteLength }) => sum + byteLength, 0),
      startedAgents: startedAgents(state),
      attemptCount: allAttempts.length,
      terminalTaskCount: allTasks.filter(records.isFinal).length,
    },
    latestContextDigest: read?.contextManifestDigest,
    latestSharedPrefixDigest: read?.sharedPrefixDigest,
    tasks: sortedBy(allTasks, ({ taskId }) => taskId).slice(0, limit),
    attempts: sortedBy(allAttempts, ({ attemptId }) => attemptId).slice(0, limit),
    milestones: milestones.slice(-limit),
    currentStep: latest?.step,
    nextDecision: latest?.nextDecision,
    decisionSummary: latest?.decisionSummary,
    retiredRisks: [...new Set(milestones.flatMap(({ retiredRisks }) => retiredRisks))].sort(),
    truncated: Math.max(allTasks.length, allAttempts.length, milestones.length) > limit,
  };
}
