/** What the command line does with a package on disk, with no server. */
import { createReadStream } from "node:fs";
import { rename, stat, writeFile } from "node:fs/promises";
import Sqlite from "better-sqlite3";
import { answerCommand, type Command } from "../campaign/commands.ts";
import type { JsonObject } from "../campaign/json.ts";
import { withBalances } from "../campaign/ledger.ts";
import { stampOf } from "../campaign/projections.ts";
import type { Proof } from "../campaign/proof.ts";
import { timestamp } from "../campaign/transaction.ts";
import type { CommandResult } from "../client/shapes.ts";
import { PackageError } from "./error.ts";
import { listFolder } from "./folder.ts";
import { DATABASE, MANIFEST } from "./layout.ts";
import { extrasOf, manifestText } from "./manifest.ts";
import { DEFAULT_PACKAGE_LIMITS } from "./members.ts";
import { CampaignPackage } from "./package.ts";
import { withScratch } from "./scratch.ts";
import { unzipPackage } from "./unzip.ts";
import { manifestFaults, requireValid, validate, validateDatabase } from "./validate.ts";
import { writeZip } from "./zip.ts";

export type Validation = {
  status: "PASS" | "FAIL";
  errors: string[];
  warnings: string[];
  campaign_id: string | null;
  production: boolean | null;
  contract: string | null;
  state_head: string | null;
  transaction_hash: string | null;
  proof: Proof | null;
};

async function isFolder(path: string): Promise<boolean> {
  const found = await stat(path).catch(() => undefined);
  if (!found) throw new PackageError(`There is no file or folder at ${path}.`);
  return found.isDirectory();
}

function withPackage<T>(path: string, use: (opened: CampaignPackage) => T | Promise<T>): Promise<T> {
  return withScratch(async (scratch) => {
    const opened = new CampaignPackage(
      (await isFolder(path))
        ? await listFolder(path, DEFAULT_PACKAGE_LIMITS)
        : await unzipPackage(path, scratch, DEFAULT_PACKAGE_LIMITS),
    );
    try {
      return await use(opened);
    } finally {
      opened.close();
    }
  });
}

export async function validatePackage(path: string, expectHash?: string): Promise<Validation> {
  try {
    return await withPackage(path, async (opened) => {
      const { errors, warnings, tip, proof } = await validate(opened, expectHash);
      const { campaign_id, production, engine_contract_version: contract } = opened.metadata();
      const status = errors.length === 0 ? "PASS" : "FAIL";
      return {
        status,
        errors,
        warnings,
        campaign_id,
        production,
        contract,
        ...stampOf(tip),
        proof: status === "PASS" ? proof : null,
      };
    });
  } catch (error) {
    if (!(error instanceof PackageError)) throw error;
    const unknown = { campaign_id: null, production: null, contract: null, state_head: null, transaction_hash: null };
    return { status: "FAIL", errors: [error.message], warnings: [], ...unknown, proof: null };
  }
}

export function packageCommand(path: string, command: Command, record?: string): Promise<CommandResult> {
  return withPackage(path, async (opened) => {
    const { tip, rows } = await requireValid(opened);
    // Another engine's turns leave our balances behind.
    return answerCommand(command, tip, withBalances(rows, tip), record);
  });
}

/** Rewrites a folder's manifest from its database and files. A database that fails its checks is left to fail. */
export async function repairManifest(folder: string) {
  if (!(await isFolder(folder))) throw new PackageError("repair-manifest works on a folder. Unpack the ZIP first.");
  const rewritten = await withPackage(folder, async (opened) => {
    const report = await validateDatabase(opened);
    if (report.errors.length > 0) return false;
    let kept: JsonObject = {};
    try {
      const old = opened.manifest();
      const { campaign_id, engine_contract_version, production, genesis_hash, ...extras } = extrasOf(
        old,
        opened.metadata(),
      );
      kept = extras;
      if (manifestFaults(opened, report).length === 0) return false;
    } catch (error) {
      // A manifest that cannot be read has nothing to keep.
      if (!(error instanceof PackageError)) throw error;
    }
    const { file } = opened.member(MANIFEST);
    await writeFile(`${file}.new`, manifestText({ ...report.manifest, ...kept }), { flush: true });
    await rename(`${file}.new`, file);
    const db = new Sqlite(opened.member(DATABASE).file);
    db.prepare("UPDATE manifest_recovery SET pending = 0, updated_at = ? WHERE pending").run(timestamp(new Date()));
    db.close();
    return true;
  });
  const validation = await validatePackage(folder);
  return { status: validation.status, manifest_rewritten: rewritten, validation };
}

export async function packFolder(folder: string, zipFile: string): Promise<{ warnings: string[] }> {
  const { files, warnings } = await listFolder(folder, DEFAULT_PACKAGE_LIMITS);
  await writeZip(new Map([...files].map(([path, { file }]) => [path, () => createReadStream(file)])), zipFile);
  return { warnings };
}
