import * as z from "zod";
import { contractsByName } from "../contracts.ts";
import { digest } from "../digest.ts";
import { Problems } from "../error.ts";
import type { HostFacts } from "../ports.ts";
import type { Catalog, Profile, ResultContract, Strategy, Team } from "./compiled.ts";
import { type Config, historyOf } from "./config.ts";
import { frozenMap } from "./frozen.ts";
import { whyAbsent } from "./layers.ts";
import { compileProfile } from "./profile.ts";
import { compileStrategy } from "./strategy.ts";
import { compileTeam } from "./team.ts";

export interface CompileOptions {
  /** The deployment can turn them on without a config. */
  enableDurableRuns?: boolean;
  host: HostFacts;
  /** Each prompt file's text, by `<root>/<path>`. */
  prompts?: ReadonlyMap<string, string>;
  contracts?: readonly ResultContract[];
}

export function compileCatalog(
  config: Config,
  { host, prompts = new Map(), contracts, enableDurableRuns }: CompileOptions,
): Catalog {
  const problems = new Problems();
  const history = historyOf(config);
  const around = { host, prompts, contracts: contractsByName(contracts) };

  const profiles = new Map<string, Profile>();
  for (const [name, spec] of Object.entries(config.profiles))
    profiles.set(name, compileProfile(name, spec, around, problems.at("profiles", name)));

  const teams = new Map<string, Team>();
  for (const [name, spec] of Object.entries(config.teams)) {
    const report = problems.at("teams", name);
    for (const [slot, { profile }] of Object.entries(spec.members))
      if (!profiles.has(profile))
        report(["members", slot, "profile"], whyAbsent(history, "profiles", profile), "TEAM_PROFILE_UNKNOWN");
    teams.set(name, compileTeam(name, spec, report));
  }

  const strategies = new Map<string, Strategy>();
  for (const [name, spec] of Object.entries(config.strategies)) {
    const report = problems.at("strategies", name);
    const team = teams.get(spec.team);
    if (team) strategies.set(name, compileStrategy(name, spec, team, profiles, report));
    else report(["team"], whyAbsent(history, "teams", spec.team));
  }
  problems.throwIfAny();

  const policyDigest = digest(config);
  const catalogDigest = digest({ policyDigest, host: factsOf(host), profiles: contentsOf(profiles) });
  return Object.freeze({
    enableStrategies: config.enableStrategies,
    enableRunInBackground: config.enableRunInBackground,
    enableDurableRuns: enableDurableRuns || config.enableDurableRuns,
    defaultProfile: config.defaultProfile,
    profiles: frozenMap(profiles),
    teams: frozenMap(teams),
    strategies: frozenMap(strategies),
    config,
    history,
    warnings: Object.freeze(warningsOf(profiles, strategies)),
    policyDigest,
    catalogDigest,
    generationId: digest({
      catalogDigest,
      teams: Object.fromEntries(teams),
      strategies: Object.fromEntries(strategies),
    }),
  });
}

/** Field by field, because a Host's objects may hold more than facts: a key, for one. */
function factsOf({ providers, defaultRoute }: HostFacts) {
  const facts = [...providers].map(([name, { contextTokens, maxOutputTokens, models }]) => [
    name,
    { contextTokens, maxOutputTokens, models: models?.toSorted() },
  ]);
  return {
    providers: Object.fromEntries(facts),
    defaultRoute: defaultRoute && { provider: defaultRoute.provider, model: defaultRoute.model },
  };
}

function contentsOf(profiles: ReadonlyMap<string, Profile>) {
  const contents = [...profiles].map(([name, { system, result }]) => [
    name,
    { system, result: result.shape && z.toJSONSchema(result.shape, { io: "input", unrepresentable: "any" }) },
  ]);
  return Object.fromEntries(contents);
}

function warningsOf(profiles: ReadonlyMap<string, Profile>, strategies: ReadonlyMap<string, Strategy>): string[] {
  const warnings = [];
  for (const { name, inactive } of profiles.values())
    if (inactive) warnings.push(`profiles.${name} is inactive: ${inactive}`);
  for (const { name, inactive, stages } of strategies.values()) {
    if (inactive) warnings.push(`strategies.${name} is inactive: ${inactive}`);
    for (const [at, { after }] of stages.entries())
      for (const { id } of stages.slice(at + 1).filter((later) => after.includes(later.id)))
        warnings.push(`strategies.${name}.stages[${at}].after names the later stage "${id}", but stages run as listed`);
  }
  return warnings;
}
