/** How rows and transactions become table rows, for a commit and an import alike. */
import { canonical } from "../campaign/json.ts";
import type { Row } from "../campaign/rows.ts";
import type { Transaction } from "../campaign/transaction.ts";
import { keyOf } from "./database.ts";
import type { Columns } from "./packed.ts";

export interface OwnedRow {
  campaignId: string;
  row: Row;
}

export const ROW_COLUMNS: Columns<OwnedRow> = {
  campaign_id: ["uuid", ({ campaignId }) => campaignId],
  kind: ["text", ({ row }) => row.kind],
  key: ["text", ({ row }) => keyOf(row.id)],
  sealed: ["boolean", ({ row }) => row.sealed],
  position: ["bigint", ({ row }) => row.position],
  data: ["text", ({ row }) => canonical(row)],
};

export const LOG_COLUMNS: Columns<{ campaignId: string; transaction: Transaction }> = {
  campaign_id: ["uuid", ({ campaignId }) => campaignId],
  seq: ["bigint", ({ transaction }) => transaction.seq],
  turn_key: ["text", ({ transaction }) => keyOf(transaction.entry.turn_id)],
  hash: ["text", ({ transaction }) => transaction.hash],
  entry: ["text", ({ transaction }) => transaction.text],
  committed_at: ["text", ({ transaction }) => canonical(transaction.committedAt)],
  opening: ["text", ({ transaction }) => transaction.opening],
  reversal: ["text", ({ transaction }) => transaction.reversal],
  holds: ["text", ({ transaction }) => transaction.holds && canonical(transaction.holds)],
};
