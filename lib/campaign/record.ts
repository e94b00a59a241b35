/** What a campaign keeps beside its log and its rows, and the manifest that sums it all up. */

import * as z from "zod";
import { PRIMER, REGISTER, STORY_SO_FAR } from "./files.ts";
import { type JsonObject, parseJson } from "./json.ts";
import type { Stamp } from "./projections.ts";
import type { Transaction } from "./transaction.ts";

export const CONTRACT = "1.1";

export const HASHED_FILES = {
  runtime_primer_hash: PRIMER,
  story_so_far_hash: STORY_SO_FAR,
  normalization_register_hash: REGISTER,
} as const;

export const MetadataShape = z.object({
  campaign_id: z.string(),
  campaign_schema_version: z.string(),
  engine_contract_version: z.string(),
  compatible_engine: z.string(),
  production: z.boolean(),
  genesis_id: z.string(),
  genesis_hash: z.string(),
  created_at: z.string(),
});
export type Metadata = z.infer<typeof MetadataShape>;

export const CheckpointShape = z.object({
  checkpoint_id: z.string(),
  state_head_id: z.string(),
  transaction_hash: z.string(),
  checkpoint_kind: z.string(),
  created_at_campaign_time: z.string().nullable(),
  created_at: z.string(),
});
export type Checkpoint = z.infer<typeof CheckpointShape>;

export const parseCheckpoint = (json: string): Checkpoint => CheckpointShape.parse(parseJson(json));

export const newMetadata = (campaignId: string, genesis: Transaction): Metadata => ({
  campaign_id: campaignId,
  campaign_schema_version: CONTRACT,
  engine_contract_version: CONTRACT,
  compatible_engine: "AI-DM Engine >=4.0.1",
  production: true,
  genesis_id: `genesis:${campaignId}`,
  genesis_hash: genesis.hash,
  created_at: genesis.committedAt,
});

export interface ManifestFacts {
  metadata: Metadata;
  stamp: Stamp;
  /** The recap projection's hash. */
  resumeHash: string;
  /** Each file's digest, by path. */
  digests: ReadonlyMap<string, string>;
  lastCheckpointId: string | null;
  updatedAt: string;
}

export function manifestOf({ metadata, stamp, digests, ...facts }: ManifestFacts): JsonObject {
  return {
    ...metadata,
    campaign_package_version: CONTRACT,
    current_state_head: stamp.head,
    current_projection_head: stamp.head,
    current_transaction_hash: stamp.hash,
    current_resume_hash: facts.resumeHash,
    ...Object.fromEntries(Object.entries(HASHED_FILES).map(([name, path]) => [name, digests.get(path) ?? null])),
    last_checkpoint_id: facts.lastCheckpointId,
    updated_at: facts.updatedAt,
  };
}

/** A player's place at the table, bound to a character once they have one. */
export const SeatShape = z.object({ seat: z.string(), name: z.string().nullable(), character: z.string().nullable() });
export type Seat = z.infer<typeof SeatShape>;

export type CampaignEvent = { seq: number; at: string } & (
  | { type: "turn_committed"; transaction: Transaction }
  | { type: "checkpoint_saved"; checkpoint: Checkpoint }
  | { type: "paused" | "resumed" }
);
