import * as z from "zod";
import { hashText } from "./hash.ts";
import { canonical, field, parseJson, Verbatim } from "./json.ts";
import { AnyJson } from "./shapes.ts";
import type { Tip } from "./state.ts";

export const GENESIS = "GENESIS";

/** Exactly the fields that a transaction's hash covers. */
export const EntryShape = z.object({
  turn_id: z.string(),
  declaration: z.string(),
  prior_state_head: z.string(),
  resulting_state_head: z.string(),
  previous_transaction_hash: z.string(),
  phase_before: z.string(),
  phase_after: z.string(),
  campaign_time_before: AnyJson,
  campaign_time_after: AnyJson,
  domain_delta: AnyJson,
  validation_receipt: AnyJson,
  source_references: AnyJson,
  committed: z.literal(true),
});
export type Entry = z.infer<typeof EntryShape>;

export interface Transaction {
  seq: number;
  hash: string;
  entry: Entry;
  /** The entry as canonical JSON: the very text that was hashed. */
  text: string;
  committedAt: string;
}

export const parseEntry = (text: string): Entry => EntryShape.parse(parseJson(text));

export const transactionId = (hash: string): string => `txn:${hash.slice(0, 32)}`;

export const tipOf = ({ seq, hash, entry }: Transaction): Tip => ({ seq, hash, head: entry.resulting_state_head });

/** The contract's form of a time: whole seconds, in UTC. */
export const timestamp = (time: Date): string => `${time.toISOString().slice(0, 19)}+00:00`;

type Content = Omit<Entry, "prior_state_head" | "resulting_state_head" | "previous_transaction_hash" | "committed">;

/**
 * Chains an entry onto the tip. The new head is the hash of the rest of the entry, prior head included, so it
 * costs the same however large the state is.
 */
export function link(tip: Tip, content: Content, committedAt: string): Transaction {
  const headless = {
    ...content,
    prior_state_head: tip.head,
    previous_transaction_hash: tip.hash,
    committed: true as const,
  };
  const written = {
    ...headless,
    domain_delta: new Verbatim(canonical(content.domain_delta)),
    validation_receipt: new Verbatim(canonical(content.validation_receipt)),
  };
  const head = `state:${hashText(canonical(written))}`;
  const text = canonical({ ...written, resulting_state_head: head });
  const entry = { ...headless, resulting_state_head: head };
  return { seq: tip.seq + 1, hash: hashText(text), entry, text, committedAt };
}

export const ENGINE = "turnkeeper";

/** Who entered a turn's words. */
export const AUTHORS = ["operator", "gm", "player"] as const;

/** Our validation receipt. What the contract has no column for rides here, inside the hash. */
export const ReceiptShape = z.object({
  engine: z.literal(ENGINE),
  format: z.literal(1),
  contract: z.literal("1.1"),
  status: z.literal("PASS"),
  checks: z.array(z.string()),
  entered_by: z.enum(AUTHORS),
  seat: z.string().optional(),
  narration: z.string().optional(),
  campaign: z.object({ campaign_id: z.string(), title: z.string() }).optional(),
});
export type Receipt = z.infer<typeof ReceiptShape>;

/** A transaction without our receipt is another engine's: kept as it is, and exempt from our rules. */
export const isOurs = (entry: Entry): boolean => field(entry.validation_receipt, "engine") === ENGINE;

export const receiptOf = (entry: Entry): Receipt | undefined =>
  isOurs(entry) ? ReceiptShape.safeParse(entry.validation_receipt).data : undefined;
