import type { History } from "../campaign/history.ts";
import { sees, THE_TABLE } from "../campaign/view.ts";
import { readText } from "./blobs.ts";
import type { Queries } from "./database.ts";
import { findAttempt } from "./inbox.ts";
import { logBackFrom } from "./log.ts";
import { findRows, snapshotPages } from "./rows.ts";

/** `caughtUp` resolves once every turn decided so far is in Postgres, and so can be read. */
export function historyOf(
  db: Queries,
  campaignId: string,
  knownPublic: History["knownPublic"],
  caughtUp = async () => {},
): History {
  return {
    knownPublic,
    async *backFrom(seq) {
      await caughtUp();
      yield* logBackFrom(db, campaignId, seq);
    },
    async turn(turnId) {
      await caughtUp();
      const attempt = await findAttempt(db, campaignId, turnId);
      return attempt?.status === "COMMITTED" ? attempt.transaction : undefined;
    },
    async storyRows(kind, ids) {
      await caughtUp();
      return findRows(db, campaignId, kind, ids);
    },
    async *importedRows() {
      for await (const page of snapshotPages(db, campaignId)) yield* page.filter((row) => sees(THE_TABLE, row));
    },
    bookText: (sha256) => readText(db, campaignId, sha256),
  };
}
