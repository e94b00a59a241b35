import type { Report } from "../error.ts";
import type { Team } from "./compiled.ts";
import { deepFreeze } from "./frozen.ts";
import { MAX_MEMBERS, type TeamSpec } from "./schema.ts";

export function compileTeam(name: string, spec: TeamSpec, report: Report): Team {
  const members = Object.entries(spec.members).map(([slot, member]) => {
    const { profile, minParticipants = 1, maxParticipants = 1, tags } = member;
    if (minParticipants > maxParticipants)
      report(["members", slot, "minParticipants"], `${minParticipants} is over maxParticipants, ${maxParticipants}`);
    return { slot, profile, minParticipants, maxParticipants, tags };
  });
  const fewest = members.reduce((sum, member) => sum + member.minParticipants, 0);
  const most = members.reduce((sum, member) => sum + member.maxParticipants, 0);
  const { maxMembers = most, maxConcurrentMembers = maxMembers } = spec.limits;
  if (most > MAX_MEMBERS) report(["members"], `maxParticipants add up to ${most}, over ${MAX_MEMBERS}`);
  if (fewest > maxMembers) report(["limits", "maxMembers"], `${maxMembers} is under the ${fewest} that the slots need`);
  if (maxConcurrentMembers > maxMembers)
    report(["limits", "maxConcurrentMembers"], `${maxConcurrentMembers} is over maxMembers, ${maxMembers}`);
  // Sorted, so that the order of a map's keys does not change the generation.
  members.sort((a, b) => (a.slot < b.slot ? -1 : 1));
  return deepFreeze({ name, description: spec.description, members, limits: { maxMembers, maxConcurrentMembers } });
}
