/** Places where a run takes stock, and may stop for a person. */
import type { Catalog, Strategy } from "../catalog/compiled.ts";
import { ReviewV1 } from "../contracts.ts";
import { digest } from "../digest.ts";
import type { Node } from "../journal/graph.ts";
import { acceptedArtifacts } from "../journal/inspect.ts";
import {
  type Authority,
  authorityDigest,
  type ContinuationRecord,
  type Invalidation,
  isFinal,
  MilestoneRecord,
  tokenDigest,
} from "../journal/records.ts";
import type { Value } from "../run/outcome.ts";
import type { Draft } from "./draft.ts";
import type { Lease } from "./ports.ts";

/** A run that nobody resumes within this is cancelled. */
export const CONTINUATION_MS = 86_400_000;

export type Pace = "continuous" | "checkpoint";

/** A run may use its Team's own members, to read, and nothing else. */
export function authorityOf({ teams, profiles }: Catalog, team: string): Authority {
  const members = teams.get(team)?.members ?? [];
  const distinct = (names: string[]) => [...new Set(names)].sort();
  const allowed = distinct(members.map(({ profile }) => profile)).map((name) => {
    const routes = profiles.get(name)?.routes ?? [];
    const of = (key: "provider" | "model" | "id") => distinct(routes.map((route) => route[key]));
    const slots = distinct(members.filter(({ profile }) => profile === name).map(({ slot }) => slot));
    return [
      name,
      {
        members: slots,
        tools: [],
        providers: of("provider"),
        models: of("model"),
        routes: of("id"),
        effectClasses: ["read"],
      },
    ] satisfies [string, Authority["profiles"][string]];
  });
  const identity = { profiles: Object.fromEntries(allowed), maxDepth: 1, allowGoalRevision: false };
  return { ...identity, digest: authorityDigest(identity) };
}

/** Under stair-step advancement each of the verifier's tasks is a milestone. With only a pace, every task is. */
export function noteMilestone(
  draft: Draft,
  { taskId, member, output }: Node,
  value: Value,
  pace: Pace | undefined,
  steps: Strategy["advancement"],
): void {
  const { milestones, tasks, attempts } = draft.state;
  if (!pace || (steps && member !== steps.verifierMember)) return;
  const artifacts = draft.task(taskId).acceptedArtifacts;
  const verdict = ReviewV1.safeParse(value).data?.verdict;
  const accepted = verdict === undefined || verdict === "pass";
  const criterion = verdict ? "The review passes." : `The answer is valid ${output.contract}.`;
  const [step, noProgressMilestones] = [
    milestones.length + 1,
    accepted ? 0 : (milestones.at(-1)?.noProgressMilestones ?? 0) + 1,
  ];
  const stalled =
    steps &&
    (noProgressMilestones >= steps.maxNoProgressMilestones ||
      step >= steps.maxMilestones ||
      steps.pauseOn?.includes(verdict ?? ""));
  const nextDecision = Object.values(tasks).every(isFinal)
    ? "complete"
    : pace === "checkpoint" || stalled
      ? "pause"
      : accepted
        ? "advance"
        : "revise";
  const progress = accepted ? artifacts.map(({ digest }) => ({ kind: "accepted-artifact" as const, digest })) : [];
  const summary = `${taskId} made ${output.artifact}${verdict ? `, with the verdict ${verdict}` : ""}.`;
  const receipt = {
    schemaVersion: 1 as const,
    milestoneId: `milestone-${step}`,
    step,
    title: taskId,
    summary,
    spec: {
      index: step,
      outcomeDelta: `${output.artifact} is made.`,
      deliverable: output.artifact,
      acceptance: [{ criterion }],
      risksToRetire: [],
      taskIds: [taskId],
      budget: { maxTasks: 1, maxAttempts: Math.max(draft.graph.limits.maxAgents, Object.keys(attempts).length) },
      interaction: pace === "checkpoint" ? pace : ("auto" as const),
    },
    artifacts,
    verification: [{ criterion, accepted, evidence: artifacts.map((artifact) => artifact.digest) }],
    retiredRisks: [],
    openRisks: [],
    observedDelta: summary,
    progress,
    progressDigest: digest(progress),
    nextDecision,
    decisionSummary: nextDecision,
    acceptedAt: draft.now,
    noProgressMilestones,
  } as const;
  draft.add({
    type: "legion/milestone",
    data: { record: MilestoneRecord.parse({ ...receipt, receiptDigest: digest(receipt) }) },
  });
}

