/** One child, from choosing its route to seeing it gone. */
import * as z from "zod";
import type { Profile } from "../catalog/compiled.ts";
import { chooseRoute } from "../catalog/routes.ts";
import { type Child, ChildError, type ChildReply, type ChildRequest, type Host } from "../ports.ts";
import type { ChildRecord, Value } from "./outcome.ts";

const CLEANUP_MS = 1000;

export interface Assignment
  extends Pick<ChildRecord, "stage" | "member" | "index">,
    Pick<ChildRequest, "prompt" | "onText"> {
  profile: Profile;
  signal: AbortSignal;
  /** Hears the record when the child starts, and each time it changes. */
  onRecord(record: ChildRecord): void;
  /** Called as soon as a failure is seen, which can be a second before the child is gone. */
  onFailure(error: ChildError): void;
}

/** Gives the child's value, or undefined if it failed. It never rejects. */
export async function runChild(host: Host, assignment: Assignment): Promise<Value | undefined> {
  const { stage, member, index, profile, prompt, onText, signal } = assignment;
  const { route, skipped } = chooseRoute(profile, host);
  const system = [...profile.system, route?.instructions].filter(Boolean).join("\n\n");
  let record: ChildRecord = {
    stage,
    member,
    index,
    profile: profile.name,
    route: route && { id: route.id, provider: route.provider, model: route.model },
    skippedRoutes: skipped,
    system,
    prompt: prompt.stable + prompt.rest,
    status: "running",
    startedAt: Date.now(),
  };
  const note = (change: Partial<ChildRecord>) => {
    record = { ...record, ...change };
    assignment.onRecord(record);
  };
  const fail = (error: ChildError) => {
    const { fault, message, details } = error;
    const status = fault === "aborted" ? "aborted" : "failed";
    note({
      status,
      error: { fault, message, retryAfterMs: details.retryAfterMs },
      usage: details.usage ?? record.usage,
      endedAt: Date.now(),
    });
    assignment.onFailure(error);
    return undefined;
  };
  if (!route)
    return fail(
      new ChildError("no_route", `No route is fit: ${skipped.map(({ id, reason }) => `${id}, ${reason}`).join("; ")}`),
    );

  note({});
  const { provider, model, maxTokens } = route;
  const starting = (async () =>
    host.start({ provider, model, maxTokens, system, prompt, schema: schemaOf(profile), onText }))();
  let value: Value | undefined;
  try {
    const reply = await unlessAborted(
      starting.then((child) => child.result),
      signal,
    );
    note({ reply: reply.text.toWellFormed(), usage: reply.usage });
    value = answerOf(profile, reply);
  } catch (error) {
    fail(
      error instanceof ChildError
        ? error
        : new ChildError("bad_request", error instanceof Error ? error.message : String(error)),
    );
  }

  const cleanup = await dispose(starting, (late) => note({ cleanup: late }));
  note({ cleanup });
  if (value === undefined) return undefined;
  if (cleanup !== "quiescent")
    return fail(new ChildError("cleanup", `The child answered, but its cleanup is ${cleanup}.`));
  note({ status: "succeeded", endedAt: Date.now() });
  return value;
}

const schemas = new WeakMap<z.ZodType, Record<string, unknown>>();

function schemaOf({ result: { name, shape } }: Profile): ChildRequest["schema"] {
  if (!shape) return undefined;
  const json = schemas.get(shape) ?? { ...z.toJSONSchema(shape, { target: "draft-7" }) };
  schemas.set(shape, json);
  return { name, json };
}

function answerOf({ result: { name, shape } }: Profile, { text }: ChildReply): Value {
  if (!shape) return text.toWellFormed();
  let parsed: Value;
  try {
    parsed = JSON.parse(text, (_, item) => (typeof item === "string" ? item.toWellFormed() : item));
  } catch {
    throw new ChildError("malformed", `The answer is not JSON, and ${name} was asked for.`);
  }
  const { error } = shape.safeParse(parsed);
  if (error) throw new ChildError("malformed", `The answer is not ${name}: ${z.prettifyError(error)}`);
  return parsed;
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(new ChildError("aborted", "The child was stopped before it answered."));
    signal.addEventListener("abort", abort);
    if (signal.aborted) abort();
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Waiting on `starting` means that a child that appears only after a cancellation is disposed of too. */
function dispose(
  starting: Promise<Child>,
  onLate: (cleanup: "quiescent" | "failed") => void,
): Promise<NonNullable<ChildRecord["cleanup"]>> {
  const gone = starting
    .then(
      (child) => child.dispose(),
      () => {},
    )
    .then(
      () => "quiescent" as const,
      () => "failed" as const,
    );
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      resolve("pending");
      gone.then(onLate);
    }, CLEANUP_MS);
    gone.then(resolve).finally(() => clearTimeout(timer));
  });
}
