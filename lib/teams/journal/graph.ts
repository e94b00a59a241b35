/** A Plan as the journal holds it: a graph of tasks, one for each stage. */
import * as z from "zod";
import type { Catalog, PlanBody, Stage } from "../catalog/compiled.ts";
import { LimitsSpec } from "../catalog/schema.ts";
import { digest } from "../digest.ts";

export const Id = z
  .string()
  .max(128)
  .regex(/^[a-z][a-z0-9]*(-[a-z0-9]+)*$/, "must be lowercase words joined by hyphens");
export const TaskId = z.string().regex(/^(@legion\/delta\/[a-z0-9-]+\/)?[a-z][a-z0-9-]*$/, "is not a task's id");
export const Digest = z.string().regex(/^sha256:[0-9a-f]{64}$/, "is not a digest");
export const Version = z.int().min(1);
export const EffectClass = z.enum(["read", "idempotent-write", "non-idempotent-write"]);

const text = z.string();
const primitive = {
  stage: text,
  member: text,
  profile: text,
  inputs: z.array(text),
  output: z.strictObject({
    name: text,
    contract: text,
    collection: z.boolean(),
    availability: z.enum(["required", "degraded"]),
    producer: text.optional(),
  }),
  prompt: text,
  after: z.array(text),
};

export const NewNode = z.strictObject({
  kind: z.literal("invoke"),
  label: text,
  primitive: z.discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("dsh-delegate"), ...primitive, mode: z.literal("foreground") }),
    z.strictObject({
      kind: z.literal("dsh-subagent-fanout"),
      ...primitive,
      count: Version,
      minSuccess: Version,
      allowDegraded: z.boolean(),
    }),
  ]),
  member: text,
  profile: text,
  agentCount: Version,
  inputs: z.array(z.strictObject({ artifact: text, contract: text, collection: z.boolean(), required: z.boolean() })),
  output: z.strictObject({ artifact: text, contract: text, collection: z.boolean() }),
  effectClass: EffectClass,
  retryPolicy: z.strictObject({ kind: z.literal("none") }),
  memberFailure: z.enum(["fail", "allow-partial"]),
});

const Node = NewNode.extend({ taskId: TaskId });
export type Node = z.infer<typeof Node>;

export const Edge = z.strictObject({
  from: TaskId,
  to: TaskId,
  reason: z.enum(["after", "artifact"]),
  artifact: text.optional(),
});
export type Edge = z.infer<typeof Edge>;

const Unsigned = z.strictObject({
  schemaVersion: z.literal(1),
  planVersion: Version,
  goalVersion: Version,
  strategy: text,
  team: text,
  generationId: Digest,
  catalogDigest: Digest,
  objectiveDigest: Digest,
  environmentDigest: Digest,
  nodes: z.record(TaskId, Node),
  edges: z.array(Edge),
  completion: z.strictObject({ artifact: text, contract: text }),
  limits: LimitsSpec,
});
type Unsigned = z.infer<typeof Unsigned>;

export const sortedBy = <T>(items: Iterable<T>, key: (item: T) => string): T[] =>
  [...items].sort((a, b) => (key(a) < key(b) ? -1 : Number(key(a) > key(b))));

export const nodesOf = ({ nodes }: Pick<Unsigned, "nodes">): Node[] =>
  sortedBy(Object.values(nodes), ({ taskId }) => taskId);

const edgeKey = ({ from, to, reason, artifact = "" }: Edge) => [from, to, reason, artifact].join("\0");

function digestOf({ schemaVersion, planVersion, goalVersion, ...graph }: Unsigned): string {
  return digest({
    ...graph,
    version: 1,
    kind: "legion-static-plan-graph",
    nodes: nodesOf(graph),
    edges: sortedBy(graph.edges, edgeKey),
  });
}

export const Graph = Unsigned.extend({ digest: Digest })
  .refine(({ digest, ...graph }) => digest === digestOf(graph), "does not match its digest")
  .refine(
    ({ nodes }) => Object.entries(nodes).every(([id, { taskId }]) => id === taskId),
    "has a node under another's id",
  );
export type Graph = z.infer<typeof Graph>;

/** Adds the edges that the nodes' inputs imply, and the digest. */
export function finishGraph(graph: Unsigned): Graph {
  const nodes = nodesOf(graph);
  const implied = nodes.flatMap(({ taskId: to, inputs }) =>
    inputs.flatMap(({ artifact }) =>
      nodes
        .filter(({ output }) => output.artifact === artifact)
        .map(({ taskId: from }): Edge => ({ from, to, reason: "artifact", artifact })),
    ),
  );
  const edges = sortedBy(new Map([...graph.edges, ...implied].map((edge) => [edgeKey(edge), edge])).values(), edgeKey);
  return { ...graph, edges, digest: digestOf({ ...graph, edges }) };
}

function nodeOf(stage: Stage, memberFailure: Node["memberFailure"]): Node {
  const { id, member, profile, prompt, count, minSuccess, output } = stage;
  const [collection, allowDegraded] = [stage.kind === "fanout", minSuccess < count];
  const common = {
    stage: id,
    member,
    profile,
    prompt,
    inputs: stage.inputs.map(({ artifact }) => artifact),
    output: {
      name: output.artifact,
      contract: output.contract,
      collection,
      availability: allowDegraded ? ("degraded" as const) : ("required" as const),
      producer: id,
    },
    after: [...stage.after],
  };
  return {
    kind: "invoke",
    taskId: id,
    label: id,
    primitive: collection
      ? { kind: "dsh-subagent-fanout", ...common, count, minSuccess, allowDegraded }
      : { kind: "dsh-delegate", ...common, mode: "foreground" },
    member,
    profile,
    agentCount: count,
    inputs: stage.inputs.map(({ optional, ...input }) => ({ ...input, required: !optional })),
    output: { ...output, collection },
    effectClass: "read",
    retryPolicy: { kind: "none" },
    memberFailure,
  };
}

export function graphOf({ strategy, objective, limits, generationId }: PlanBody, { catalogDigest }: Catalog): Graph {
  return finishGraph({
    schemaVersion: 1,
    planVersion: 1,
    goalVersion: 1,
    strategy: strategy.name,
    team: strategy.team,
    generationId,
    catalogDigest,
    objectiveDigest: digest(objective),
    environmentDigest: generationId,
    nodes: Object.fromEntries(strategy.stages.map((stage) => [stage.id, nodeOf(stage, strategy.memberFailure)])),
    edges: strategy.stages.flatMap(({ id, after }) => after.map((from): Edge => ({ from, to: id, reason: "after" }))),
    completion: strategy.completion,
    limits,
  });
}

/** The way back, so that a task runs as any stage does. */
export const stageOf = ({ taskId, member, profile, primitive, inputs, output, agentCount }: Node): Stage => ({
  kind: primitive.kind === "dsh-delegate" ? "delegate" : "fanout",
  id: taskId,
  member,
  profile,
  prompt: primitive.prompt,
  inputs: inputs.map(({ required, ...input }) => ({ ...input, optional: !required })),
  output,
  after: primitive.after,
  count: agentCount,
  minSuccess: primitive.kind === "dsh-delegate" ? 1 : primitive.minSuccess,
});

/** All that a task waits for, however indirectly. It holds the task itself only in a cycle. */
export function ancestorsOf({ edges }: Pick<Graph, "edges">, taskId: string): Set<string> {
  const before = (id: string) => edges.filter(({ to }) => to === id).map(({ from }) => from);
  const found = new Set(before(taskId));
  for (const id of found) for (const earlier of before(id)) found.add(earlier);
  return found;
}
