import { readFileSync } from "node:fs";
import { Audit } from "../campaign/audit.ts";
import { isBook, VERSIONS, type Version, versionsIn, versionsInRows } from "../campaign/files.ts";
import { canonical, field, type Json, JsonError, type JsonObject, parseJson, sameJson } from "../campaign/json.ts";
import type { Proof } from "../campaign/proof.ts";
import { CONTRACT, HASHED_FILES, manifestOf } from "../campaign/record.ts";
import { quote } from "../campaign/refusal.ts";
import { type Row, STATUS_ID } from "../campaign/rows.ts";
import type { Tip } from "../campaign/state.ts";
import { timestamp } from "../campaign/transaction.ts";
import { PackageError } from "./error.ts";
import type { Member } from "./members.ts";
import type { CampaignPackage } from "./package.ts";
import { digestOf, Projections } from "./projections.ts";

const REPAIR = "The database is sound: run `turnkeeper repair-manifest --campaign FOLDER` on the unpacked package.";

export interface DatabaseReport {
  errors: string[];
  warnings: string[];
  tip: Tip;
  /** The contract's manifest, as the database and the files give it. */
  manifest: JsonObject;
  /** Every head in the chain, oldest first. */
  heads: string[];
  rows: Row[];
  audit: Audit;
  proof: Proof;
}

/** Checks all that the manifest is only a summary of. */
export async function validateDatabase(opened: CampaignPackage, expectHash?: string): Promise<DatabaseReport> {
  const base = opened.ours()?.base ?? { sealed_from: 0 };
  const snapshot = opened.snapshot();
  const audit = new Audit({ base, snapshot, expectHash });
  const versions = versionsInRows(snapshot);
  const once = duplicateFinder(audit);
  const metadata = opened.metadata();
  if (metadata.engine_contract_version !== CONTRACT) {
    audit.fail(
      `the package follows contract ${quote(metadata.engine_contract_version)}, and only ${CONTRACT} can be read`,
    );
  }

  const heads: string[] = [];
  for (const transaction of opened.log()) {
    const { seq, entry } = transaction;
    audit.transaction(transaction);
    heads.push(entry.resulting_state_head);
    if (seq > (base.snapshot_seq ?? -1)) versions.push(...versionsIn(transaction));
    once("transaction_log", "seq", `${seq}`);
    once("transaction_log", "turn_id", entry.turn_id);
    once("transaction_log", "state head", entry.resulting_state_head);
  }
  const { tip } = audit;
  if (heads.length > 0 && !/^state:[0-9a-f]{64}$/.test(tip.head))
    audit.fail('the head is not "state:" and 64 hex digits');
  const head = opened.head();
  if (head.state_head_id !== tip.head || head.transaction_hash !== tip.hash)
    audit.fail("state_head is not the last transaction");

  const projections = new Projections();
  const rows = [...opened.rows()];
  for (const row of rows) {
    audit.row(row);
    projections.add(row);
    once(`the ${row.kind} table`, "id", row.id);
  }
  if (!rows.some(({ kind }) => kind === "status")) audit.fail("campaign_status has no row");
  const proof = await audit.finish();
  if (audit.replayedToTip) {
    checkFiles(opened, audit, versions);
    const time = audit.replay.state.get("status", STATUS_ID)?.body.campaign_time ?? null;
    if (!sameJson(head.campaign_time, time)) audit.fail("state_head has another campaign time than the log gives");
  }

  const seats = opened.seats();
  for (const { seat } of seats) once("turnkeeper_seat", "seat", seat);
  for (const { character } of seats) if (character !== null) once("turnkeeper_seat", "character", character);
  const checkpoints = opened.checkpoints();
  for (const { checkpoint_id } of checkpoints) once("checkpoint", "id", checkpoint_id);
  const lastCheckpointId = savedCheckpoint(
    opened,
    checkpoints.map(({ checkpoint_id }) => checkpoint_id),
  );
  const payloads = projections.finish(tip, lastCheckpointId);
  const warnings = [...opened.members.warnings, ...audit.warnings, ...compareProjections(opened, payloads, tip, audit)];
  const manifest = manifestOf({
    metadata,
    stamp: tip,
    resumeHash: digestOf(payloads.get("recap") ?? ""),
    digests: new Map([...opened.members.files].map(([path, { sha256 }]) => [path, sha256])),
    lastCheckpointId,
    updatedAt: timestamp(new Date()),
  });
  return { errors: audit.errors, warnings, tip, manifest, heads, rows, audit, proof };
}

export async function validate(opened: CampaignPackage, expectHash?: string): Promise<DatabaseReport> {
  const report = await validateDatabase(opened, expectHash);
  // Against a database that is wrong, the manifest's faults would only mislead.
  if (report.errors.length > 0) return report;
  return { ...report, errors: manifestFaults(opened, report).map((fault) => `${fault}. ${REPAIR}`) };
}

export async function requireValid(opened: CampaignPackage): Promise<DatabaseReport> {
  const report = await validate(opened);
  if (report.errors.length > 0) throw new PackageError(`The package is not valid: ${report.errors.join("; ")}`);
  return report;
}

