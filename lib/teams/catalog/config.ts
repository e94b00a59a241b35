import { contractsByName, OBJECTIVE_CONTRACT, PLAN_DELTA_CONTRACT } from "../contracts.ts";
import { canonical } from "../digest.ts";
import { Problems, type Report } from "../error.ts";
import type { ResultContract } from "./compiled.ts";
import { deepFreeze } from "./frozen.ts";
import { type LayerChange, mergeLayers, ROOT_LAYER, whyAbsent } from "./layers.ts";
import { parse } from "./parse.ts";
import { CONFIG_VERSION, type Config, ConfigDocument, DEFAULT_DURABLE_POLICY, Layer } from "./schema.ts";

export type { Config };

// Kept beside a Config, not in it: the Config is the contract's normal form, and its digest ignores how it came about.
const histories = new WeakMap<Config, readonly LayerChange[]>();

export const historyOf = (config: Config): readonly LayerChange[] => histories.get(config) ?? [];

export interface LoadOptions {
  /** An ordinary Catalog Layer, put first. The document's own layer of the same id replaces it whole. */
  defaults?: unknown;
  contracts?: readonly ResultContract[];
}

export function loadConfig(document: unknown, options: LoadOptions = {}): Config {
  const contracts = contractsByName(options.contracts);
  const problems = new Problems();
  const report = problems.at();
  const parsed = parse(ConfigDocument, document, report);
  const defaults = parse(Layer.optional(), options.defaults, problems.at("defaults"));
  if (!parsed) throw problems.error();
  if (parsed.configVersion === 1) checkLegacy(parsed, report);
  if (!parsed.profiles && options.defaults === undefined) report(["profiles"], "is required");
  problems.throwIfAny();

  const { catalogLayers, profiles, teams, strategies } = parsed;
  const first = defaults && !catalogLayers.some(({ id }) => id === defaults.id) ? [defaults] : [];
  const { history, ...merged } = mergeLayers([
    ...first,
    ...catalogLayers,
    { id: ROOT_LAYER, profiles, teams, strategies },
  ]);
  const config: Config = deepFreeze({ ...parsed, ...merged, configVersion: CONFIG_VERSION, catalogLayers: [] });
  histories.set(config, deepFreeze(history));

  checkProfiles(config, report);
  checkContracts(config, contracts, report);
  problems.throwIfAny();
  return config;
}

function checkLegacy(document: ConfigDocument, report: Report) {
  const used = {
    catalogLayers: document.catalogLayers.length > 0,
    teams: Object.keys(document.teams ?? {}).length > 0,
    strategies: Object.keys(document.strategies ?? {}).length > 0,
    enableStrategies: document.enableStrategies,
    enableDurableRuns: document.enableDurableRuns,
    durableRunPolicy: canonical(document.durableRunPolicy) !== canonical(DEFAULT_DURABLE_POLICY),
  };
  for (const [field, isUsed] of Object.entries(used)) if (isUsed) report([field], "needs configVersion: 2");
}

function checkProfiles(config: Config, report: Report) {
  const { profiles, defaultProfile, resourceRoots } = config;
  if (Object.keys(profiles).length === 0) report(["profiles"], "needs a Profile once the layers are merged");
  if (defaultProfile !== undefined && !Object.hasOwn(profiles, defaultProfile))
    report(["defaultProfile"], whyAbsent(historyOf(config), "profiles", defaultProfile));
  for (const [name, profile] of Object.entries(profiles))
    for (const [at, { root }] of (profile.promptFiles ?? []).entries())
      if (!Object.hasOwn(resourceRoots, root))
        report(["profiles", name, "promptFiles", at, "root"], `"${root}" is not among the resourceRoots`);
}

function checkContracts(config: Config, contracts: ReadonlyMap<string, ResultContract>, report: Report) {
  const check = (path: (string | number)[], contract: string, ...also: string[]) => {
    const allowed = [...contracts.keys(), ...also];
    if (!allowed.includes(contract)) report(path, `"${contract}" is not one of ${allowed.join(", ")}`);
  };
  for (const [name, { result }] of Object.entries(config.profiles))
    check(["profiles", name, "result"], result, PLAN_DELTA_CONTRACT);
  for (const [name, { stages, completion }] of Object.entries(config.strategies)) {
    for (const [at, { inputs, output }] of stages.entries()) {
      const stage = ["strategies", name, "stages", at];
      for (const [index, { contract }] of inputs.entries())
        check([...stage, "inputs", index, "contract"], contract, OBJECTIVE_CONTRACT);
      check([...stage, "output", "contract"], output.contract);
    }
    check(["strategies", name, "completion", "contract"], completion.contract, OBJECTIVE_CONTRACT);
  }
}
