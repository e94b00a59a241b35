/** Our validation receipt. What the contract has no column for rides here, inside the hash. */
import * as z from "zod";
import { field, parseJson } from "./json.ts";
import { KindShape, OpenedShape, SealShape } from "./rows.ts";
import { AnyJson } from "./shapes.ts";
import type { Entry } from "./transaction.ts";

export const ENGINE = "turnkeeper";

/** Who entered a turn's words. */
export const AUTHORS = ["operator", "gm", "player"] as const;

const text = z.string();

export const RollShape = z.object({
  dice: text,
  label: text.optional(),
  total: z.number(),
  shown: text,
  /** Each die as its sides and its face, in the order drawn. */
  faces: z.array(
    z.tuple([
      z
        .int()
        .min(1)
        .max(2 ** 32),
      z.int().min(1),
    ]),
  ),
  /** The number of its first die under the seed. A physical roll has none. */
  first: z.number().optional(),
  physical: z.literal(true).optional(),
  difficulty: z.number().optional(),
  success: z.boolean().optional(),
  partial: z.number().optional(),
  mixed: z.boolean().optional(),
});
export type Roll = z.infer<typeof RollShape>;

/** A row as an undo puts it back. With no body, the undo removes it. */
export const RestoredShape = z.object({
  kind: KindShape,
  id: text,
  body: AnyJson.optional(),
  position: z.number().optional(),
  ...SealShape.pick({ terms: true, older: true }).partial().shape,
});
export type Restored = z.infer<typeof RestoredShape>;

/** Commits to the state that another engine left: a digest of its visible rows, and a commitment for each sealed one. */
export const SnapshotSealShape = z.object({ visible: text, sealed: z.array(text) });
export type SnapshotSeal = z.infer<typeof SnapshotSealShape>;

const ReceiptShape = z.object({
  engine: z.literal(ENGINE),
  format: z.literal(1),
  contract: z.literal("1.1"),
  status: z.literal("PASS"),
  checks: z.array(text),
  entered_by: z.enum(AUTHORS),
  ruled_by: text.optional(),
  seat: text.optional(),
  character: text.optional(),
  narration: text.optional(),
  campaign: z.object({ campaign_id: text, title: text }).optional(),
  snapshot: SnapshotSealShape.optional(),
  /** To the opening, and to each sealed row as this transaction leaves it. */
  commitments: z.object({ opening: text, rows: z.array(text) }).optional(),
  opened: z.array(OpenedShape).optional(),
  /** Dice that were cast for turns that had not committed by the time this one did. They come before its own. */
  abandoned: z.array(z.object({ turn_id: text, rolls: z.array(RollShape) })).optional(),
  rolls: z.array(RollShape).optional(),
  /** The turns that were ruled on and committed together. The last has the narration. */
  round: z.array(text).optional(),
  /** A new seed's commitment, and the old seed if it was ours to publish. */
  seed: z.object({ commitment: text, published: text.optional() }).optional(),
  undone: z.array(text).optional(),
  restored: z.array(RestoredShape).optional(),
});
export type Receipt = z.infer<typeof ReceiptShape>;

/** A transaction's sealed half, kept apart from the log. */
export const OpeningShape = z.object({
  salt: text,
  delta: AnyJson,
  /** The hash of the whole delta as it was given, by which a resend is known. */
  given: text,
  restored: z.array(RestoredShape).optional(),
});
export type Opening = z.infer<typeof OpeningShape>;

export const parseOpening = (json: string): Opening => OpeningShape.parse(parseJson(json));

/** A transaction without our receipt is another engine's: kept as it is, and exempt from our rules. */
export const isOurs = (entry: Entry): boolean => field(entry.validation_receipt, "engine") === ENGINE;

export const receiptOf = (entry: Entry): Receipt | undefined =>
  isOurs(entry) ? ReceiptShape.safeParse(entry.validation_receipt).data : undefined;

/** Every roll that a transaction puts on the record, in the order cast. */
export const rollsIn = ({ abandoned = [], rolls = [] }: Pick<Receipt, "abandoned" | "rolls">): Roll[] => [
  ...abandoned.flatMap((turn) => turn.rolls),
  ...rolls,
];

export const diceDrawn = (rolls: Roll[]): number =>
  rolls.reduce((count, roll) => count + (roll.physical ? 0 : roll.faces.length), 0);

/** How a total stands against a roll's difficulty. */
export function verdictOn(total: number, { difficulty, partial }: Pick<Roll, "difficulty" | "partial">) {
  if (difficulty === undefined) return {};
  return {
    difficulty,
    success: total >= difficulty,
    ...(partial !== undefined && { partial, mixed: total >= partial && total < difficulty }),
  };
}

export const outcomeOfRoll = ({ success, mixed }: Roll) => (success ? "success" : mixed ? "mixed" : "failure");