/** The books are those of the log. The primer and register are the manifest's to answer for, so that they can be edited by hand. */
function checkFiles({ members: { files } }: CampaignPackage, audit: Audit, versions: Version[]): void {
  const { state } = audit.replay;
  for (const path of files.keys()) {
    if (isBook(path) && !state.get("file", path))
      audit.fail(`the book ${quote(path)} is not in the log: add books through the server`);
  }
  for (const { id: path, body } of state.all("file")) {
    if (files.get(path)?.sha256 === body.sha256) continue;
    if (isBook(path))
      audit.fail(`the book ${quote(path)} ${files.has(path) ? "differs from the one in the log" : "is missing"}`);
    else audit.warnings.push(`${path} is not the one in the log: it was edited outside the server.`);
  }
  const present = new Set([...files.values()].map(({ sha256 }) => sha256));
  for (const { path, sha256 } of versions) {
    const isEarlier = isBook(path) && state.get("file", path)?.body.sha256 !== sha256;
    if (isEarlier && !present.has(sha256))
      audit.fail(`an earlier version of the book ${quote(path)} is missing from ${VERSIONS}`);
  }
}

/** A package need not have the keys that would stop a value coming twice. */
function duplicateFinder(audit: Audit): (where: string, what: string, value: string) => void {
  const seen = new Set<string>();
  return (where, what, value) => {
    if (seen.size === seen.add(`${where} ${what} ${value}`).size) audit.fail(`${where} has the same ${what} twice`);
  };
}

function tryParse(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof JsonError) return undefined;
    throw error;
  }
}

/** Two checkpoints can share a second, so the save projection says which is the newest. */
function savedCheckpoint(opened: CampaignPackage, ids: string[]): string | null {
  for (const { projection_kind, payload } of opened.projections()) {
    if (projection_kind !== "save") continue;
    const named = field(tryParse(payload), "last_checkpoint_id");
    if (typeof named === "string" && ids.includes(named)) return named;
  }
  return ids.at(-1) ?? null;
}

function compareProjections(opened: CampaignPackage, payloads: Map<string, string>, tip: Tip, audit: Audit): string[] {
  const missing = new Set(payloads.keys());
  const warnings: string[] = [];
  for (const stored of opened.projections()) {
    const kind = stored.projection_kind;
    const expected = payloads.get(kind);
    missing.delete(kind);
    if (expected === undefined) {
      warnings.push(`The projection ${quote(kind)} is not one of the contract's six, and is not kept up or exported.`);
    } else if (
      stored.state_head_id !== tip.head ||
      stored.transaction_hash !== tip.hash ||
      stored.visibility !== "VISIBLE"
    ) {
      audit.fail(`the ${kind} projection is not at the last transaction, or is not visible`);
    } else if (stored.payload !== expected && canonical(tryParse(stored.payload) ?? null) !== expected) {
      audit.fail(`the ${kind} projection disagrees with the rows`);
    } else if (stored.content_sha256 !== digestOf(expected)) {
      audit.fail(`the ${kind} projection does not match its content_sha256`);
    }
  }
  for (const kind of missing) audit.fail(`the ${kind} projection is missing`);
  return warnings;
}

const HEAD_FIELDS = [
  "current_state_head",
  "current_projection_head",
  "current_transaction_hash",
  "current_resume_hash",
];

export function manifestFaults(opened: CampaignPackage, { manifest: expected, heads }: DatabaseReport): string[] {
  const manifest = opened.manifest();
  const absent = Object.keys(expected).filter((name) => manifest[name] === undefined);
  if (absent.length > 0) return [`the manifest lacks ${absent.join(", ")}`];

  const differs = (name: string) => !sameJson(manifest[name] ?? null, expected[name] ?? null);
  const faults: string[] = [];
  const at = typeof manifest.current_state_head === "string" ? heads.indexOf(manifest.current_state_head) : -1;
  const behind = at < 0 ? 0 : heads.length - 1 - at;
  if (behind > 0) faults.push(`the manifest lags the database by ${behind} ${behind === 1 ? "turn" : "turns"}`);
  else if (differs("last_checkpoint_id"))
    faults.push("the manifest lags the database: it does not name the last checkpoint");
  const wrong = ["campaign_id", "engine_contract_version", ...(behind > 0 ? [] : HEAD_FIELDS)].filter(differs);
  if (typeof manifest.production !== "boolean") wrong.push("production");
  if (!/^"[0-9a-f]{64}"$/.test(canonical(manifest.genesis_hash ?? null))) wrong.push("genesis_hash");
  if (wrong.length > 0) faults.push(`the manifest disagrees with the database on ${wrong.join(", ")}`);
  for (const [name, path] of Object.entries(HASHED_FILES)) {
    if (differs(name))
      faults.push(`${path} ${howItChanged(opened.member(path), manifest[name])}, so ${name} no longer matches`);
  }
  return faults;
}

function howItChanged({ file, size }: Member, digest: Json | undefined): string {
  // As Latin-1 every byte is a character of its own, so the rest of the file comes back as it was.
  const unix = size > 2 ** 26 ? "" : readFileSync(file, "latin1").replaceAll("\r\n", "\n");
  const matches = (text: string) => digestOf(Buffer.from(text, "latin1")) === digest;
  if (matches(unix) || matches(unix.replaceAll("\n", "\r\n"))) return "had only its line ends changed";
  return "was edited after the manifest was written";
}
