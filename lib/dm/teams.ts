import type { Adjudicator, Settings } from "../campaign/settings.ts";
import { compileCatalog } from "../teams/catalog/compile.ts";
import type { Catalog } from "../teams/catalog/compiled.ts";
import type { Config } from "../teams/catalog/config.ts";
import { readSources } from "../teams/catalog/files.ts";
import type { Host } from "../teams/ports.ts";
import { makeHost } from "../teams/providers/host.ts";
import { type ProviderSettings, readProviders } from "../teams/providers/settings.ts";
import { DEFAULT_LAYER } from "./defaults.ts";
import { TURN_RULING } from "./ruling.ts";

export interface Teams {
  catalog: Catalog;
  host: Host;
}

export interface ServerTeams extends Teams {
  /** The same teams with every Profile on another's one model, so that no call can fall back on the server's keys. */
  servedBy(own: ProviderSettings): Promise<Teams>;
}

/** The catalog that a server with this environment runs: the operator's config, if any, over our defaults. */
export async function openTeams(
  environment: NodeJS.ProcessEnv,
  file: string | undefined,
  { enableDurableRuns = false, narrow = async (catalog: Catalog) => catalog } = {},
): Promise<ServerTeams> {
  const providers = readProviders(environment);
  const { config, ...sources } = await readSources({ file, defaults: DEFAULT_LAYER, contracts: [TURN_RULING] });
  async function compile(from: Config, settings: ProviderSettings): Promise<Teams> {
    const host = makeHost(settings);
    return { host, catalog: await narrow(compileCatalog(from, { ...sources, host, enableDurableRuns })) };
  }
  return { ...(await compile(config, providers)), servedBy: (own) => compile(unrouted(config), own) };
}

function unrouted(config: Config): Config {
  const profiles = Object.entries(config.profiles).map(([name, { routes, agentOptions, ...spec }]) => {
    const maxTokens = (routes?.[0] ?? agentOptions)?.maxTokens;
    return [name, maxTokens === undefined ? spec : { ...spec, agentOptions: { maxTokens } }];
  });
  return { ...config, profiles: Object.fromEntries(profiles) };
}

/** Why this server's teams cannot rule by a campaign's `strategy`, if they cannot. */
export function strategyFault({ strategies }: Catalog, name: string): string | undefined {
  for (const [half, contract] of [
    ["ruling", TURN_RULING.name],
    ["telling", "text"],
  ]) {
    const strategy = strategies.get(`${name}-${half}`);
    if (!strategy) return `the catalog has no Strategy ${name}-${half}`;
    if (strategy.inactive)
      return `the Strategy ${strategy.name} is inactive (${strategy.inactive}). Set TURNKEEPER_MODEL, or give the group a provider`;
    if (strategy.completion.contract !== contract) return `the Strategy ${strategy.name} must end in ${contract}`;
  }
  return undefined;
}

export const adjudicatorOf = (catalog: Catalog, { adjudicator, strategy }: Settings): Adjudicator =>
  adjudicator ?? (strategyFault(catalog, strategy) ? "oracle" : "team");
