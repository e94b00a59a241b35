import { join, resolve } from "node:path";
import { checkDump, load, requireArchive } from "../../../infra/dump.ts";
import { obtainTool } from "../../../infra/dump-tools.ts";
import { withPrivateDatabase } from "../../../infra/stores.ts";
import { readSettings, type Settings } from "../../../lib/server/settings.ts";
import { Vault } from "../../../lib/server/vault.ts";
import { lockedSamples, renewInstallation } from "../../../lib/store/backups.ts";
import { withConnection } from "../../../lib/store/database.ts";
import { labelled } from "../../../lib/telling/text.ts";
import { keysFileOf, readKeys, withKeys } from "../backup-keys.ts";
import type { ServerOptions } from "../connect.ts";
import { dataFolder, KEY_FILE, read } from "../data-folder.ts";
import { interruptible } from "../interruptible.ts";
import type { Output, Report } from "../output.ts";
import { surveyOf } from "../survey.ts";

export async function restore(options: ServerOptions, output: Output, [path = ""]: string[]): Promise<Report> {
  const settings = readSettings(process.env);
  const { databaseUrl } = settings;
  const folder = dataFolder(options.dataDir);
  const artifact = resolve(path);
  const target = databaseUrl ? "DATABASE_URL" : folder;
  await requireArchive(artifact);
  const keys = readKeys(artifact);

  const warnings = await interruptible((signal) => {
    async function fill(url: string) {
      const { major, isEmpty } = await surveyOf(url, target);
      if (!isEmpty) {
        const remedy = databaseUrl ? "create a new database" : "give a new --data-dir";
        throw new Error(`the database of ${target} is not empty, and a restore overwrites nothing: ${remedy}`);
      }
      const pgRestore = await obtainTool("pg_restore", major, (text) => output.notice(text));
      output.progress("Checking the backup");
      await checkDump(pgRestore, artifact, signal);
      output.progress("Restoring");
      await withKeys(folder, keys, () => load(pgRestore, url, artifact, signal));
      const ownKey = await withConnection(url, renewInstallation);
      return keyWarnings(await withConnection(url, lockedSamples), ownKey, settings, folder, artifact);
    }
    return databaseUrl ? fill(databaseUrl) : withPrivateDatabase(folder, (text) => output.progress(text), fill);
  });
  return {
    json: { status: "PASS", artifact, target, warnings },
    lines: () => [...labelled("warning", warnings), `Restored ${artifact} into the database of ${target}`],
  };
}

/** Says now what a server with these settings would otherwise find out only when it needs a secret. */
function keyWarnings(samples: string[], ownKey: string, settings: Settings, folder: string, artifact: string) {
  const openWith = (...keys: (string | undefined)[]) => {
    const vault = new Vault(
      ownKey,
      keys.filter((key) => key !== undefined),
    );
    return vault.opensAll(samples);
  };
  const folderKey = read(folder, KEY_FILE);
  if (openWith(settings.secretKey, settings.databaseUrl ? undefined : folderKey)) return [];
  const remedy = openWith(folderKey)
    ? `set TURNKEEPER_SECRET_KEY to the text of ${join(folder, KEY_FILE)}`
    : `set TURNKEEPER_SECRET_KEY as the old server had it, or else to the ${KEY_FILE} in ${keysFileOf(artifact)}`;
  return [`stored secrets are locked with another key: before starting the server, ${remedy}`];
}
