import type { Adjudicator, Settings } from "../campaign/settings.ts";
import type { Catalog } from "../teams/catalog/compiled.ts";
import { readCatalog } from "../teams/catalog/files.ts";
import type { Host } from "../teams/ports.ts";
import { makeHost } from "../teams/providers/host.ts";
import { readProviders } from "../teams/providers/settings.ts";
import { DEFAULT_LAYER } from "./defaults.ts";
import { TURN_RULING } from "./ruling.ts";

export interface Teams {
  catalog: Catalog;
  host: Host;
}

/** The catalog that a server with this environment runs: the operator's config, if any, over our defaults. */
export async function openTeams(
  environment: NodeJS.ProcessEnv,
  file: string | undefined,
  enableDurableRuns = false,
): Promise<Teams> {
  const host = makeHost(readProviders(environment));
  return {
    host,
    catalog: await readCatalog({ file, defaults: DEFAULT_LAYER, contracts: [TURN_RULING], host, enableDurableRuns }),
  };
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
      return `the Strategy ${strategy.name} is inactive (${strategy.inactive}). Set TURNKEEPER_MODEL`;
    if (strategy.completion.contract !== contract) return `the Strategy ${strategy.name} must end in ${contract}`;
  }
  return undefined;
}

export const adjudicatorOf = (catalog: Catalog, { adjudicator, strategy }: Settings): Adjudicator =>
  adjudicator ?? (strategyFault(catalog, strategy) ? "oracle" : "team");
