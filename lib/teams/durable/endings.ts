/** How attempts and runs end. */
import * as z from "zod";
import { ancestorsOf, type Node, nodesOf, stageOf } from "../journal/graph.ts";
import { acceptedArtifacts } from "../journal/inspect.ts";
import { own } from "../journal/projection.ts";
import { type AttemptRecord, isFinal, isOpen } from "../journal/records.ts";
import {
  type Artifact,
  artifactOf,
  Ending,
  Failure,
  type Outcome,
  outcomeOf,
  overLimit,
  RunId,
} from "../run/outcome.ts";
import type { Made } from "../run/stage.ts";
import type { Draft } from "./draft.ts";
import type { Journal } from "./journal.ts";
import { discardMail } from "./mailbox.ts";
import { closeContinuation } from "./milestones.ts";

export const openAttempts = ({ state }: Draft): AttemptRecord[] => Object.values(state.attempts).filter(isOpen);

/** Accepts a task's result, unless that would pass the limit on output. Gives the ending if so. */
export function settle(
  draft: Draft,
  attempt: AttemptRecord,
  node: Node,
  { artifact, failures }: Made,
): Ending | undefined {
  const failure = overLimit(
    stageOf(node),
    [artifact.bytes, ...acceptedArtifacts(draft.state).map(({ byteLength }) => byteLength)],
    draft.graph.limits,
  );
  if (failure) return { kind: "failed", failure };
  const { taskId, attemptId, generation, fence, planVersion, routePlanDigest, environmentDigest, contextDigest } =
    attempt;
  const artifacts = [draft.store(artifact.name, artifact.value)];
  const evidence = failures.length > 0 ? [draft.store("failures", failures)] : [];
  const bound = {
    runId: draft.runId,
    taskId,
    attemptId,
    generation,
    fence,
    planVersion,
    routePlanDigest,
    environmentDigest,
    contextDigest,
  };
  const result = {
    schemaVersion: 1 as const,
    ...bound,
    summary: `Made ${artifact.name}.`,
    artifacts,
    evidence,
    decisions: [],
    verification: [],
    openRisks: [],
    progress: {},
  };
  draft.putAttempt({ ...attempt, status: "settled", result });
  draft.changeTask(taskId, { status: "succeeded", acceptedArtifacts: artifacts });
  return undefined;
}

const evidenceOf = ({ state }: Draft, taskId: string) =>
  own(state.attempts, own(state.tasks, taskId)?.currentAttempt ?? "")?.result?.evidence ?? [];

/** With no ending, every task has succeeded. */
export function finish(draft: Draft, ending?: Ending): void {
  const summary = !ending ? "Every task succeeded." : ending.kind === "failed" ? ending.failure.message : ending.reason;
  for (const attempt of openAttempts(draft)) draft.putAttempt({ ...attempt, status: "abandoned", failure: summary });
  for (const { taskId } of Object.values(draft.state.tasks).filter((task) => !isFinal(task))) {
    discardMail(draft, taskId, "recipient-terminal");
    const failed = ending?.kind === "failed" && ending.failure.stage === taskId;
    draft.changeTask(taskId, failed ? { status: "failed", failure: summary } : { status: "cancelled" });
  }
  closeContinuation(draft, { reason: "stale-fence" });
  if (ending?.kind === "failed") draft.decide("failure", summary, ending);
  const degraded = Object.keys(draft.state.tasks).some((taskId) => evidenceOf(draft, taskId).length > 0);
  draft.changeRun({ status: ending?.kind ?? (degraded ? "degraded" : "completed"), terminalSummary: summary });
}

/** What the tasks have made so far, each after those that it waited for. */
export async function madeSoFar(journal: Journal): Promise<{ artifacts: Artifact[]; failures: Failure[] }> {
  const { view } = journal;
  const depth = ({ taskId }: Node) => ancestorsOf(view.graph, taskId).size;
  const [artifacts, failures]: [Artifact[], Failure[]] = [[], []];
  for (const { taskId, output } of nodesOf(view.graph).sort((a, b) => depth(a) - depth(b))) {
    const [[made], [lost]] = [view.task(taskId).acceptedArtifacts, evidenceOf(view, taskId)];
    if (made)
      artifacts.push(
        artifactOf(output, await journal.artifact(made.digest, z.json()), output.collection, lost !== undefined),
      );
    if (lost) failures.push(...(await journal.artifact(lost.digest, z.array(Failure))));
  }
  return { artifacts, failures };
}

/** A finished run's outcome, from its journal alone. */
export async function outcomeIn(journal: Journal): Promise<Outcome> {
  const { run, graph, state } = journal.view;
  const cause = state.decisions.findLast(({ kind }) => kind === "failure");
  const ending: Ending | undefined =
    run.status === "cancelled"
      ? { kind: "cancelled", reason: run.terminalSummary ?? "" }
      : cause && (await journal.artifact(cause.digest, Ending));
  const objective = await journal.artifact(graph.objectiveDigest, z.string());
  return outcomeOf({
    runId: RunId.parse(run.runId),
    planDigest: run.strategyPlanDigest,
    objective,
    completion: graph.completion.artifact,
    ending,
    ...(await madeSoFar(journal)),
  });
}
