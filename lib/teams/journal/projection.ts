/** The `legion-run` projection: a pure fold of the journal. */
import * as z from "zod";
import { isOurs, type JournalEvent, type RunEvent } from "./events.ts";
import * as records from "./records.ts";

export const PROJECTION = { name: "legion-run", stateVersion: 6 } as const;

const byId = <T extends z.ZodType>(record: T) => z.record(z.string(), record);

const RunState = z.strictObject({
  run: records.RunRecord.optional(),
  plans: byId(records.PlanRecord),
  tasks: byId(records.TaskRecord),
  attempts: byId(records.AttemptRecord),
  mail: byId(records.MailRecord),
  continuations: byId(records.ContinuationRecord),
  milestones: z.array(records.MilestoneRecord),
  milestoneEventSeqs: z.array(z.int()),
  decisions: z.array(records.DecisionRecord),
  decisionEventSeqs: z.array(z.int()),
});
export type RunState = z.infer<typeof RunState>;

export interface Projection {
  runs: Record<string, RunState>;
}

export const EMPTY: Projection = { runs: {} };

const UNBEGUN: RunState = {
  plans: {},
  tasks: {},
  attempts: {},
  mail: {},
  continuations: {},
  milestones: [],
  milestoneEventSeqs: [],
  decisions: [],
  decisionEventSeqs: [],
};

/** "constructor" is a good id. */
export const own = <T>(records: Record<string, T>, id: string | number): T | undefined =>
  Object.hasOwn(records, id) ? records[id] : undefined;

export const stateOf = ({ runs }: Projection, runId: string): RunState => own(runs, runId) ?? UNBEGUN;

function advanced(state: RunState, { type, seq, data }: RunEvent): Partial<RunState> {
  switch (type) {
    case "legion/run-state":
      return { run: data.record };
    case "legion/plan-state":
      return { plans: { ...state.plans, [data.record.version]: data.record } };
    case "legion/task-state":
      return { tasks: { ...state.tasks, [data.taskId]: data.record } };
    case "legion/attempt-state":
      return { attempts: { ...state.attempts, [data.attemptId]: data.record } };
    case "legion/mail-state":
      return { mail: { ...state.mail, [data.mailId]: data.record } };
    case "legion/continuation-state":
      return { continuations: { ...state.continuations, [data.continuationId]: data.record } };
    case "legion/milestone":
      return { milestones: [...state.milestones, data.record], milestoneEventSeqs: [...state.milestoneEventSeqs, seq] };
    case "legion/decision":
      return { decisions: [...state.decisions, data.record], decisionEventSeqs: [...state.decisionEventSeqs, seq] };
  }
}

export function fold(projection: Projection, event: JournalEvent): Projection {
  if (!isOurs(event)) return projection;
  const state = stateOf(projection, event.data.runId);
  return { runs: { ...projection.runs, [event.data.runId]: { ...state, ...advanced(state, event) } } };
}

const Checkpoint = z.strictObject({
  stateVersion: z.literal(PROJECTION.stateVersion),
  state: z.strictObject({ runs: byId(RunState) }),
});

export const checkpointOf = (state: Projection): z.infer<typeof Checkpoint> => ({
  stateVersion: PROJECTION.stateVersion,
  state,
});

/** Undefined for a checkpoint of another version, and then the whole journal is folded again. */
export const restore = (checkpoint: unknown): Projection | undefined => Checkpoint.safeParse(checkpoint).data?.state;
