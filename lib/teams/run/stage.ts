/** One stage: its children, and the artifact that they make. It knows nothing of the stages around it. */
import type { Profile, Stage } from "../catalog/compiled.ts";
import type { ChildRequest, Host } from "../ports.ts";
import { type Assignment, runChild } from "./child.ts";
import { type Artifact, artifactOf, type ChildRecord, type Failure, failure, type Value } from "./outcome.ts";

export interface StageSetting {
  host: Host;
  profile: Profile;
  objective: string;
  /** How much of the objective stays the same from one run to the next, for a provider's cache. */
  stableLength: number;
  artifacts: readonly Artifact[];
  /** From a person, through a durable run's mailbox. */
  notes?: string[];
  /** The answers of members that an earlier attempt finished, by index. Those are not called again. */
  finished?: ReadonlyMap<number, Value>;
  /** Given each answer before the stage counts it. It must not reject. */
  keep?(record: ChildRecord, value: Value): Promise<void>;
  signal: AbortSignal;
  onRecord(record: ChildRecord): void;
  onText?(text: string): void;
  /** Told the moment that the stage cannot succeed. It is the caller that then aborts `signal`. */
  onFatal(failure: Failure): void;
}

/** Another model's words go in as JSON, so that they cannot pass for a heading or for the objective. */
function promptOf(
  stage: Stage,
  { objective, stableLength, artifacts, notes = [] }: StageSetting,
): ChildRequest["prompt"] {
  const inputs = artifacts
    .filter(({ name }) => stage.inputs.some(({ artifact }) => artifact === name))
    .map(({ name, contract, value }) => `\n\n# Input: ${name} (${contract}, as JSON)\n\n${JSON.stringify(value)}`);
  inputs.push(...notes.map((note) => `\n\n# A note from the person who runs this task\n\n${note}`));
  const heading = stage.prompt && `${stage.prompt}\n\n# Objective\n\n`;
  return { stable: heading + objective.slice(0, stableLength), rest: objective.slice(stableLength) + inputs.join("") };
}

export interface Made {
  artifact: Artifact;
  failures: Failure[];
}

/** `values` are the members' answers, in member order. */
export function madeOf(stage: Stage, values: Value[], failures: Failure[]): Made | undefined {
  const collection = stage.kind === "fanout";
  const value = collection ? values : values[0];
  if (value === undefined) return undefined;
  return {
    artifact: artifactOf(stage.output, value, collection, failures.length > 0),
    failures: failures.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)),
  };
}

/** Undefined if the stage failed or was aborted. The compiler has made sure that all its children may run at once. */
export async function runStage(stage: Stage, setting: StageSetting): Promise<Made | undefined> {
  const { profile, signal, finished, onText } = setting;
  const collection = stage.kind === "fanout";
  const at = { stage: stage.id, member: stage.member };
  const prompt = promptOf(stage, setting);
  const failures: Failure[] = [];
  const children: ReturnType<typeof runChild>[] = [];
  for (let index = 0; index < stage.count && !signal.aborted; index++) {
    const onFailure = ({ message }: Error) => {
      const failed = failure({ ...at, ...(collection && { index }), code: "MEMBER_FAILED" }, message);
      if (stage.count - failures.push(failed) >= stage.minSuccess) return;
      const shortfall = `Fewer than ${stage.minSuccess} of ${stage.count} can succeed. The last to fail: ${message}`;
      setting.onFatal(collection ? failure({ ...at, code: "MIN_SUCCESS_UNSATISFIED" }, shortfall) : failed);
    };
    const earlier = finished?.get(index);
    children.push(
      earlier === undefined
        ? runMember(setting, { ...at, index, profile, prompt, signal, onText, onFailure })
        : Promise.resolve(earlier),
    );
  }
  const values = (await Promise.all(children)).filter((value) => value !== undefined);
  return signal.aborted ? undefined : madeOf(stage, values, failures);
}

async function runMember(
  { host, onRecord, keep }: StageSetting,
  assignment: Omit<Assignment, "onRecord">,
): Promise<Value | undefined> {
  let latest: ChildRecord | undefined;
  const hear = (record: ChildRecord) => {
    latest = record;
    onRecord(record);
  };
  const value = await runChild(host, { ...assignment, onRecord: hear });
  if (value !== undefined && latest) await keep?.(latest, value);
  return value;
}
