/** One stage: its children, and the artifact that they make. It knows nothing of the stages around it. */
import type { Profile, Stage } from "../catalog/compiled.ts";
import type { ChildRequest, Host } from "../ports.ts";
import { runChild } from "./child.ts";
import { type Artifact, type ChildRecord, type Failure, failure, type Value } from "./outcome.ts";

export interface StageSetting {
  host: Host;
  profile: Profile;
  objective: string;
  /** How much of the objective stays the same from one run to the next, for a provider's cache. */
  stableLength: number;
  artifacts: readonly Artifact[];
  signal: AbortSignal;
  onRecord(record: ChildRecord): void;
  onText?(text: string): void;
  /** Told the moment that the stage cannot succeed. It is the caller that then aborts `signal`. */
  onFatal(failure: Failure): void;
}

/** Another model's words go in as JSON, so that they cannot pass for a heading or for the objective. */
function promptOf(stage: Stage, { objective, stableLength, artifacts }: StageSetting): ChildRequest["prompt"] {
  const inputs = artifacts
    .filter(({ name }) => stage.inputs.some(({ artifact }) => artifact === name))
    .map(({ name, contract, value }) => `\n\n# Input: ${name} (${contract}, as JSON)\n\n${JSON.stringify(value)}`);
  const heading = stage.prompt && `${stage.prompt}\n\n# Objective\n\n`;
  return { stable: heading + objective.slice(0, stableLength), rest: objective.slice(stableLength) + inputs.join("") };
}

export const artifactOf = (
  { artifact, contract }: Stage["output"],
  value: Value,
  collection: boolean,
  degraded: boolean,
): Artifact => ({
  name: artifact,
  contract,
  collection,
  availability: degraded ? "degraded" : "required",
  value,
  bytes: new TextEncoder().encode(JSON.stringify(value)).length,
});

/** Undefined if the stage failed or was aborted. The compiler has made sure that all its children may run at once. */
export async function runStage(
  stage: Stage,
  setting: StageSetting,
): Promise<{ artifact: Artifact; failures: Failure[] } | undefined> {
  const { host, profile, signal, onRecord, onText } = setting;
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
    children.push(runChild(host, { ...at, index, profile, prompt, signal, onRecord, onText, onFailure }));
  }
  const values = (await Promise.all(children)).filter((value) => value !== undefined);
  const value = collection ? values : values[0];
  if (signal.aborted || value === undefined) return undefined;
  const artifact = artifactOf(stage.output, value, collection, failures.length > 0);
  return { artifact, failures: failures.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)) };
}
