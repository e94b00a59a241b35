import { Audit } from "../../lib/campaign/audit.ts";
import { isBook } from "../../lib/campaign/files.ts";
import { sameJson } from "../../lib/campaign/json.ts";
import { stampOf } from "../../lib/campaign/projections.ts";
import { quote } from "../../lib/campaign/refusal.ts";
import type { Verdict } from "../../lib/client/shapes.ts";
import { blobMatchesName } from "../../lib/store/blobs.ts";
import { inSnapshot, type Queries } from "../../lib/store/database.ts";
import { finishJob, type Task } from "../../lib/store/jobs.ts";
import { readAs } from "../../lib/store/seen.ts";

/** A player's check is of the player's view, so no error can name what is sealed. */
export async function runVerify(db: Queries, jobId: string, task: Task & { kind: "verify" }): Promise<void> {
  const { campaignId, audience, expectHash } = task;
  const result = await inSnapshot(db, async (tx): Promise<Verdict> => {
    const { campaign, base, snapshot, log, rows } = await readAs(tx, campaignId, { audience });
    const audit = new Audit({ base, snapshot, trustSnapshot: true, expectHash });
    // A withheld transaction is still a link of the chain, and the audit does not quote one.
    for await (const { whole, seen } of log()) audit.transaction(seen ?? whole);
    for await (const page of rows()) for (const row of page) audit.row(row);
    const proof = await audit.finish();
    if (!sameJson({ ...campaign.tip }, { ...audit.tip })) audit.fail("the campaign's head is not its last transaction");
    for (const { id, body } of audit.replay.state.all("file")) {
      if (isBook(id) && !(await blobMatchesName(tx, campaignId, body.sha256)))
        audit.fail(`the book ${quote(id)} differs from the one in the log`);
    }
    const { errors, warnings } = audit;
    const passed = errors.length === 0;
    return {
      status: passed ? "PASS" : "FAIL",
      errors,
      warnings,
      proof: passed ? proof : null,
      ...stampOf(campaign.tip),
    };
  });
  await finishJob(db, jobId, async () => ({ result }));
}
