/** Export, verification and import at two sizes, and what they do to a quiet campaign. */
import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client } from "../lib/client/client.ts";
import { endpoints } from "../lib/client/endpoints.ts";
import { figure, timed } from "./measure.ts";
import { bystander } from "./neighbours.ts";
import { childrenOf, commandOf, megabytes } from "./process.ts";
import { CLI, type Server } from "./server.ts";
import { tableOf } from "./table.ts";

export async function packages(server: Server): Promise<void> {
  const client = new Client(server);
  for (const turns of [3000, 30_000]) {
    const { id } = await tableOf(server, turns);
    // The first job also starts the process that runs them.
    const { export_id } = await client.call(endpoints.exportCampaign, { id, body: {} });
    const body = await client.download(endpoints.downloadExport, { id, export_id }, (bytes) =>
      new Response(bytes).blob(),
    );
    const file = join(server.folder, "bench.zip");
    await writeFile(file, body.stream());
    const acts = {
      export: () => client.call(endpoints.exportCampaign, { id, body: {} }),
      verify: () => client.call(endpoints.verifyCampaign, { id, body: {} }),
      import: () => client.call(endpoints.importCampaign, { body }),
      "CLI validate": () => promisify(execFile)(process.execPath, [CLI, "validate", "--campaign", file]),
    };
    for (const [name, act] of Object.entries(acts)) figure(`${name}, ${turns} turns`, await timed(act), "ms");
    if (turns > 3000) await bystander(server, { "a large export": acts.export, "a large import": acts.import });
  }
  const ours = [server.pid, ...childrenOf(server.pid).filter((pid) => commandOf(pid).startsWith(process.execPath))];
  figure("the most memory that one process held", Math.max(...ours.map((pid) => megabytes(pid, "VmHWM"))), "MB");
}