/** True from a milestone that says to pause until the run has been suspended for it. */
export const owesPause = ({ state: { milestones }, run }: Draft): boolean =>
  milestones
    .slice(milestones.findIndex(({ milestoneId }) => milestoneId === run.currentMilestone) + 1)
    .some(({ nextDecision }) => nextDecision === "pause");

const bindingsOf = (draft: Draft) => ({
  planVersion: draft.run.currentPlanVersion,
  goalVersion: draft.run.goalVersion,
  contextDigest: draft.run.contextDigest,
  expectedInputs: acceptedArtifacts(draft.state).map((artifact) => artifact.digest),
  limits: draft.graph.limits,
});

/** Stops the run, with a continuation that lets it go on once. */
export function suspend(draft: Draft, { owner, fence }: Lease, catalog: Catalog): void {
  const { runId, anchorSessionId, environmentDigest } = draft.run;
  const continuationId = `continuation-${Object.keys(draft.state.continuations).length + 1}`;
  const authority = authorityOf(catalog, draft.graph.team);
  const times = { issuedAt: draft.now, expiresAt: draft.now + CONTINUATION_MS };
  const token = {
    schemaVersion: 1 as const,
    continuationId,
    runId,
    anchorSessionId,
    owner,
    fence,
    environmentDigest,
    ...bindingsOf(draft),
    authority,
    authorityDigest: authority.digest,
    ...times,
  };
  put(draft, {
    schemaVersion: 1,
    status: "available",
    continuationId,
    token: { ...token, digest: tokenDigest(token) },
    updatedAt: draft.now,
  });
  draft.changeRun({ status: "suspended", currentMilestone: draft.state.milestones.at(-1)?.milestoneId });
}

const put = (draft: Draft, record: ContinuationRecord) =>
  draft.add({ type: "legion/continuation-state", data: { record: { ...record, updatedAt: draft.now } } });

const availableContinuation = ({ state }: Draft) =>
  Object.values(state.continuations).find(({ status }) => status === "available");

/** Why the run's continuation can no longer be used, if it cannot. */
export function spoilage(draft: Draft, catalog: Catalog): Invalidation | undefined {
  const token = availableContinuation(draft)?.token;
  if (!token) return undefined;
  const now = bindingsOf(draft);
  const checks: [Invalidation, boolean][] = [
    ["expired", (token.expiresAt ?? Number.POSITIVE_INFINITY) <= draft.now],
    ["plan-changed", token.planVersion !== now.planVersion],
    ["goal-changed", token.goalVersion !== now.goalVersion],
    ["context-changed", token.contextDigest !== now.contextDigest],
    ["environment-changed", token.environmentDigest !== catalog.generationId],
    ["inputs-changed", digest(token.expectedInputs) !== digest(now.expectedInputs)],
    ["limits-incompatible", Object.entries(now.limits).some(([name, limit]) => limit > (token.limits[name] ?? limit))],
    ["authority-incompatible", token.authorityDigest !== authorityOf(catalog, draft.graph.team).digest],
  ];
  return checks.find(([, spoiled]) => spoiled)?.[0];
}

export function closeContinuation(draft: Draft, how: { consumingFence: number } | { reason: Invalidation }): void {
  const open = availableContinuation(draft);
  if (!open) return;
  put(
    draft,
    "reason" in how
      ? { ...open, status: "invalidated", invalidatedAt: draft.now, ...how }
      : { ...open, status: "consumed", consumedAt: draft.now, ...how },
  );
}

/** Time spent waiting for a person does not count against the deadline. */
export const msLeft = ({ state, run, graph, now }: Draft): number =>
  Object.values(state.continuations).reduce(
    (left, { updatedAt, token }) => left + updatedAt - token.issuedAt,
    run.createdAt + graph.limits.deadlineMs - now,
  );
