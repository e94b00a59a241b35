/** The rules for how a Strategy's stages depend on each other. */
import { OBJECTIVE_CONTRACT } from "../contracts.ts";
import type { Report } from "../error.ts";
import type { Stage, Strategy } from "./compiled.ts";
import { repeats } from "./parse.ts";

export function checkArtifacts(stages: readonly Stage[], completion: Strategy["completion"], report: Report) {
  const made = new Map([["objective", { contract: OBJECTIVE_CONTRACT, collection: false, degradable: false }]]);
  for (const [at, { kind, inputs, output, count, minSuccess }] of stages.entries()) {
    for (const index of repeats(inputs.map((input) => input.artifact)))
      report(["stages", at, "inputs", index], "repeats an input");
    for (const [index, { artifact, contract, collection, optional }] of inputs.entries()) {
      const path = ["stages", at, "inputs", index];
      const source = made.get(artifact);
      if (!source) {
        report([...path, "artifact"], `no earlier stage makes "${artifact}"`);
        continue;
      }
      if (contract !== source.contract) report([...path, "contract"], `"${artifact}" is ${source.contract}`);
      if (collection !== source.collection)
        report([...path, "collection"], `"${artifact}" is ${source.collection ? "" : "not "}a collection`);
      if (optional !== source.degradable)
        report(
          [...path, "optional"],
          `must be ${source.degradable}, because "${artifact}" ${source.degradable ? "can" : "cannot"} be degraded`,
          "STRATEGY_ARTIFACT_AVAILABILITY_MISMATCH",
        );
    }
    const { artifact, contract } = output;
    if (made.has(artifact)) report(["stages", at, "output", "artifact"], `the name "${artifact}" is taken`);
    else made.set(artifact, { contract, collection: kind === "fanout", degradable: minSuccess < count });
  }

  const final = made.get(completion.artifact);
  if (!final) report(["completion", "artifact"], `no stage makes "${completion.artifact}"`);
  else if (final.collection) report(["completion", "artifact"], `"${completion.artifact}" is a collection`);
  else if (final.contract !== completion.contract)
    report(["completion", "contract"], `"${completion.artifact}" is ${final.contract}`);
}

export function checkOrder(stages: readonly Stage[], report: Report) {
  const ids = stages.map((stage) => stage.id);
  for (const at of repeats(ids)) report(["stages", at, "id"], `repeats "${ids[at]}"`);
  for (const [at, stage] of stages.entries()) {
    for (const index of repeats(stage.after)) report(["stages", at, "after", index], `repeats "${stage.after[index]}"`);
    for (const [index, id] of stage.after.entries()) {
      const other = stages.find((each) => each.id === id);
      if (!other) report(["stages", at, "after", index], `there is no stage "${id}"`);
      else if (awaited(other, stages).has(stage)) report(["stages", at, "after", index], `"${id}" makes a cycle`);
    }
  }
}

/** A stage, and all that it waits for through `after` or an input. */
function awaited(start: Stage, stages: readonly Stage[]): Set<Stage> {
  const found = new Set([start]);
  for (const { after, inputs } of found)
    for (const other of stages)
      if (after.includes(other.id) || inputs.some((input) => input.artifact === other.output.artifact))
        found.add(other);
  return found;
}
