/** Apart from the audit, so that the client can have the shape without the dice library. */
import * as z from "zod";

/** What a passing audit has shown, beyond an unbroken chain. */
export const ProofShape = z.object({
  replayed_from: z
    .number()
    .nullable()
    .describe("The first transaction replayed, or null if the last is another engine's."),
  sealed_state_checked: z.boolean(),
  secrets_opened: z.number(),
  rolls_recomputed: z.number(),
  rolls_unpublished: z.number().describe("Rolls under a seed that has not been published."),
});
export type Proof = z.infer<typeof ProofShape>;
