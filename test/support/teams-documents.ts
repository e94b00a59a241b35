/** Small Config Documents for the catalog's tests. Each builder takes the fields to change. */
import { compileCatalog } from "../../lib/teams/catalog/compile.ts";
import { loadConfig } from "../../lib/teams/catalog/config.ts";
import { TeamsError } from "../../lib/teams/error.ts";

export const host = { providers: new Map([["near", {}]]), defaultRoute: { provider: "near", model: "plain" } };

export const profile = (more = {}) => ({ description: "Speaks.", defaultRunInBackground: false, ...more });
export const route = (more = {}) => ({ id: "first", provider: "near", model: "big", ...more });

export const team = (more = {}) => ({
  description: "A jury and its chair.",
  members: { jury: { profile: "sage", maxParticipants: 3 }, chair: { profile: "sage" } },
  ...more,
});

export const objective = { artifact: "objective", contract: "objective-v1" };
export const ballots = { artifact: "ballots", contract: "text", collection: true };

export const vote = (more = {}) => ({
  kind: "fanout",
  id: "vote",
  member: "jury",
  prompt: "Cast a ballot.",
  inputs: [objective],
  output: { artifact: "ballots", contract: "text" },
  count: 3,
  minSuccess: 3,
  allowDegraded: false,
  ...more,
});

export const tally = (more = {}) => ({
  kind: "synthesize",
  id: "tally",
  member: "chair",
  prompt: "Count the ballots.",
  inputs: [ballots],
  output: { artifact: "verdict", contract: "text" },
  ...more,
});

export const limits = (more = {}) => ({
  maxAgents: 8,
  maxConcurrent: 4,
  deadlineMs: 5000,
  maxOutputBytes: 2000,
  ...more,
});

export const strategy = (more = {}) => ({
  description: "Tries a case.",
  team: "court",
  stages: [vote(), tally()],
  completion: { artifact: "verdict", contract: "text" },
  limits: limits(),
  memberFailure: "fail",
  ...more,
});

export const document = (more = {}) => ({
  configVersion: 2,
  profiles: { sage: profile() },
  teams: { court: team() },
  strategies: { trial: strategy() },
  ...more,
});

export const catalogOf = (given = document(), options = {}) =>
  compileCatalog(loadConfig(given, options), { host, ...options });

/** The TeamsError that an act throws. */
export function refusal(act) {
  try {
    act();
  } catch (error) {
    if (error instanceof TeamsError) return error;
    throw error;
  }
  throw new Error("it was accepted");
}
