/** Changing a run's plan. A proposal gives the next version of the graph, or is refused whole. */
import * as z from "zod";
import { LimitsSpec } from "../catalog/schema.ts";
import { OBJECTIVE_CONTRACT } from "../contracts.ts";
import { whyNoDigest } from "../digest.ts";
import {
  ancestorsOf,
  Edge,
  finishGraph,
  type Graph,
  Id,
  NewNode,
  type Node,
  nodesOf,
  TaskId,
  Version,
} from "./graph.ts";
import { startedAgents } from "./inspect.ts";
import { own, type RunState } from "./projection.ts";
import { type Authority, isWaiting } from "./records.ts";

const Limit = z.int().min(1);

export const PlanDelta = z.strictObject({
  schemaVersion: z.literal(1),
  deltaId: Id,
  basePlanVersion: Version,
  reason: z.string().min(1).max(2000),
  evidence: z.array(z.strictObject({ source: z.string(), detail: z.string() })).max(64),
  operations: z
    .array(
      z.discriminatedUnion("kind", [
        z.strictObject({ kind: z.literal("add-node"), localId: Id, node: NewNode }),
        Edge.extend({ kind: z.literal("add-edge") }),
        z.strictObject({ kind: z.literal("supersede-pending"), taskId: TaskId, replacement: TaskId.optional() }),
        z.strictObject({
          kind: z.literal("narrow-limits"),
          limits: z.strictObject({ maxAgents: Limit, maxConcurrent: Limit, deadlineMs: Limit, maxOutputBytes: Limit }),
        }),
      ]),
    )
    .min(1)
    .max(64),
});
export type PlanDelta = z.infer<typeof PlanDelta>;

export const DELTA_REFUSALS = [
  "malformed",
  "stale-base",
  "identity-collision",
  "unknown-task",
  "history-rewrite",
  "authority-widening",
  "limits-widening",
  "cycle",
  "invalid-graph",
] as const;

export interface Bounds {
  authority: Authority;
  maxNodes: number;
  maxPlanVersions: number;
  /** Why the Host could not run a new node, if it could not. */
  objection?(node: Node): string | undefined;
}

export type Judgement =
  | { accepted: true; delta: PlanDelta; graph: Graph }
  | { accepted: false; reason: (typeof DELTA_REFUSALS)[number]; detail: string };

class Refused extends Error {
  constructor(
    readonly reason: (typeof DELTA_REFUSALS)[number],
    detail: string,
  ) {
    super(detail);
  }
}

function checkNode(node: Node, { authority, objection }: Bounds): void {
  const { taskId, profile, member, effectClass, primitive, output } = node;
  const allowed = own(authority.profiles, profile);
  if (!allowed?.members.includes(member) || !allowed.effectClasses.includes(effectClass))
    throw new Refused(
      "authority-widening",
      `this run's Team has no ${effectClass} member "${member}" with the Profile "${profile}"`,
    );
  const fanout = primitive.kind === "dsh-subagent-fanout" ? primitive : undefined;
  const agrees =
    primitive.profile === profile &&
    primitive.member === member &&
    primitive.output.name === output.artifact &&
    primitive.output.contract === output.contract &&
    output.collection === Boolean(fanout) &&
    node.agentCount === (fanout?.count ?? 1) &&
    (!fanout || fanout.minSuccess === fanout.count || (fanout.minSuccess < fanout.count && fanout.allowDegraded));
  const fault = agrees ? objection?.(node) : "it disagrees with its primitive";
  if (fault) throw new Refused("invalid-graph", `${taskId}: ${fault}`);
}

