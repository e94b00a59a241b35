import * as z from "zod";
import { hashText } from "./hash.ts";
import { canonical, parseJson, Verbatim } from "./json.ts";
import type { Ref } from "./rows.ts";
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
  /** What its commitments hide, as the canonical JSON of an Opening. Only a GM may see it. */
  opening?: string;
  /** The rows as they were before it, as the canonical JSON of a Reversal, for an undo. Only a GM may see it. */
  reversal?: string;
  /** The sealed rows whose text another engine let into this entry. Players do not get it while any is sealed. */
  holds?: Ref[];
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
  const { domain_delta, validation_receipt, ...small } = content;
  const chained = {
    prior_state_head: tip.head,
    previous_transaction_hash: tip.hash,
    committed: true as const,
    ...small,
  };
  const written = {
    domain_delta: new Verbatim(canonical(domain_delta)),
    validation_receipt: new Verbatim(canonical(validation_receipt)),
    ...chained,
  };
  const head = `state:${hashText(canonical(written))}`;
  const text = canonical({ resulting_state_head: head, ...written });
  const entry = { resulting_state_head: head, domain_delta, validation_receipt, ...chained };
  return { seq: tip.seq + 1, hash: hashText(text), entry, text, committedAt };
}
