import type { Score } from "./verdict.ts";

type Facets<T> = Record<string, (score: Score) => T>;

const EQUAL: Facets<string> = {
  Strategy: ({ strategy }) => strategy,
  "execution commit": ({ evidence }) => evidence.executionCommit,
  rubric: ({ evidence }) => evidence.rubricSha256,
  thresholds: ({ evidence }) => evidence.thresholdsSha256,
};

const APART: Facets<(string | null | undefined)[]> = {
  "an id": ({ campaignId }) => [campaignId],
  "a trial file": ({ evidence }) => [evidence.campaignSha256],
  "a batch id": ({ evidence }) => [evidence.adjudicationBatch],
  "an adjudication receipt": ({ evidence }) => [evidence.adjudicationReceiptSha256],
  "an adjudicator": ({ evidence }) => [evidence.adjudicationSigner],
  "a pack": ({ evidence }) => [evidence.casePack.sha256],
  "a commitment id": ({ evidence }) => [evidence.casePack.commitmentId],
  "an issuer": ({ evidence }) => [evidence.casePack.issuer],
  "an execution id": ({ evidence }) => evidence.executionIds,
  "an executor": ({ evidence }) => evidence.executionSigners,
  "a key": ({ evidence }) => [
    evidence.casePack.issuerKeySha256,
    evidence.adjudicationSignerKeySha256,
    ...evidence.executionSignerKeySha256s,
  ],
};

/** Every reason why two trials do not earn their Strategy exposure under this catalog. */
export function objections(a: Score, b: Score, catalogDigest: string): string[] {
  const reasons = [];
  const start = (score: Score) => Date.parse(score.evidence.startedAt);
  const end = (score: Score) => Date.parse(score.evidence.endedAt);
  for (const { campaignId: id, verdict, evidence, reasons: why } of [a, b]) {
    const { visibility, unsealedAt } = evidence.casePack;
    if (verdict !== "pass") reasons.push(`${id} has the verdict ${verdict}: ${why.join(", and ")}`);
    if (visibility !== "held-out") reasons.push(`${id} used an open pack, which is never evidence`);
    if (evidence.catalogDigest !== catalogDigest) reasons.push(`${id} ran under another generation of the catalog`);
    if (unsealedAt && Date.parse(unsealedAt) < Math.max(end(a), end(b)))
      reasons.push(`the pack of ${id} was unsealed before both trials had ended`);
  }
  for (const [name, of] of Object.entries(EQUAL)) if (of(a) !== of(b)) reasons.push(`the trials differ in ${name}`);
  for (const [name, of] of Object.entries(APART))
    if (of(a).some((value) => value && of(b).includes(value))) reasons.push(`the trials share ${name}`);
  if (start(a) < end(b) && start(b) < end(a)) reasons.push("the trials overlap in time");
  return reasons;
}
