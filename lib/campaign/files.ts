/** A campaign's files. Books and the primer change by transactions that carry their digests. */
import { field, type Json, parseJson } from "./json.ts";
import { receiptOf } from "./receipt.ts";
import type { Row } from "./rows.ts";
import type { Transaction } from "./transaction.ts";

export const PRIMER = "AI_DM_RUNTIME_PRIMER.md";
export const STORY_SO_FAR = "STORY_SO_FAR.md";
export const REGISTER = "migrations/NORMALIZATION_REGISTER.json";
export const BOOKS = "books/";

/** Where a package keeps earlier versions of logged files, by digest, for an undo or a fork to go back to. */
export const VERSIONS = "turnkeeper/versions/";

/** The files that the contract requires, as a new campaign has them. They also stand in for those a player may not see. */
export const FIRST_FILES: ReadonlyMap<string, string> = new Map([
  [PRIMER, "# Runtime primer\n"],
  [STORY_SO_FAR, "# Story So Far\n"],
  [REGISTER, '{"normalizations": []}\n'],
]);

export const isBook = (path: string): boolean => path.startsWith(BOOKS);

/** The Story So Far is derived from play, so the log does not answer for it. */
export const isLoggedFile = (path: string): boolean => isBook(path) || path === PRIMER || path === REGISTER;

/** A file as the campaign was founded with it. Books are not among these: they are rows and nothing else. */
export interface FoundedFile {
  path: string;
  sha256: string;
  /** What the log said that the primer or register was. It differs if the file was edited by hand in the package. */
  loggedAs: string | null;
}

/** Each file's digest now, by path. `stored` are the digests whose bytes we have. */
export function currentFiles(
  founded: FoundedFile[],
  rows: Iterable<Row>,
  stored: ReadonlySet<string>,
): Map<string, string> {
  const files = new Map(founded.map(({ path, sha256 }) => [path, sha256]));
  for (const row of rows) {
    if (row.kind !== "file") continue;
    const { sha256 } = row.body;
    const editedByHand = founded.some(
      ({ path, loggedAs }) => path === row.id && (loggedAs === sha256 || !stored.has(sha256)),
    );
    if (!editedByHand) files.set(row.id, sha256);
  }
  return files;
}

export interface Version {
  path: string;
  sha256: string;
}

export const versionsInRows = (rows: Row[]): Version[] =>
  rows.flatMap((row) => (row.kind === "file" ? [{ path: row.id, sha256: row.body.sha256 }] : []));

/** The file versions that a transaction writes or reveals, as far as its reader can see. */
export function versionsIn({ entry, opening }: Transaction): Version[] {
  const listed = (delta: Json | undefined) => [field(delta, "files") ?? []].flat();
  const written = [...listed(entry.domain_delta), ...(opening ? listed(field(parseJson(opening), "delta")) : [])];
  const opened = field(entry.validation_receipt, "opened") ? (receiptOf(entry)?.opened ?? []) : [];
  const revealed = opened
    .filter(({ kind }) => kind === "file")
    .map(({ id, body }) => ({ path: id, sha256: field(body, "sha256") }));
  return [
    ...written.map((file) => ({ path: field(file, "path"), sha256: field(file, "sha256") })),
    ...revealed,
  ].flatMap(({ path, sha256 }) => (typeof path === "string" && typeof sha256 === "string" ? [{ path, sha256 }] : []));
}
