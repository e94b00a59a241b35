import { Audit } from "../../lib/campaign/audit.ts";
import { sameJson } from "../../lib/campaign/json.ts";
import { stampOf } from "../../lib/campaign/projections.ts";
import type { Verdict } from "../../lib/client/shapes.ts";
import { getCampaign } from "../../lib/store/campaigns.ts";
import { inSnapshot, type Queries } from "../../lib/store/database.ts";
import { finishJob, type Task } from "../../lib/store/jobs.ts";
import { wholeLog } from "../../lib/store/log.ts";
import { allRows } from "../../lib/store/rows.ts";

export async function runVerify(db: Queries, jobId: string, { campaignId }: Task & { kind: "verify" }): Promise<void> {
  const result = await inSnapshot(db, async (snapshot): Promise<Verdict> => {
    const { tip } = await getCampaign(snapshot, campaignId);
    const audit = new Audit();
    for await (const page of wholeLog(snapshot, campaignId))
      for (const transaction of page) audit.transaction(transaction);
    for await (const page of allRows(snapshot, campaignId)) for (const row of page) audit.row(row);
    audit.finish();
    if (!sameJson({ ...tip }, { ...audit.tip })) audit.fail("the campaign's head is not its last transaction");
    return { status: audit.errors.length === 0 ? "PASS" : "FAIL", errors: audit.errors, ...stampOf(tip) };
  });
  await finishJob(db, jobId, async () => ({ result }));
}
