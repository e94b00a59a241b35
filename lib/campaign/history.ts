import type { Row, StoryKind } from "./rows.ts";
import type { Transaction } from "./transaction.ts";

/** What `decide` can ask of the past. An ordinary turn asks nothing, so its cost does not grow with the campaign. */
export interface History {
  /** The transactions from `seq` back to Genesis. */
  backFrom(seq: number): AsyncIterable<Transaction>;
  turn(turnId: string): Promise<Transaction | undefined>;
  storyRows(kind: StoryKind, ids: string[]): Promise<Row[]>;
  /** The visible rows of the import's snapshot. */
  importedRows(): AsyncIterable<Row>;
  bookText(sha256: string): Promise<string>;
  /** Phrases already found to be public, each as "seq phrase". The past does not change, so these stay true. */
  knownPublic: { has(key: string): boolean; add(key: string): unknown };
}
