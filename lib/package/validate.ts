import { readFileSync } from "node:fs";
import { Audit } from "../campaign/audit.ts";
import { canonical, field, type Json, JsonError, type JsonObject, parseJson, sameJson } from "../campaign/json.ts";
import { CONTRACT, HASHED_FILES, manifestOf } from "../campaign/record.ts";
import { quote } from "../campaign/refusal.ts";
import type { Tip } from "../campaign/state.ts";
import { timestamp } from "../campaign/transaction.ts";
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
}

/** Checks all that the manifest is only a summary of. */
export function validateDatabase(opened: CampaignPackage): DatabaseReport {
  const audit = new Audit();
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
  let hasStatus = false;
  for (const row of opened.rows()) {
    audit.row(row);
    projections.add(row);
    once(`the ${row.kind} table`, "id", row.id);
    hasStatus ||= row.kind === "status";
  }
  if (!hasStatus) audit.fail("campaign_status has no row");
  audit.finish();

  const checkpoints = opened.checkpoints();
  for (const { checkpoint_id } of checkpoints) once("checkpoint", "id", checkpoint_id);
  const lastCheckpointId = savedCheckpoint(
    opened,
    checkpoints.map(({ checkpoint_id }) => checkpoint_id),
  );
  const payloads = projections.finish(tip, lastCheckpointId);
  const warnings = [...opened.members.warnings, ...compareProjections(opened, payloads, tip, audit)];
  const manifest = manifestOf({
    metadata,
    stamp: tip,
    resumeHash: digestOf(payloads.get("recap") ?? ""),
    digests: new Map([...opened.members.files].map(([path, { sha256 }]) => [path, sha256])),
    lastCheckpointId,
    updatedAt: timestamp(new Date()),
  });
  return { errors: audit.errors, warnings, tip, manifest, heads };
}

export function validate(opened: CampaignPackage): DatabaseReport {
  const report = validateDatabase(opened);
  // Against a database that is wrong, the manifest's faults would only mislead.
  if (report.errors.length > 0) return report;
  return { ...report, errors: manifestFaults(opened, report).map((fault) => `${fault}. ${REPAIR}`) };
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
  for (const { projection_kind, payload_json } of opened.projections()) {
    if (projection_kind !== "save") continue;
    const named = field(tryParse(payload_json), "last_checkpoint_id");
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
    } else if (stored.payload_json !== expected && canonical(tryParse(stored.payload_json) ?? null) !== expected) {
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
