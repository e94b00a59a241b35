import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { onTestFinished } from "vitest";
import { hashJson, hashText } from "../../lib/campaign/hash.ts";
import { canonical, parseJson } from "../../lib/campaign/json.ts";
import { listFolder } from "../../lib/package/folder.ts";
import { DEFAULT_PACKAGE_LIMITS } from "../../lib/package/members.ts";
import { packFolder, repairManifest, validatePackage } from "../../lib/package/offline.ts";
import { CampaignPackage } from "../../lib/package/package.ts";
import { Projections } from "../../lib/package/projections.ts";
import { unzipPackage } from "../../lib/package/unzip.ts";

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "turnkeeper-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A package unpacked into a folder, to look into and to meddle with. */
export async function unpack(zip) {
  const scratch = scratchFolder();
  const folder = join(scratch, "package");
  const zipFile = join(scratch, "package.zip");
  writeFileSync(zipFile, zip);
  const { files } = await unzipPackage(zipFile, scratch, DEFAULT_PACKAGE_LIMITS);
  for (const [path, { file }] of files) cpSync(file, join(folder, path));

  function withDb(use) {
    const db = new Sqlite(join(folder, "campaign.sqlite"));
    try {
      return use(db);
    } finally {
      db.close();
    }
  }

  const unpacked = {
    folder,
    zipFile,
    paths: [...files.keys()],
    read: (path) => readFileSync(join(folder, path)),
    write(path, content) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    },
    manifest: () => parseJson(unpacked.read("CAMPAIGN_MANIFEST.json").toString()),
    editManifest: (fields) =>
      unpacked.write("CAMPAIGN_MANIFEST.json", canonical({ ...unpacked.manifest(), ...fields })),
    run: (sql, ...values) => withDb((db) => db.prepare(sql).run(...values)),
    select: (sql) => withDb((db) => db.prepare(sql).all()),
    tables: () =>
      Object.fromEntries(
        unpacked
          .select("SELECT name FROM sqlite_schema WHERE type = 'table'")
          .map(({ name }) => [name, unpacked.select(`SELECT * FROM "${name}" ORDER BY rowid`)]),
      ),
    validate: () => validatePackage(folder),
    async zip() {
      await packFolder(folder, join(scratch, "again.zip"));
      return readFileSync(join(scratch, "again.zip"));
    },

    /** Makes the projections and the manifest agree with the rows again, as a careful forger would. */
    async rehash() {
      const opened = new CampaignPackage(await listFolder(folder, DEFAULT_PACKAGE_LIMITS));
      const projections = new Projections();
      for (const row of opened.rows()) projections.add(row);
      const { state_head_id: head, transaction_hash: hash } = opened.head();
      const payloads = projections.finish({ head, hash }, opened.checkpoints().at(-1)?.checkpoint_id ?? null);
      opened.close();
      for (const [kind, payload] of payloads) {
        const row = [kind, head, hash, hashText(payload), payload];
        unpacked.run("REPLACE INTO current_projection VALUES (?, ?, ?, ?, 'VISIBLE', ?)", ...row);
      }
      unpacked.editManifest({
        current_state_head: head,
        current_projection_head: head,
        current_transaction_hash: hash,
        current_resume_hash: hashText(payloads.get("recap")),
      });
    },

    /** Adds a turn as another engine would: with its own receipt, and rows changed by `statements`. */
    async addForeignTurn(turn_id, domain_delta = {}, statements = []) {
      const [last] = unpacked.select("SELECT * FROM transaction_log ORDER BY seq DESC LIMIT 1");
      const time = parseJson(last.campaign_time_after_json);
      const entry = {
        turn_id,
        declaration: "I carry on elsewhere.",
        prior_state_head: last.resulting_state_head,
        resulting_state_head: `state:${hashText(last.transaction_hash)}`,
        previous_transaction_hash: last.transaction_hash,
        phase_before: last.phase_after,
        phase_after: last.phase_after,
        campaign_time_before: time,
        campaign_time_after: time,
        domain_delta,
        validation_receipt: { contract: "1.1", status: "PASS" },
        source_references: [],
      };
      const hash = hashJson({ ...entry, committed: true });
      const cells = {
        ...Object.fromEntries(
          Object.entries(entry).map(([name, value]) =>
            typeof value === "string" ? [name, value] : [`${name}_json`, canonical(value)],
          ),
        ),
        transaction_id: `txn:${hash.slice(0, 32)}`,
        transaction_hash: hash,
        declaration_sha256: hashText(entry.declaration),
        committed: 1,
        committed_at: last.committed_at,
      };
      const names = Object.keys(cells);
      unpacked.run(`INSERT INTO transaction_log (${names}) VALUES (${names.map((name) => `@${name}`)})`, cells);
      unpacked.run("UPDATE state_head SET state_head_id = ?, transaction_hash = ?", entry.resulting_state_head, hash);
      for (const statement of statements) unpacked.run(statement);
      await unpacked.rehash();
    },
    repair: () => repairManifest(folder),
  };
  return unpacked;
}

/** A sealed row in each of the contract's tables. */
export const SEALED_ROWS = [
  `INSERT INTO sealed_state VALUES ('sealed:CANARY-ID-1', 'CANARY-SCOPE-2', '{"truth":"CANARY-TRUTH-3"}', 'SEALED', 'state:old')`,
  `INSERT INTO ledger_entry VALUES ('CANARY-ID-4', '{}', 'CANARY-ACCOUNT-5', 7, 'coin', 'CANARY-MEMO-6', 'SEALED', 'SEALED', 'state:old')`,
  `INSERT INTO timeline_event VALUES ('CANARY-ID-7', '{}', 'CANARY-EVENT-8', 'SEALED', 'SEALED', 'state:old')`,
  `INSERT INTO recap_entry VALUES ('CANARY-ID-9', '{}', 'CANARY-RECAP-10', 'SEALED', 'SEALED', 'state:old')`,
  `INSERT INTO progress_instance VALUES ('progress:ambush', 'COUNTDOWN_DEADLINE', 'CANARY-TITLE-11', 'world', 'ACTIVE',
    'SEALED', '{"next":"CANARY-STATE-12"}', '[]', '[]', '[]', 'SEALED', NULL, 'state:old', NULL)`,
];
