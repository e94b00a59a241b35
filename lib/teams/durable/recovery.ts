import { sortedBy, stageOf } from "../journal/graph.ts";
import { own } from "../journal/projection.ts";
import type { AttemptRecord } from "../journal/records.ts";
import type { Ending } from "../run/outcome.ts";
import { type Made, madeOf } from "../run/stage.ts";
import type { Draft } from "./draft.ts";
import { openAttempts } from "./endings.ts";
import { acknowledge } from "./mailbox.ts";
import type { ChildReceipt } from "./ports.ts";

/** Only what can do no harm twice is tried again. */
const mayRepeat = ({ effectClass, idempotencyKey }: AttemptRecord): boolean =>
  effectClass === "read" || (effectClass === "idempotent-write" && idempotencyKey !== undefined);

/** Closes what the last holder left open, under its fence, and then journals the new one. */
export function recover(
  draft: Draft,
  fence: number,
  receipts: ChildReceipt[],
  accept: (attempt: AttemptRecord, made: Made) => Ending | undefined,
): Ending | undefined {
  let ending: Ending | undefined;
  const [taken, lost]: [AttemptRecord[], AttemptRecord[]] = [[], []];
  for (const attempt of sortedBy(openAttempts(draft), ({ taskId }) => taskId)) {
    const node = own(draft.graph.nodes, attempt.taskId);
    const found = receipts.filter(({ taskId }) => taskId === attempt.taskId).sort((a, b) => a.index - b.index);
    const isStale = found.some(({ contextDigest }) => contextDigest !== attempt.contextDigest);
    const made =
      node &&
      !isStale &&
      found.length === node.agentCount &&
      madeOf(
        stageOf(node),
        found.map(({ value }) => value),
        [],
      );
    const refusal = made ? accept(attempt, made) : undefined;
    ending ??= refusal;
    if (made && !refusal) {
      taken.push(attempt);
      continue;
    }
    draft.putAttempt({
      ...attempt,
      status: isStale ? "rejected-stale" : "abandoned",
      failure: "Its lease ended first.",
    });
    lost.push(attempt);
  }
  for (const letter of Object.values(draft.state.mail)) acknowledge(draft, letter);
  const isAmbiguous = !lost.every(mayRepeat);
  draft.changeRun({
    fence,
    status: isAmbiguous ? "needs-attention" : draft.run.status === "created" ? "active" : draft.run.status,
  });
  if (taken.length + lost.length === 0) return ending;
  const fates = [
    ...taken.map(({ taskId }) => `${taskId} had finished`),
    ...lost.map(
      (attempt) =>
        `${attempt.taskId} ${mayRepeat(attempt) ? "starts again" : "may have had an effect (LEGION_RECOVERY_EFFECT_AMBIGUOUS)"}`,
    ),
  ];
  draft.decide("recovery", `The lease changed hands: ${fates.join("; ")}.`, { fence, fates });
  for (const attempt of lost)
    draft.changeTask(
      attempt.taskId,
      mayRepeat(attempt)
        ? { status: "pending", generation: attempt.generation + 1, currentAttempt: undefined }
        : { status: "suspended" },
    );
  return ending;
}
