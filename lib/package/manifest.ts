import { readFileSync } from "node:fs";
import { byCodePoint, canonical, isObject, type JsonObject, parseJson, sameJson } from "../campaign/json.ts";
import { CONTRACT, HASHED_FILES, type Metadata } from "../campaign/record.ts";
import { PackageError } from "./error.ts";
import { MANIFEST } from "./layout.ts";
import type { Member } from "./members.ts";

const MAX_BYTES = 1024 * 1024;

/** The fields that follow the campaign as it is played. */
const MOVING_FIELDS = [
  "current_state_head",
  "current_projection_head",
  "current_transaction_hash",
  "current_resume_hash",
  "last_checkpoint_id",
  "updated_at",
  ...Object.keys(HASHED_FILES),
];

export function readManifestFile({ file, size }: Member): JsonObject {
  if (size > MAX_BYTES) throw new PackageError(`${MANIFEST} is larger than 1 MiB, which no manifest needs.`);
  try {
    const manifest = parseJson(new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)));
    if (isObject(manifest)) return manifest;
  } catch {
    // The parser's message would quote the file. The way out is the same whatever is wrong with it.
  }
  throw new PackageError(`${MANIFEST} is not a JSON object in UTF-8. \`turnkeeper repair-manifest\` writes it afresh.`);
}

/** What a manifest says that the database cannot tell us again. */
export function extrasOf(manifest: JsonObject, metadata: Metadata): JsonObject {
  const derivable = new Map(Object.entries({ ...metadata, campaign_package_version: CONTRACT }));
  return Object.fromEntries(
    Object.entries(manifest).filter(([name, value = null]) => {
      const derived = derivable.get(name);
      return !MOVING_FIELDS.includes(name) && (derived === undefined || !sameJson(derived, value));
    }),
  );
}

/** A field to a line, for people to read. */
export function manifestText(manifest: JsonObject): string {
  const fields = Object.entries(manifest).sort(([a], [b]) => byCodePoint(a, b));
  return `{\n${fields.map(([name, value = null]) => `  ${canonical(name)}: ${canonical(value)}`).join(",\n")}\n}\n`;
}
