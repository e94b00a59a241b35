/** Finds the pg_dump or pg_restore that suits a server. */
import { obtain } from "./obtain.ts";
import { postgresNeed } from "./postgres.ts";
import { expand, findIn, findInstalled, type Need, type Program } from "./programs.ts";
import type { Say } from "./store.ts";

export type Tool = "pg_dump" | "pg_restore";

function toolNeed(tool: Tool, major: number): Need {
  const client = `postgresql-client-${major}`;
  return {
    ...postgresNeed(String(major)),
    title: `${tool} ${major} (an older one cannot work with this database)`,
    variable: undefined,
    programs: [tool],
    companions: [],
    copyName: client,
    apt: { prefix: client, pattern: new RegExp(`^${client}$`), install: client },
    dnf: `postgresql${major}`,
  };
}

/** A newer tool is the last resort, because what it writes may not load into a server of this version. */
export async function obtainTool(tool: Tool, major: number, say: Say): Promise<Program> {
  const need = toolNeed(tool, major);
  // Debian's tool on PATH is a wrapper, which picks one version for `--version` and may pick another to connect.
  const real = await findIn(need.places.flatMap(expand), need, {});
  if (real) return real;
  try {
    return await obtain(need, { account: {}, containerWillDo: false, say });
  } catch (error) {
    const newer = await findInstalled({ ...need, accepts: (found) => found > major }, {});
    if (!newer) throw error;
    say(`${tool} ${major} is not to be had. What ${tool} ${newer.version} writes may need a PostgreSQL as new as it.`);
    return newer;
  }
}
