/** What the clients saw and what was done to the cluster. Times are `performance.now()`. */

export interface SentTurn {
  sentAt: number;
  /** The first answer that promised a commit. */
  acknowledgedAt?: number;
  /** The first answer that told of the commit. */
  committedAt?: number;
  /** The transaction's hash, from each answer that gave one. */
  hashes: string[];
}

export interface SeenEvent {
  seq: number;
  hash: string;
}

export interface CampaignHistory {
  id: string;
  turns: Map<string, SentTurn>;
  streamed: SeenEvent[];
  /** Undefined if the campaign has no webhook. */
  posted: SeenEvent[] | undefined;
}

export interface Fault {
  kind: string;
  /** No worker can be expected to take a campaign over while this lasts. */
  outage: boolean;
  from: number;
  to: number;
}

export interface History {
  campaigns: CampaignHistory[];
  faults: Fault[];
  /** Answers that no fault excuses, such as a 500, and processes that ended by themselves. */
  surprises: string[];
}

export const WORKER_DEATH = "worker killed";
