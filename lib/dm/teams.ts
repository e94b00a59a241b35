import type { Catalog } from "../teams/catalog/compiled.ts";
import { readCatalog } from "../teams/catalog/files.ts";
import type { Host } from "../teams/ports.ts";
import { makeHost } from "../teams/providers/host.ts";
import { readProviders } from "../teams/providers/settings.ts";
import { DEFAULT_LAYER } from "./defaults.ts";

export interface Teams {
  catalog: Catalog;
  host: Host;
}

/** The catalog that a server with this environment runs: the operator's config, if any, over our defaults. */
export async function openTeams(environment: NodeJS.ProcessEnv, file: string | undefined): Promise<Teams> {
  const host = makeHost(readProviders(environment));
  return { host, catalog: await readCatalog({ file, defaults: DEFAULT_LAYER, host }) };
}
