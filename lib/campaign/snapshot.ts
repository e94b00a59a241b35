/** Another engine's log cannot be replayed, so an import takes the state that it finds as a new starting point. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import * as z from "zod";
import { canonical, sameJson } from "./json.ts";
import { withBalances } from "./ledger.ts";
import type { SnapshotSeal } from "./receipt.ts";
import type { Row } from "./rows.ts";
import { commitmentsTo, commitmentTo, open, rowSalt } from "./secrets/commitment.ts";
import type { Rows, Tip } from "./state.ts";

/** Where a campaign's replay starts, and how much of it is known. */
export const BaseShape = z.object({
  /** The last of another engine's transactions, which the snapshot follows. Without it, replay starts at Genesis. */
  snapshot_seq: z.int().min(0).optional(),
  /** Sealed state is known from this transaction on. A campaign made from a player's package lacks what came before. */
  sealed_from: z.int().min(0),
});
export type Base = z.infer<typeof BaseShape>;

/** The rows must be in position order. */
export function sealSnapshot(rows: Row[]): SnapshotSeal {
  const visible = sha256.create();
  for (const row of rows) if (!row.sealed) visible.update(utf8ToBytes(`${canonical(row)}\n`));
  return { visible: bytesToHex(visible.digest()), sealed: commitmentsTo(rows.map((after) => ({ after }))) };
}

export interface Finding {
  tip: Tip;
  rows: Row[];
  /** The digests of the books and the primer, by path. */
  files: Map<string, string>;
  /** The rows as we last knew them, if the package has been ours before. */
  earlier: Rows;
  /** Each commitment in the log, with the transaction that made it. */
  commitments: ReadonlyMap<string, number>;
  salt: string;
}

/** The rows to start from. What is derived is worked out afresh, since our own tables may have gone stale. */
export function takeSnapshot({ tip, rows, files, earlier, commitments, salt }: Finding): Row[] {
  const found = withBalances(rows, tip).filter(({ kind }) => kind !== "file");
  for (const [id, sha256] of files) {
    // The GM made a book public as it was then. One that has changed since is the GM's again.
    const known = earlier.get("file", id);
    found.push(
      known?.body.sha256 === sha256
        ? known
        : { kind: "file", id, body: { sha256 }, sealed: true, position: 0, head: tip.head },
    );
  }
  return found.map((row, position) => {
    const known = earlier.get(row.kind, row.id);
    const same = known?.sealed === row.sealed && sameJson(known.body, row.body) ? known : undefined;
    const placed = { ...row, position, seq: same?.seq };
    if (!row.sealed) return placed;
    if (same?.seal)
      return { ...placed, seal: { ...same.seal, seq: commitments.get(commitmentTo(open(same))) ?? tip.seq } };
    return { ...placed, seal: { salt: rowSalt(salt, row), seq: tip.seq, terms: known?.seal?.terms ?? [], older: [] } };
  });
}
