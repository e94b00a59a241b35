import { compileCatalog } from "../../lib/teams/catalog/compile.ts";
import { readSources } from "../../lib/teams/catalog/files.ts";

export async function readCatalog(options) {
  const { config, ...sources } = await readSources(options);
  return compileCatalog(config, { ...sources, host: options.host, enableDurableRuns: options.enableDurableRuns });
}
