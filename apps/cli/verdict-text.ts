/** A verdict for a terminal. A bare PASS would claim more than was checked, so it says what was and was not proved. */
import type { Proof } from "../../lib/campaign/proof.ts";
import type { Validation } from "../../lib/package/offline.ts";
import { counted, labelled } from "../../lib/telling/text.ts";

type Verdict = Pick<Validation, "status" | "errors" | "warnings" | "proof" | "state_head" | "transaction_hash">;

function proofLines(proof: Proof, expectHash: string | undefined): string[] {
  const { replayed_from: from, secrets_opened, rolls_recomputed, rolls_unpublished } = proof;
  const proved = ["The chain of hashes is unbroken."];
  const unproved: string[] = [];
  if (from === null) unproved.push("The state was not replayed: the last transaction is another engine's.");
  else proved.push(`Replaying the log from transaction ${from}${from ? "" : " (Genesis)"} gives the present state.`);
  if (from) unproved.push(`Transactions before ${from} were not replayed: the state they left is taken as given.`);
  if (proof.sealed_state_checked) proved.push("The sealed state matches its commitments.");
  else unproved.push("The sealed state was not checked.");
  if (secrets_opened) proved.push(`${counted(secrets_opened, "secret")} opened as committed to.`);
  if (rolls_recomputed) proved.push(`${counted(rolls_recomputed, "roll")} recomputed from a published seed.`);
  if (rolls_unpublished) unproved.push(`${counted(rolls_unpublished, "roll")} still under an unpublished seed.`);
  if (expectHash) proved.push("The log holds the expected hash, so nothing up to it was rewritten.");
  else unproved.push("Without --expect-hash, a wholly rewritten history would pass too.");
  const section = (title: string, notes: string[]) =>
    notes.length ? [title, ...notes.map((note) => `  ${note}`)] : [];
  return [...section("Proved:", proved), ...section("Not proved:", unproved)];
}

export function verdictLines(verdict: Verdict, expectHash?: string): string[] {
  return [
    verdict.status,
    ...labelled("error", verdict.errors),
    ...labelled("warning", verdict.warnings),
    ...(verdict.status === "PASS" && verdict.proof ? proofLines(verdict.proof, expectHash) : []),
    ...(verdict.state_head ? [`Head: ${verdict.state_head}`] : []),
    ...(verdict.transaction_hash ? [`Transaction hash: ${verdict.transaction_hash}`] : []),
  ];
}
