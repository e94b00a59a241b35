import { randomBytes } from "node:crypto";
import { sql } from "drizzle-orm";
import * as schema from "../../db/schema/index.ts";
import type { FoundedFile } from "../campaign/files.ts";
import { canonical, type JsonObject } from "../campaign/json.ts";
import type { Checkpoint, Metadata, Seat } from "../campaign/record.ts";
import { isStory, type Row } from "../campaign/rows.ts";
import type { Settings } from "../campaign/settings.ts";
import { type Base, sealSnapshot } from "../campaign/snapshot.ts";
import { BEFORE_GENESIS } from "../campaign/state.ts";
import { type Transaction, tipOf } from "../campaign/transaction.ts";
import { type Bytes, writeBlob } from "./blobs.ts";
import { keyOf, type Queries } from "./database.ts";
import { getGroup, lockGroup } from "./groups.ts";
import { insertPacked } from "./packed.ts";
import { chunksOf } from "./pages.ts";
import { checkCampaignQuota, storageFull, storageLeft } from "./quotas.ts";
import { LOG_COLUMNS, ROW_COLUMNS } from "./tables.ts";

/** All that a campaign starts with, whether that is a new Genesis, an imported history or a fork. */
export interface Founding {
  id: string;
  groupId: string | null;
  title: string;
  settings: Settings;
  metadata: Metadata;
  manifestExtras: JsonObject;
  key: string;
  base: Base;
  snapshot: Row[];
  log: Iterable<Transaction> | AsyncIterable<Transaction>;
  rows: Iterable<Row>;
  checkpoints: Checkpoint[];
  seats: Seat[];
  files: FoundedFile[];
  /** The bytes of those files, of the books and of earlier versions, by digest. */
  blobs: Map<string, () => Bytes>;
}

export const newKey = (): string => randomBytes(32).toString("hex");

/** Stores a whole campaign. Call it inside a transaction, so that there is all of it or none. */
export async function foundCampaign(tx: Queries, founding: Founding): Promise<void> {
  const { id: campaignId, title, key, checkpoints, snapshot } = founding;
  if (founding.groupId) await checkCampaignQuota(tx, await getGroup(tx, founding.groupId), 1);
  await tx.insert(schema.campaign).values({
    id: campaignId,
    groupId: founding.groupId,
    title,
    settings: canonical(founding.settings),
    key,
    metadata: canonical(founding.metadata),
    manifestExtras: canonical(founding.manifestExtras),
    base: canonical(founding.base),
    snapshotSeal: snapshot.length > 0 ? canonical(sealSnapshot(snapshot)) : null,
  });

  let tip = BEFORE_GENESIS;
  const log: { campaignId: string; transaction: Transaction }[] = [];
  const writeLog = () => insertPacked(tx, "transaction_log", LOG_COLUMNS, log.splice(0));
  for await (const transaction of founding.log) {
    tip = tipOf(transaction);
    if (log.push({ campaignId, transaction }) === 500) await writeLog();
  }
  await writeLog();
  // The inbox must know the old turn_ids, or they could be played again.
  await tx.execute(sql`
    INSERT INTO inbox (campaign_id, turn_key, seq, attempt, status, transaction_seq)
    SELECT campaign_id, turn_key, 0, 0, 'COMMITTED', seq FROM transaction_log WHERE campaign_id = ${campaignId}`);

  const insert = (table: string, rows: Row[]) =>
    insertPacked(
      tx,
      table,
      ROW_COLUMNS,
      rows.map((row) => ({ campaignId, row })),
    );
  for (const rows of chunksOf(founding.rows, 1000)) {
    await insert(
      "story_row",
      rows.filter((row) => isStory(row.kind)),
    );
    await insert(
      "state_row",
      rows.filter((row) => !isStory(row.kind)),
    );
  }
  for (const rows of chunksOf(snapshot, 1000)) await insert("snapshot_row", rows);
  await tx.insert(schema.campaignHead).values({ campaignId, ...tip });
  await tx.insert(schema.inboxCounter).values({ campaignId });

  const saved = checkpoints.map((data, i) => ({
    campaignId,
    position: i + 1 - checkpoints.length,
    data: canonical(data),
  }));
  for (const chunk of chunksOf(saved, 1000)) await tx.insert(schema.checkpoint).values(chunk);
  const seats = founding.seats.map(({ seat: id, ...seat }) => ({ campaignId, id, ...seat }));
  for (const chunk of chunksOf(seats, 1000)) await tx.insert(schema.seat).values(chunk);
  const files = founding.files.map((file) => ({ campaignId, key: keyOf(file.path), ...file }));
  for (const chunk of chunksOf(files, 1000)) await tx.insert(schema.campaignFile).values(chunk);
  for (const [sha256, read] of founding.blobs) await writeBlob(tx, campaignId, sha256, read());

  // Last, so that the group is not locked while a long log is written.
  const group = founding.groupId && (await lockGroup(tx, founding.groupId));
  if (!group) return;
  await checkCampaignQuota(tx, group, 0);
  if ((await storageLeft(tx, group)) < 0) throw storageFull(group);
}
