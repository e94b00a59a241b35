import type { Inspection } from "../../lib/teams/journal/inspect.ts";
import { table } from "../../lib/telling/text.ts";

export const journalLines = ({
  run,
  tasks,
  milestones,
  decisionSequence,
  readyFrontier,
  metrics,
  truncated,
}: Inspection): string[] => [
  `${run?.strategyName} is ${run?.status}, at version ${run?.currentPlanVersion} of its plan, with ${metrics.startedAgents} agents started.`,
  ...table([
    ["TASK", "STATUS", "GENERATION", "MADE"],
    ...tasks.map(({ taskId, status, generation, acceptedArtifacts }) => [
      taskId,
      readyFrontier.includes(taskId) ? "ready" : status,
      generation,
      acceptedArtifacts.map(({ name }) => name),
    ]),
  ]),
  ...table([
    ...milestones.map(({ step, summary, nextDecision }) => [`milestone ${step}`, `${summary} Next: ${nextDecision}.`]),
    ...decisionSequence.map(({ decision }) => [decision.kind, decision.summary]),
  ]),
  ...(truncated ? ["There is more. Raise --limit."] : []),
];