function apply(state: RunState, { digest, ...base }: Graph, { deltaId, operations }: PlanDelta, bounds: Bounds): Graph {
  const nodes = new Map(Object.entries(base.nodes));
  const added = new Map<string, string>();
  for (const { localId, node } of operations.filter((operation) => operation.kind === "add-node")) {
    const taskId = `@legion/delta/${deltaId}/${localId}`;
    if (nodes.has(localId) || nodes.has(taskId) || own(state.tasks, taskId))
      throw new Refused("identity-collision", `the id "${localId}" is taken`);
    // The primitive goes by the task's full id too, and the graph's digest covers that.
    const primitive = { ...node.primitive, stage: taskId, output: { ...node.primitive.output, producer: taskId } };
    const named = { ...node, taskId, primitive };
    checkNode(named, bounds);
    nodes.set(taskId, named);
    added.set(localId, taskId);
  }
  function find(id: string, toChange = false): string {
    const taskId = added.get(id) ?? id;
    const task = own(state.tasks, taskId);
    if (!nodes.has(taskId)) throw new Refused("unknown-task", `the plan has no task "${id}"`);
    if (toChange && task && !isWaiting(task))
      throw new Refused("history-rewrite", `the task "${id}" is ${task.status}, and only a waiting one can change`);
    return taskId;
  }
  let { edges, limits } = base;
  for (const operation of operations) {
    if (operation.kind === "add-edge") {
      const { kind, ...edge } = operation;
      edges = [...edges, { ...edge, from: find(edge.from), to: find(edge.to, true) }];
    } else if (operation.kind === "supersede-pending") {
      const [gone, heir] = [find(operation.taskId, true), operation.replacement && find(operation.replacement, true)];
      if (heir === gone) throw new Refused("invalid-graph", `the task "${operation.taskId}" cannot replace itself`);
      // The heir takes its place in the order. Edges that carry artifacts follow from the inputs.
      const inherit = (id: string) => (id === gone ? heir : id);
      edges = edges.flatMap((edge) => {
        const [from, to] = [inherit(edge.from), inherit(edge.to)];
        if (edge.from !== gone && edge.to !== gone) return [edge];
        return from && to && from !== to && edge.reason === "after" ? [{ ...edge, from, to }] : [];
      });
      nodes.delete(gone);
    } else if (operation.kind === "narrow-limits") {
      if (limits !== base.limits) throw new Refused("malformed", "limits are narrowed once in a proposal");
      const wider = LimitsSpec.keyof().options.find((name) => operation.limits[name] > base.limits[name]);
      if (wider) throw new Refused("limits-widening", `${wider} may be ${base.limits[wider]} at most`);
      limits = operation.limits;
    }
  }
  if (nodes.size > bounds.maxNodes || base.planVersion >= bounds.maxPlanVersions)
    throw new Refused(
      "limits-widening",
      `a run has ${bounds.maxNodes} tasks and ${bounds.maxPlanVersions} versions of its plan at most`,
    );
  return finishGraph({ ...base, planVersion: base.planVersion + 1, nodes: Object.fromEntries(nodes), edges, limits });
}

function checkGraph(state: RunState, graph: Graph): void {
  const nodes = nodesOf(graph);
  const looped = nodes.find(({ taskId }) => ancestorsOf(graph, taskId).has(taskId));
  if (looped) throw new Refused("cycle", `the task "${looped.taskId}" would wait for itself`);
  const outputs = [
    { artifact: "objective", contract: OBJECTIVE_CONTRACT, collection: false },
    ...nodes.map(({ output }) => output),
  ];
  for (const { artifact, contract, collection } of [
    ...outputs,
    ...nodes.flatMap(({ inputs }) => inputs),
    { ...graph.completion, collection: false },
  ]) {
    const [source, rival] = outputs.filter((output) => output.artifact === artifact);
    if (rival || source?.contract !== contract || source.collection !== collection)
      throw new Refused(
        "invalid-graph",
        `"${artifact}" must be made by exactly one task, as ${collection ? "a collection of " : ""}${contract}`,
      );
  }
  const stray = graph.edges.find(
    ({ from, reason, artifact }) =>
      artifact !== (reason === "artifact" ? own(graph.nodes, from)?.output.artifact : undefined),
  );
  if (stray) throw new Refused("invalid-graph", `the edge from "${stray.from}" names the wrong artifact`);
  const widths = nodes
    .filter(({ taskId }) => [own(state.tasks, taskId)].every((task) => !task || isWaiting(task)))
    .map(({ agentCount }) => agentCount);
  if (
    widths.reduce((sum, width) => sum + width, startedAgents(state)) > graph.limits.maxAgents ||
    Math.max(0, ...widths) > graph.limits.maxConcurrent
  )
    throw new Refused("invalid-graph", "the tasks that are left do not fit in maxAgents and maxConcurrent");
}

export function judgeDelta(state: RunState, base: Graph, proposal: unknown, bounds: Bounds): Judgement {
  try {
    const { data: delta, error } = PlanDelta.safeParse(proposal);
    if (error) throw new Refused("malformed", z.prettifyError(error).slice(0, 600).toWellFormed());
    const why = whyNoDigest(delta);
    if (why) throw new Refused("malformed", `the proposal ${why}`);
    if (delta.basePlanVersion !== base.planVersion)
      throw new Refused("stale-base", `the plan is now at version ${base.planVersion}`);
    const graph = apply(state, base, delta, bounds);
    checkGraph(state, graph);
    return { accepted: true, delta, graph };
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return { accepted: false, reason: error.reason, detail: error.message };
  }
}
