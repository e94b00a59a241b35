import type { Report } from "../error.ts";
import type { Profile, Stage, Strategy, Team } from "./compiled.ts";
import { checkArtifacts, checkOrder } from "./dataflow.ts";
import { deepFreeze } from "./frozen.ts";
import type { StageSpec, StrategySpec } from "./schema.ts";

type Profiles = ReadonlyMap<string, Profile>;

/** The least that the two limits on children can be for these stages. */
export const demandOf = (stages: readonly Stage[]) => ({
  maxAgents: stages.reduce((sum, stage) => sum + stage.count, 0),
  maxConcurrent: Math.max(...stages.map((stage) => stage.count)),
});

export function compileStrategy(
  name: string,
  spec: StrategySpec,
  team: Team,
  profiles: Profiles,
  report: Report,
): Strategy {
  const stages = spec.stages.map((stage, at) => {
    const inStage: Report = (path, cause, code) => report(["stages", at, ...path], cause, code);
    checkKind(stage, spec, inStage);
    return compileStage(stage, team, profiles, inStage);
  });
  checkOrder(stages, report);
  checkArtifacts(stages, spec.completion, report);
  checkSeats(stages, spec, team, report);

  const { maxAgents } = spec.limits;
  const maxConcurrent = Math.min(spec.limits.maxConcurrent, maxAgents, team.limits.maxConcurrentMembers);
  const demand = demandOf(stages);
  if (maxAgents < demand.maxAgents)
    report(["limits", "maxAgents"], `${maxAgents} is under the ${demand.maxAgents} children that the stages start`);
  if (maxConcurrent < demand.maxConcurrent) {
    const clamped = maxConcurrent < spec.limits.maxConcurrent ? " (clamped by maxAgents and the Team)" : "";
    report(
      ["limits", "maxConcurrent"],
      `${maxConcurrent}${clamped} is under the ${demand.maxConcurrent} of the widest stage`,
      "STRATEGY_CONCURRENCY_LIMIT_EXCEEDED",
    );
  }

  const idle = stages.map((stage) => profiles.get(stage.profile)).find((profile) => profile?.inactive);
  return deepFreeze({
    name,
    description: spec.description,
    team: team.name,
    stages,
    completion: spec.completion,
    limits: { ...spec.limits, maxConcurrent },
    memberFailure: spec.memberFailure,
    advancement: spec.advancement,
    inactive: idle && `Profile "${idle.name}" is inactive: ${idle.inactive}`,
  });
}

function checkKind(stage: StageSpec, { memberFailure }: StrategySpec, report: Report) {
  if (stage.kind === "delegate" && stage.mode === "continuable")
    report(["mode"], "a stage can only run in the foreground");
  if (stage.kind !== "fanout") return;
  if (stage.minSuccess > stage.count) report(["minSuccess"], `${stage.minSuccess} is over count, ${stage.count}`);
  if (stage.minSuccess >= stage.count) return;
  if (!stage.allowDegraded) report(["minSuccess"], "must equal count without allowDegraded");
  else if (memberFailure !== "allow-partial")
    report([], "can be degraded, so it needs memberFailure: allow-partial", "STRATEGY_PARTIAL_POLICY_CONFLICT");
}

function compileStage(spec: StageSpec, team: Team, profiles: Profiles, report: Report): Stage {
  const { kind, id, member, prompt, output, after } = spec;
  const { count, minSuccess } = spec.kind === "fanout" ? spec : { count: 1, minSuccess: 1 };
  const seat = team.members.find(({ slot }) => slot === member);
  if (!seat) report(["member"], `Team "${team.name}" has no slot "${member}"`);
  else if (count < seat.minParticipants || count > seat.maxParticipants)
    report([], `is ${count} wide, but slot "${member}" takes ${seat.minParticipants} to ${seat.maxParticipants}`);
  const profile = seat && profiles.get(seat.profile);
  if (profile && profile.result.name !== output.contract)
    report(
      ["output", "contract"],
      `Profile "${profile.name}" gives ${profile.result.name}, not ${output.contract}`,
      "STRATEGY_PROFILE_RESULT_MISMATCH",
    );
  const inputs = spec.inputs.map(({ collection = false, optional = false, ...rest }) => ({
    ...rest,
    collection,
    optional,
  }));
  return { kind, id, member, profile: seat?.profile ?? "", prompt, inputs, output, after, count, minSuccess };
}

function checkSeats(stages: readonly Stage[], { advancement }: StrategySpec, team: Team, report: Report) {
  let seated = 0;
  for (const { slot, minParticipants } of team.members) {
    const peak = Math.max(0, ...stages.filter((stage) => stage.member === slot).map((stage) => stage.count));
    if (peak === 0 && minParticipants > 0) report(["stages"], `no stage uses the required slot "${slot}"`);
    seated += peak;
  }
  if (seated > team.limits.maxMembers)
    report(["stages"], `they need ${seated} members, over the Team's maxMembers, ${team.limits.maxMembers}`);
  for (const role of ["plannerMember", "verifierMember"] as const)
    if (advancement && !team.members.some(({ slot }) => slot === advancement[role]))
      report(["advancement", role], `Team "${team.name}" has no slot "${advancement[role]}"`);
}
