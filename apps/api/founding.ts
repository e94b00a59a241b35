import { randomUUID } from "node:crypto";
import { genesis } from "../../lib/campaign/decide.ts";
import { FIRST_FILES } from "../../lib/campaign/files.ts";
import { hashText } from "../../lib/campaign/hash.ts";
import type { Json } from "../../lib/campaign/json.ts";
import { Keys } from "../../lib/campaign/keys.ts";
import { newMetadata } from "../../lib/campaign/record.ts";
import { type Adjudicator, DEFAULT_SETTINGS } from "../../lib/campaign/settings.ts";
import { timestamp } from "../../lib/campaign/transaction.ts";
import type { Client } from "../../lib/client/client.ts";
import { endpoints } from "../../lib/client/endpoints.ts";
import { STARTER } from "../../lib/dm/starter/starter.ts";
import type { Queries } from "../../lib/store/database.ts";
import { foundCampaign, newKey } from "../../lib/store/founding.ts";

/** Stores a new campaign with its Genesis, and gives its id. */
export async function startCampaign(
  tx: Queries,
  {
    title,
    delta,
    adjudicator,
    groupId,
  }: { title: string; delta: Json; adjudicator: Adjudicator | null; groupId: string | null },
): Promise<string> {
  const id = randomUUID();
  const key = newKey();
  const { transaction, changes } = await genesis(
    { campaign_id: id, title },
    delta,
    new Keys(key),
    timestamp(new Date()),
  );
  const files = [...FIRST_FILES].map(([path, text]) => ({ path, text, sha256: hashText(text) }));
  await foundCampaign(tx, {
    id,
    groupId,
    title,
    settings: { ...DEFAULT_SETTINGS, adjudicator },
    key,
    metadata: newMetadata(id, transaction),
    manifestExtras: {},
    base: { sealed_from: 0 },
    snapshot: [],
    log: [transaction],
    rows: changes.flatMap(({ after }) => after ?? []),
    checkpoints: [],
    seats: [],
    files: files.map(({ path, sha256 }) => ({ path, sha256, loggedAs: null })),
    blobs: new Map(files.map(({ sha256, text }) => [sha256, () => [Buffer.from(text)]])),
  });
  return id;
}

/** The two turns that follow the starter adventure's Genesis. */
export async function openStarter(gm: Client, id: string): Promise<void> {
  await gm.submit(endpoints.putPrimer, { id, wait: 0, query: { turn_id: "primer" }, body: new Blob([STARTER.primer]) });
  await gm.submit(endpoints.playTurn, {
    id,
    wait: 5,
    body: { turn_id: "opening", declaration: "/narrate", narration: STARTER.opening },
  });
}
