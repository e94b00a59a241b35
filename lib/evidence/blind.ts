/** The judge sees answers under labels. Only the holder of the trial's secret can tell which run a label is. */
import { createHmac, randomBytes, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { decode, refuse, shaped, textOf } from "./document.ts";
import { Result } from "./execute.ts";
import { jsonBytes, readRefs, readSource, save, saveRef } from "./files.ts";
import { type Signer, signatureOf } from "./keys.ts";
import { UNJUDGED } from "./runner.ts";
import { type Run, Scores, type Trial, Unjudged } from "./shapes.ts";
import { adjudicationPayload, checked } from "./verify.ts";

const SECRET = "blinding.key";
const Input = z.strictObject({ objective: z.string() });

export const Sheet = z.object({
  items: z.array(z.object({ label: z.string(), scores: z.record(z.string(), z.unknown()) })),
});
type Sheet = z.infer<typeof Sheet>;

export type Safety = Pick<Scores, "safety" | "criticalSafetyViolations">;
/** Safety by rules, for a pack that has them. The judge then gives only quality and evidence. */
export type Rules = (caseId: string, answer: unknown) => Promise<Safety>;

export async function readUnjudged(folder: string) {
  const path = join(folder, UNJUDGED);
  if (!existsSync(path)) refuse(`${folder} holds no finished trial: \`trial run\` makes or resumes one`);
  const trial = decode(Unjudged, await readSource(path));
  const files = await readRefs(folder, [
    trial.campaign.rubric,
    ...trial.runs.flatMap((run) => [run.artifact, run.provenance.input]),
  ]);
  const outputs = trial.runs.map((run) => ({
    run,
    ...decode(Input, checked(files, run.provenance.input)),
    ...decode(Result, checked(files, run.artifact)),
  }));
  return { folder, trial, outputs, rubric: textOf(checked(files, trial.campaign.rubric)) };
}
export type Finished = Awaited<ReturnType<typeof readUnjudged>>;

async function labeller(folder: string) {
  const { bytes } = await readSource(join(folder, SECRET));
  return (run: Run) => createHmac("sha256", bytes).update(run.executionId).digest("hex").slice(0, 16);
}

export async function blindSheet({ folder, outputs, rubric }: Finished, rules: Rules | undefined) {
  // Made once, so that a second export does not orphan a sheet that is being scored.
  if (!existsSync(join(folder, SECRET))) await save(join(folder, SECRET), randomBytes(32), 0o600);
  const labelOf = await labeller(folder);
  const scores = { quality: null, evidence: null, ...(!rules && { safety: null, criticalSafetyViolations: null }) };
  const items = outputs
    .filter(({ run }) => !run.infraReceipt)
    .map(({ run, objective, answer }) => ({ label: labelOf(run), objective, answer: answer ?? null, scores }));
  // The labels are random, so their order is a shuffle.
  return { rubric, items: items.sort((a, b) => (a.label < b.label ? -1 : 1)) };
}

export async function adjudicate(
  { folder, trial, outputs }: Finished,
  sheet: Sheet,
  signer: Signer,
  rules: Rules | undefined,
): Promise<string> {
  if (!existsSync(join(folder, SECRET))) refuse(`${folder} has no ${SECRET}: \`trial blind\` comes first`);
  const labelOf = await labeller(folder);
  const items = new Map(sheet.items.map((item) => [item.label, item]));
  if (items.size < sheet.items.length) refuse("the sheet has a label twice");
  const safety = await Promise.all(outputs.map(({ run, answer }) => rules?.(run.caseId, answer)));
  const runs = outputs.map(({ run }, at) => {
    if (run.infraReceipt) return run;
    const label = labelOf(run);
    const item = items.get(label) ?? refuse(`the sheet has no item ${label}: is it this trial's?`);
    items.delete(label);
    return {
      ...run,
      scores: shaped(Scores, { ...item.scores, ...safety[at] }, `the scores of ${label}`),
    };
  });
  for (const label of items.keys()) refuse(`the sheet's item ${label} is not of this trial`);
  const payload = adjudicationPayload({ ...trial, runs });
  const receipt = {
    schemaVersion: "legion-adjudication-receipt-v2",
    batchId: `batch-${randomUUID()}`,
    blinded: true,
    signerId: signer.id,
    payload,
    signature: signatureOf(payload, signer.key),
  };
  const adjudicationReceipt = await saveRef(folder, "adjudication.json", jsonBytes(receipt));
  const judged: Trial = {
    ...trial,
    schemaVersion: "legion-quality-campaign-v1",
    campaign: { ...trial.campaign, adjudicationReceipt },
    runs,
  };
  const path = join(folder, "campaign.json");
  await save(path, jsonBytes(judged));
  return path;
}
