/** Turns what the server holds into what the API shows. */

import { hashText } from "../campaign/hash.ts";
import { stampOf } from "../campaign/projections.ts";
import type { CampaignEvent, Checkpoint, Metadata } from "../campaign/record.ts";
import { REFUSAL_STATUS } from "../campaign/refusal.ts";
import type { Settings } from "../campaign/settings.ts";
import type { Reason } from "../campaign/shapes.ts";
import type { Tip } from "../campaign/state.ts";
import { type Transaction, transactionId } from "../campaign/transaction.ts";
import type { Campaign, LoggedTransaction, Problem, WithheldTransaction } from "./shapes.ts";

export const campaignView = (campaign: {
  id: string;
  groupId: string | null;
  title: string;
  settings: Settings;
  metadata: Metadata;
  tip: Tip;
  archivedAt: string | null;
  createdAt: string;
  updatedAt: string;
}): Campaign => ({
  id: campaign.id,
  campaign_id: campaign.metadata.campaign_id,
  title: campaign.title,
  adjudicator: campaign.settings.adjudicator,
  group: campaign.groupId,
  turns: campaign.tip.seq,
  archived_at: campaign.archivedAt,
  created_at: campaign.createdAt,
  updated_at: campaign.updatedAt,
  ...stampOf(campaign.tip),
});

export const transactionView = ({ seq, hash, entry, committedAt }: Transaction): LoggedTransaction => ({
  ...entry,
  seq,
  transaction_id: transactionId(hash),
  transaction_hash: hash,
  declaration_sha256: hashText(entry.declaration),
  committed_at: committedAt,
});

export const withheldView = ({ seq, hash, entry }: Transaction): WithheldTransaction => ({
  seq,
  transaction_id: transactionId(hash),
  transaction_hash: hash,
  previous_transaction_hash: entry.previous_transaction_hash,
  prior_state_head: entry.prior_state_head,
  resulting_state_head: entry.resulting_state_head,
  withheld: "Another engine wrote a secret into this transaction. It is shown once that is revealed.",
});

export const checkpointView = ({ checkpoint_id, state_head_id, transaction_hash, created_at }: Checkpoint) => ({
  checkpoint_id,
  state_head: state_head_id,
  transaction_hash,
  created_at,
});

/** An event as every role and every outlet gets it. */
export function eventView(event: CampaignEvent) {
  const { type } = event;
  if (type === "turn_committed") return { type, ...transactionView(event.transaction) };
  return type === "checkpoint_saved" ? { type, ...checkpointView(event.checkpoint) } : { type };
}

export const problemView = ({ code, detail, gm_detail }: Reason, forGm = false): Problem => ({
  type: `urn:turnkeeper:problem:${code}`,
  title: code.charAt(0).toUpperCase() + code.slice(1).toLowerCase().replaceAll("_", " "),
  status: REFUSAL_STATUS[code],
  code,
  detail: (forGm && gm_detail) || detail,
});
