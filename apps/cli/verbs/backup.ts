import { statSync } from "node:fs";
import { resolve } from "node:path";
import { dump } from "../../../infra/dump.ts";
import { obtainTool } from "../../../infra/dump-tools.ts";
import { hasPrivateDatabase, runningStores, withPrivateDatabase } from "../../../infra/stores.ts";
import { readSettings } from "../../../lib/server/settings.ts";
import { size } from "../../../lib/telling/text.ts";
import { saveKeys } from "../backup-keys.ts";
import type { ServerOptions } from "../connect.ts";
import { dataFolder } from "../data-folder.ts";
import { replaceFile } from "../download.ts";
import { interruptible } from "../interruptible.ts";
import type { Output, Report } from "../output.ts";
import { surveyOf } from "../survey.ts";

// The server's environment need not be ours, so there is no telling which of these it has.
const ALSO_KEEP = [
  "TURNKEEPER_SECRET_KEY, if the server is given one: webhooks, integrations and groups' providers do not work without it",
  "TURNKEEPER_OPERATOR_TOKEN and the server's other variables, and any teams config or evidence that they name",
];

export async function backup(options: ServerOptions & { output: string }, output: Output): Promise<Report> {
  const { databaseUrl } = readSettings(process.env);
  const folder = dataFolder(options.dataDir);
  const artifact = resolve(options.output);
  const source = databaseUrl ? "DATABASE_URL" : folder;
  const say = (text: string) => output.notice(text);
  const live = databaseUrl ?? (await runningStores(folder))?.databaseUrl;
  if (!live && !hasPrivateDatabase(folder))
    throw new Error(`${folder} holds no database: give the server's --data-dir, or its DATABASE_URL`);

  const keys = await interruptible((signal) => {
    const save = (url: string) =>
      replaceFile(artifact, async (file) => {
        const { major, isOurs } = await surveyOf(url, source);
        if (!isOurs) throw new Error(`the database of ${source} holds nothing of Turnkeeper's`);
        const pgDump = await obtainTool("pg_dump", major, say);
        output.progress("Backing up");
        await dump(pgDump, url, file, signal);
        return saveKeys(folder, artifact);
      });
    return live ? save(live) : withPrivateDatabase(folder, (text) => output.progress(text), save);
  });
  const bytes = statSync(artifact).size;
  return {
    json: { status: "PASS", source, artifact, artifact_bytes: bytes, keys, also_keep: ALSO_KEEP },
    lines: () => [
      `Wrote ${artifact} (${size(bytes)}), from the database of ${source}`,
      ...(keys
        ? [`Wrote ${keys}, which holds the data folder's secrets. A restore looks for it beside the backup`]
        : []),
      "Also keep:",
      ...ALSO_KEEP.map((note) => `  ${note}`),
    ],
  };
}
