/** Turns a valid package into what a campaign starts from. */
import { isLoggedFile } from "../campaign/files.ts";
import { isOurs } from "../campaign/receipt.ts";
import type { Row } from "../campaign/rows.ts";
import { findExposure } from "../campaign/secrets/foreign.ts";
import { type Base, takeSnapshot } from "../campaign/snapshot.ts";
import type { Transaction } from "../campaign/transaction.ts";
import type { CampaignPackage } from "./package.ts";
import { requireValid } from "./validate.ts";

export interface Adopted {
  base: Base;
  snapshot: Row[];
  rows: Row[];
  log: Iterable<Transaction>;
  warnings: string[];
}

function* mapped(log: Iterable<Transaction>, change: (transaction: Transaction) => Transaction | undefined) {
  for (const transaction of log) {
    const changed = change(transaction);
    if (changed) yield changed;
  }
}

/** `salt` is a new secret, for sealing the rows that another engine left unsealed by any commitment. */
export async function adopt(opened: CampaignPackage, salt: string): Promise<Adopted> {
  const { audit, tip, rows, warnings } = await requireValid(opened);
  const { state, reversals } = audit.replay;
  const base = opened.ours()?.base ?? { sealed_from: 0 };
  if (audit.replayedToTip) {
    const log = mapped(opened.log(), (transaction) => ({ ...transaction, reversal: reversals.get(transaction.seq) }));
    return { base, snapshot: opened.snapshot(), rows: [...state.everyRow()], log, warnings };
  }

  const files = new Map(
    [...opened.members.files].flatMap(([path, { sha256 }]) => (isLoggedFile(path) ? [[path, sha256] as const] : [])),
  );
  const snapshot = takeSnapshot({ tip, rows, files, earlier: state, commitments: audit.commitments, salt });
  // Earlier foreign turns were looked at when they first came, and the package says what was found.
  const unseen = mapped(opened.log(), (transaction) =>
    transaction.seq > (base.snapshot_seq ?? -1) && !isOurs(transaction.entry) ? transaction : undefined,
  );
  const { holds, repeats } = findExposure(unseen, snapshot);
  const log = mapped(opened.log(), (transaction) => ({
    ...transaction,
    holds: holds.get(transaction.seq) ?? transaction.holds,
  }));
  const exposed = [
    holds.size > 0 &&
      `Transactions that hold a secret are withheld from players until it is revealed: ${[...holds.keys()].slice(0, 20).join(", ")}.`,
    repeats.length > 0 &&
      `Players can read a secret in ${repeats.length} of the package's visible rows (${[...new Set(repeats.map(({ kind }) => kind))].join(", ")}). Mend them with a correction before you invite anyone.`,
  ];
  const nextBase = { snapshot_seq: tip.seq, sealed_from: Math.min(base.sealed_from, tip.seq + 1) };
  return {
    base: nextBase,
    snapshot,
    rows: snapshot,
    log,
    warnings: [...warnings, ...exposed.filter((warning) => warning !== false)],
  };
}
