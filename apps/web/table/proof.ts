import { ChainAudit } from "../../../lib/campaign/chain-audit.ts";
import { canonical } from "../../../lib/campaign/json.ts";
import { EntryShape } from "../../../lib/campaign/transaction.ts";
import type { Client } from "../../../lib/client/client.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";

export type Findings = Awaited<ReturnType<typeof checkLog>>;

/** Hashes the whole public log here, and takes no verdict from the server. */
export async function checkLog(
  client: Client,
  id: string,
  expected: string | undefined,
  onProgress: (checked: number) => void,
) {
  const audit = new ChainAudit(expected);
  let [checked, withheld] = [0, 0];
  let after: string | undefined;
  do {
    const page = await client.call(endpoints.listTransactions, { id, query: { after, limit: 500 } });
    for (const turn of page.transactions) {
      const { seq, transaction_hash: hash } = turn;
      if ("withheld" in turn) {
        withheld++;
        audit.withheld(turn, { seq, hash, head: turn.resulting_state_head });
      } else {
        const entry = EntryShape.parse(turn);
        audit.transaction({ seq, hash, entry, text: canonical(entry), committedAt: turn.committed_at });
      }
    }
    checked += page.transactions.length;
    onProgress(checked);
    after = page.next ?? undefined;
  } while (after);
  const counts = await audit.finishChain();
  return { ...counts, checked, withheld, expected, errors: audit.errors, hash: audit.tip.hash };
}
