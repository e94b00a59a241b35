import * as z from "zod";
import { Id, TaskId, Version } from "./graph.ts";
import * as records from "./records.ts";

const envelope = { seq: z.int().min(0), time: records.Time };

const family = <Type extends string, Data extends z.ZodRawShape>(type: Type, data: Data) =>
  z.strictObject({
    type: z.literal(type),
    ...envelope,
    data: z.strictObject({
      schemaVersion: z.literal(1),
      runId: Id,
      planVersion: Version,
      correlationId: z.string(),
      causationSeq: z.int().min(0).optional(),
      phase: z.enum(["create", "plan", "dispatch", "settle", "suspend", "terminal"]).optional(),
      ...data,
    }),
  });

const ofTask = { taskId: TaskId, generation: Version };

const Families = z.discriminatedUnion("type", [
  family("legion/run-state", { record: records.RunRecord }),
  family("legion/plan-state", { record: records.PlanRecord }),
  family("legion/task-state", { ...ofTask, record: records.TaskRecord }),
  family("legion/attempt-state", { ...ofTask, attemptId: Id, fence: Version, record: records.AttemptRecord }),
  family("legion/mail-state", {
    mailId: Id,
    taskId: TaskId,
    recipientGeneration: Version,
    fence: Version.optional(),
    record: records.MailRecord,
  }),
  family("legion/milestone", { record: records.MilestoneRecord }),
  family("legion/decision", { record: records.DecisionRecord }),
  family("legion/continuation-state", { continuationId: Id, record: records.ContinuationRecord }),
]);
export type RunEvent = z.infer<typeof Families>;

export const EVENT_TYPES = Families.options.map(({ shape }) => shape.type.value);

/** An event before it has its place in the journal. */
export type Entry = {
  [Event in RunEvent as Event["type"]]: { type: Event["type"]; data: Pick<Event["data"], "record"> };
}[RunEvent["type"]];

/** What an event's `data` repeats of its record. */
export function extrasOf({ type, data }: Entry): Record<string, string | number> {
  switch (type) {
    case "legion/run-state":
      return { runId: data.record.runId, planVersion: data.record.currentPlanVersion };
    case "legion/plan-state":
      return { runId: data.record.runId, planVersion: data.record.version };
    case "legion/task-state": {
      const { taskId, generation, planVersion } = data.record;
      return { taskId, generation, planVersion };
    }
    case "legion/attempt-state": {
      const { taskId, attemptId, generation, fence, planVersion } = data.record;
      return { taskId, attemptId, generation, fence, planVersion };
    }
    case "legion/mail-state": {
      const { message, recipientGeneration } = data.record;
      return { runId: message.runId, mailId: message.mailId, taskId: message.recipientTaskId, recipientGeneration };
    }
    case "legion/continuation-state":
      return { runId: data.record.token.runId, continuationId: data.record.continuationId };
    default:
      return {};
  }
}

export const RunEvent = Families.superRefine((event, context) => {
  const given = new Map(Object.entries(event.data));
  for (const [name, value] of Object.entries(extrasOf(event)))
    if (given.get(name) !== value)
      context.addIssue({ code: "custom", path: ["data", name], message: "disagrees with the record" });
});

/** Somebody else's event in the same journal. It takes a number, and changes nothing. */
export const ForeignEvent = z.strictObject({
  type: z.string(),
  ...envelope,
  data: z.json(),
  ignorable: z.boolean().optional(),
  sourceEventSeqs: z.array(z.int()).optional(),
  surfaceOp: z.json().optional(),
});

export type JournalEvent = RunEvent | z.infer<typeof ForeignEvent>;

export const isOurs = (event: JournalEvent): event is RunEvent => EVENT_TYPES.some((type) => type === event.type);
