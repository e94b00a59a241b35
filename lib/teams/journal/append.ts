/** What may follow what. Writing and replaying are held to the same rules. */
import { canonical } from "../digest.ts";
import type { RunEvent } from "./events.ts";
import { own, type RunState } from "./projection.ts";
import {
  ATTEMPT_BINDINGS,
  type AttemptRecord,
  hasEnded,
  isFinal,
  isOpen,
  type MailRecord,
  type RunRecord,
} from "./records.ts";

type Fault = string | false | undefined;

/** The first of these fields that differs. */
const changed = <T, Key extends keyof T>(before: Pick<T, Key>, after: T, keys: readonly Key[]): Key | undefined =>
  keys.find((key) => canonical(before[key] ?? null) !== canonical(after[key] ?? null));

const MAIL_STEPS: Record<MailRecord["status"], MailRecord["status"][]> = {
  queued: ["reserved", "discarded"],
  reserved: ["queued", "incorporated", "discarded"],
  incorporated: ["acknowledged"],
  acknowledged: [],
  discarded: [],
};

/** An acknowledgement vouches for the context that the mail went into, and for no other. */
const MAIL_CONTEXT = [
  "contextGeneration",
  "contextManifestDigest",
  "sharedPrefixDigest",
  "receiptDigest",
  "incorporatedAt",
] as const;

function runFault(before: RunRecord, run: RunRecord): Fault {
  if (hasEnded(before)) return `the run has ended as ${before.status}, and cannot be reopened or changed`;
  if (run.status === "created" && before.status !== "created") return "the run was created already";
  if (run.currentPlanVersion < before.currentPlanVersion) return "the plan's version falls";
  if ((run.fence ?? 0) < (before.fence ?? 0)) return "the fence falls";
  const fixed = changed(before, run, ["anchorSessionId", "strategyName", "strategyPlanDigest", "createdAt"]);
  return fixed && `the run's ${fixed} changes`;
}

function attemptFault({ attempts, tasks }: RunState, run: RunRecord, attempt: AttemptRecord): Fault {
  const [before, task, { result }] = [own(attempts, attempt.attemptId), own(tasks, attempt.taskId), attempt];
  if (!task || isFinal(task) || hasEnded(run)) return "the attempt has no live task";
  if (attempt.generation !== task.generation) return "the attempt is not of its task's generation";
  if (attempt.fence !== run.fence) return "the attempt is not under the run's fence";
  if (before && !isOpen(before)) return "a final attempt changes";
  const fixed =
    before &&
    changed(before, attempt, [
      "taskId",
      "planVersion",
      "generation",
      "fence",
      "owner",
      "effectClass",
      "idempotencyKey",
    ]);
  if (fixed) return `the attempt's ${fixed} changes`;
  if (!result || attempt.status === "rejected-stale") return false;
  if (result.runId !== run.runId || result.planVersion !== run.currentPlanVersion)
    return "the result is not of the current plan";
  const unbound = changed(result, attempt, ATTEMPT_BINDINGS);
  return unbound && `the result's ${unbound} is not its attempt's`;
}

function mailFault({ mail, tasks }: RunState, run: RunRecord, letter: MailRecord, fence: number | undefined): Fault {
  const [before, task] = [own(mail, letter.message.mailId), own(tasks, letter.message.recipientTaskId)];
  if (!task) return "the mail has no recipient";
  if (letter.status !== "discarded" && letter.recipientGeneration !== task.generation)
    return "the mail is not for its recipient's generation";
  if (!before) return letter.status !== "queued" && "mail begins queued";
  if (fence !== run.fence) return "the mail moves without the run's fence";
  if (!MAIL_STEPS[before.status].includes(letter.status))
    return `mail cannot go from ${before.status} to ${letter.status}`;
  if (changed(before, letter, ["message"])) return "the message changes";
  if (letter.reclaimCount !== before.reclaimCount + Number(letter.status === "queued"))
    return "the reclaimCount is wrong";
  const context =
    before.status === "incorporated" && letter.status === "acknowledged" && changed(before, letter, MAIL_CONTEXT);
  if (context) return `the mail's ${context} changes`;
  return (
    "reservation" in before &&
    "reservation" in letter &&
    changed(before, letter, ["reservation"]) &&
    "the reservation changes"
  );
}

function faultOf(state: RunState, run: RunRecord, { type, data }: RunEvent): Fault {
  switch (type) {
    case "legion/run-state":
      return runFault(run, data.record);
    case "legion/plan-state": {
      const before = own(state.plans, data.record.version);
      if (before) return canonical(before) !== canonical(data.record) && "a committed plan changes";
      return hasEnded(run)
        ? "the run has ended"
        : data.record.version < run.currentPlanVersion && "the plan's version falls";
    }
    case "legion/task-state": {
      const before = own(state.tasks, data.taskId);
      if (before && isFinal(before)) return `the task is ${before.status}, and cannot change`;
      if (hasEnded(run) && !isFinal(data.record)) return "the run has ended";
      return (
        before &&
        (data.generation < before.generation || data.planVersion < before.planVersion) &&
        "the task's generation or plan version falls"
      );
    }
    case "legion/attempt-state":
      return attemptFault(state, run, data.record);
    case "legion/mail-state":
      return mailFault(state, run, data.record, data.fence);
    case "legion/milestone":
      if (data.record.step !== state.milestones.length + 1) return "milestones count from 1, with no gap";
      return (
        state.milestones.some(({ milestoneId }) => milestoneId === data.record.milestoneId) &&
        "the milestone's id is taken"
      );
    case "legion/continuation-state": {
      // Otherwise one token could be consumed again under a new id.
      if (data.record.token.continuationId !== data.continuationId)
        return "the record has another continuation's token";
      const before = own(state.continuations, data.continuationId);
      if (!before) return data.record.status !== "available" && "a continuation begins available";
      return before.status === "available"
        ? changed(before, data.record, ["token"]) && "the continuation's token changes"
        : `the continuation is ${before.status} already`;
    }
    case "legion/decision":
      return false;
  }
}

/** Why the event may not be appended, if it may not. */
export function appendFault(state: RunState, event: RunEvent): string | undefined {
  if (state.run) return faultOf(state, state.run, event) || undefined;
  return event.type === "legion/run-state" && event.data.record.status === "created"
    ? undefined
    : "a run begins created, before its other events";
}
