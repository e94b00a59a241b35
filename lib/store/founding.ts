import { sql } from "drizzle-orm";
import * as schema from "../../db/schema/index.ts";
import { canonical, type JsonObject } from "../campaign/json.ts";
import type { Checkpoint, Metadata } from "../campaign/record.ts";
import { isStory, type Row } from "../campaign/rows.ts";
import { BEFORE_GENESIS } from "../campaign/state.ts";
import { type Transaction, tipOf } from "../campaign/transaction.ts";
import { writeBlob } from "./blobs.ts";
import { keyOf, type Queries } from "./database.ts";
import { insertPacked } from "./packed.ts";
import { chunksOf } from "./pages.ts";
import { LOG_COLUMNS, ROW_COLUMNS } from "./tables.ts";

export interface CampaignFile {
  sha256: string;
  read(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** All that a campaign starts with, whether that is a new Genesis or an imported history. */
export interface Founding {
  id: string;
  title: string;
  adjudicator: string | null;
  metadata: Metadata;
  manifestExtras: JsonObject;
  log: Iterable<Transaction>;
  rows: Iterable<Row>;
  checkpoints: Checkpoint[];
  files: Map<string, CampaignFile>;
}

/** Stores a whole campaign. Call it inside a transaction, so that there is all of it or none. */
export async function foundCampaign(tx: Queries, founding: Founding): Promise<void> {
  const { id: campaignId, title, adjudicator, checkpoints } = founding;
  const metadata = canonical(founding.metadata);
  const manifestExtras = canonical(founding.manifestExtras);
  await tx.insert(schema.campaign).values({ id: campaignId, title, adjudicator, metadata, manifestExtras });

  let tip = BEFORE_GENESIS;
  for (const log of chunksOf(founding.log, 500)) {
    await insertPacked(
      tx,
      "transaction_log",
      LOG_COLUMNS,
      log.map((transaction) => ({ campaignId, transaction })),
    );
    for (const transaction of log) tip = tipOf(transaction);
  }
  // The inbox must know the old turn_ids, or they could be played again.
  await tx.execute(sql`
    INSERT INTO inbox (campaign_id, turn_key, seq, status, transaction_seq)
    SELECT campaign_id, turn_key, 0, 'COMMITTED', seq FROM transaction_log WHERE campaign_id = ${campaignId}`);

  let nextPosition = 0;
  for (const rows of chunksOf(founding.rows, 1000)) {
    const owned = rows.map((row) => ({ campaignId, row }));
    await insertPacked(
      tx,
      "story_row",
      ROW_COLUMNS,
      owned.filter(({ row }) => isStory(row.kind)),
    );
    await insertPacked(
      tx,
      "state_row",
      ROW_COLUMNS,
      owned.filter(({ row }) => !isStory(row.kind)),
    );
    for (const row of rows) nextPosition = Math.max(nextPosition, row.position + 1);
  }
  await tx.insert(schema.campaignHead).values({ campaignId, ...tip, nextPosition });
  await tx.insert(schema.inboxCounter).values({ campaignId });

  const saved = checkpoints.map((data, i) => ({
    campaignId,
    position: i + 1 - checkpoints.length,
    data: canonical(data),
  }));
  for (const chunk of chunksOf(saved, 1000)) await tx.insert(schema.checkpoint).values(chunk);
  for (const [path, { sha256, read }] of founding.files) {
    await tx.insert(schema.campaignFile).values({ campaignId, key: keyOf(path), path, sha256 });
    await writeBlob(tx, campaignId, sha256, read());
  }
}
