import { hashJson, hashText } from "../hash.ts";
import type { Opened, Ref, Row } from "../rows.ts";

/** What the log shows in a sealed row's place. The salt stops anyone from testing a guess against it. */
export const commitmentTo = ({ kind, id, body, salt }: Omit<Opened, "sealed_at">): string =>
  hashJson({ kind, id, body, salt });

/** A row's salt comes from its transaction's, and gives neither that nor any other row's away. */
export const rowSalt = (salt: string, { kind, id }: Ref): string => hashText(`${salt}:${kind}:${id}`);

export function open(row: Row): Opened {
  if (!row.seal) throw new Error(`a ${row.kind} row has no seal to open`);
  return { kind: row.kind, id: row.id, body: row.body, salt: row.seal.salt, sealed_at: row.seal.seq };
}

/** Sorted, so that their order says nothing of what they are. */
export const commitmentsTo = (changes: { after: Row | undefined }[]): string[] =>
  changes.flatMap(({ after }) => (after?.sealed ? [commitmentTo(open(after))] : [])).sort();
