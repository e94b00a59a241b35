/** Notes for a task that has not started. Each step is a commit of its own, so a note is acknowledged only once it is in the task's stored context. */
import { digest } from "../digest.ts";
import { TeamsError } from "../error.ts";
import { own } from "../journal/projection.ts";
import { type ArtifactRef, isWaiting, type MailRecord } from "../journal/records.ts";
import type { Draft } from "./draft.ts";
import type { Lease } from "./ports.ts";

const RESERVATION_MS = 30_000;
const MAX_MAIL = 64;

export interface Note {
  taskId: string;
  text: string;
  /** Sending the same note again under it does nothing. */
  key: string;
  sender: string;
}

const lettersTo = ({ state }: Draft, taskId: string): MailRecord[] =>
  Object.values(state.mail).filter(({ message }) => message.recipientTaskId === taskId);

const bare = ({ schemaVersion, message, recipientGeneration, reclaimCount, updatedAt }: MailRecord) => ({
  schemaVersion,
  message,
  recipientGeneration,
  reclaimCount,
  updatedAt,
});

export function enqueue(draft: Draft, { taskId, text, key, sender }: Note): void {
  const payload = draft.store("note", text);
  const same = lettersTo(draft, taskId).find(({ message }) => message.idempotencyKey === key);
  if (same?.message.payload[0]?.digest === payload.digest) return;
  if (same) throw new TeamsError("MAIL_REFUSED", "that key was used for another note. Choose a new one");
  const [task, count] = [own(draft.state.tasks, taskId), Object.keys(draft.state.mail).length];
  if (!task || !isWaiting(task))
    throw new TeamsError(
      "MAIL_REFUSED",
      `only a waiting task can be sent a note, and that one is ${task?.status ?? "not in the plan"}`,
    );
  if (count >= MAX_MAIL) throw new TeamsError("MAIL_REFUSED", `a run takes ${MAX_MAIL} notes at most`);
  const { runId, now } = draft;
  draft.putMail({
    schemaVersion: 1,
    status: "queued",
    message: {
      mailId: `mail-${count + 1}`,
      runId,
      sender: { kind: "user", id: sender },
      recipientTaskId: taskId,
      kind: "steer",
      payload: [payload],
      idempotencyKey: key,
      createdAt: now,
    },
    recipientGeneration: task.generation,
    reclaimCount: 0,
    updatedAt: now,
  });
}

/** Stores what the task is to be told besides its stage's own prompt. The rest follows from the plan. */
export function storeContext(draft: Draft, taskId: string): { contextDigest: string; notes: ArtifactRef[] } {
  const notes = lettersTo(draft, taskId).flatMap(({ status, message }) =>
    status === "queued" || status === "discarded" ? [] : message.payload,
  );
  return { contextDigest: draft.store("context", { taskId, notes }).digest, notes };
}

/** Takes each of the task's notes one step on. False once there is nothing left to do. */
export function advanceMail(draft: Draft, taskId: string, { fence, owner }: Lease): boolean {
  const { now } = draft;
  const open = lettersTo(draft, taskId).filter(({ status }) => status !== "acknowledged" && status !== "discarded");
  for (const letter of open) {
    const { mailId } = letter.message;
    if (letter.status === "queued") {
      const reservation = {
        reservationId: `${mailId}-r${letter.reclaimCount + 1}`,
        owner,
        fence,
        reservedAt: now,
        expiresAt: now + RESERVATION_MS,
      };
      draft.putMail({ ...letter, status: "reserved", reservation });
    } else if (
      letter.status === "reserved" &&
      (letter.reservation.fence !== fence || letter.reservation.expiresAt <= now)
    ) {
      draft.putMail({ ...bare(letter), status: "queued", reclaimCount: letter.reclaimCount + 1 });
    } else if (letter.status === "reserved") {
      const { contextDigest: contextManifestDigest } = storeContext(draft, taskId);
      const receipt = {
        contextGeneration: letter.recipientGeneration,
        contextManifestDigest,
        sharedPrefixDigest: draft.graph.objectiveDigest,
      };
      draft.putMail({
        ...letter,
        status: "incorporated",
        ...receipt,
        receiptDigest: digest({ mailId, ...receipt }),
        incorporatedAt: now,
      });
    } else acknowledge(draft, letter);
  }
  return open.length > 0;
}

export function acknowledge(draft: Draft, letter: MailRecord): void {
  if (letter.status === "incorporated") draft.putMail({ ...letter, status: "acknowledged", acknowledgedAt: draft.now });
}

export function discardMail(draft: Draft, taskId: string, reason: "recipient-terminal" | "superseded"): void {
  for (const letter of lettersTo(draft, taskId))
    if (letter.status === "queued" || letter.status === "reserved")
      draft.putMail({ ...bare(letter), status: "discarded", reason, discardedAt: draft.now });
}
