import { digestOfText } from "../digest.ts";
import { type Entry, extrasOf, RunEvent } from "../journal/events.ts";
import type { Graph } from "../journal/graph.ts";
import { currentGraph } from "../journal/inspect.ts";
import { own, type Projection, type RunState, stateOf } from "../journal/projection.ts";
import type {
  ArtifactRef,
  AttemptRecord,
  DecisionRecord,
  MailRecord,
  RunRecord,
  TaskRecord,
} from "../journal/records.ts";
import { accept } from "../journal/replay.ts";

/** Events that will be appended together. Each is checked and folded in as it is added, so later ones can rely on it. */
export class Draft {
  readonly events: RunEvent[] = [];
  readonly artifacts = new Map<string, string>();
  readonly now = Date.now();

  constructor(
    readonly runId: string,
    public projection: Projection,
    private readonly nextSeq: number,
  ) {}

  get state(): RunState {
    return stateOf(this.projection, this.runId);
  }

  get run(): RunRecord {
    return required(this.state.run, "run");
  }

  get graph(): Graph {
    return required(currentGraph(this.state), "plan that can be run");
  }

  task(taskId: string): TaskRecord {
    return required(own(this.state.tasks, taskId), `task ${taskId}`);
  }

  /** Not canonical JSON, since a later prompt must spell an input as the first did. */
  store(name: string, value: unknown): ArtifactRef {
    const text = JSON.stringify(value);
    const digest = digestOfText(text);
    this.artifacts.set(digest, text);
    return { name, digest, mediaType: "application/json", byteLength: new TextEncoder().encode(text).length };
  }

  add(entry: Entry, more: { fence?: number } = {}): void {
    const { runId } = this;
    const data = {
      schemaVersion: 1,
      runId,
      planVersion: this.state.run?.currentPlanVersion,
      correlationId: runId,
      ...extrasOf(entry),
      ...more,
      ...entry.data,
    };
    const event = RunEvent.parse({ type: entry.type, seq: this.nextSeq + this.events.length, time: this.now, data });
    this.projection = accept(this.projection, event, `event ${event.seq}`);
    this.events.push(event);
  }

  changeRun(change: Partial<RunRecord>): void {
    this.add({ type: "legion/run-state", data: { record: { ...this.run, ...change, updatedAt: this.now } } });
  }

  /** A task that the journal does not know yet begins pending. */
  changeTask(taskId: string, change: Partial<TaskRecord>): void {
    const before = own(this.state.tasks, taskId) ?? {
      taskId,
      generation: 1,
      status: "pending" as const,
      acceptedArtifacts: [],
    };
    const record = {
      ...before,
      schemaVersion: 1 as const,
      planVersion: this.run.currentPlanVersion,
      ...change,
      updatedAt: this.now,
    };
    this.add({ type: "legion/task-state", data: { record } });
  }

  putAttempt(attempt: Omit<AttemptRecord, "updatedAt">): void {
    this.add({ type: "legion/attempt-state", data: { record: { ...attempt, updatedAt: this.now } } });
  }

  putMail(letter: MailRecord): void {
    const fence = own(this.state.mail, letter.message.mailId) && this.run.fence;
    this.add({ type: "legion/mail-state", data: { record: { ...letter, updatedAt: this.now } } }, { fence });
  }

  putPlan(graph: Graph): void {
    const { planVersion: version, goalVersion, digest, environmentDigest, nodes } = graph;
    const record = {
      schemaVersion: 1 as const,
      runId: this.runId,
      version,
      goalVersion,
      digest,
      nodeCount: Object.keys(nodes).length,
      environmentDigest,
      graph,
    };
    this.add({ type: "legion/plan-state", data: { record } });
  }

  /** Its digest is that of `grounds`, which are stored. */
  decide(kind: DecisionRecord["kind"], summary: string, grounds: unknown): void {
    const decisionId = `${kind}-${this.state.decisions.length + 1}`;
    this.add({
      type: "legion/decision",
      data: { record: { schemaVersion: 1, decisionId, kind, summary, digest: this.store(decisionId, grounds).digest } },
    });
  }
}

function required<T>(found: T | undefined, what: string): T {
  if (found === undefined) throw new Error(`the journal has no ${what}`);
  return found;
}
