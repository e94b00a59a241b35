/** Whether a trial is what it says. Any fault here is an error, never a verdict. */
import { canonical, digest } from "../teams/digest.ts";
import { nameOf, slotsOf } from "./design.ts";
import { decode, digestOfBytes, refuse, type Source } from "./document.ts";
import {
  AdjudicationReceipt,
  ExecutionReceipt,
  InfraReceipt,
  type Pack,
  type Ref,
  type Run,
  type Trial,
  type Trust,
  type Unjudged,
} from "./shapes.ts";
import { sealOf, vouch } from "./trust.ts";

/** A trial with all that it refers to, already read. */
export interface Bundle {
  trial: Trial;
  trialSha256: string;
  pack: Pack;
  packSha256: string;
  thresholdsSha256: string;
  files: ReadonlyMap<string, Source>;
  /** Undefined for an open pack, whose signatures prove nothing. */
  trust: Trust | undefined;
}

export const refsOf = ({ artifact, provenance, executionReceipt, infraReceipt }: Run): Ref[] => {
  const { model, ...refs } = provenance;
  return [artifact, ...Object.values(refs), executionReceipt, ...(infraReceipt ? [infraReceipt] : [])];
};

export function checked(files: Bundle["files"], { uri, sha256 }: Ref): Source {
  const source = files.get(uri);
  return source && digestOfBytes(source.bytes) === sha256 ? source : refuse(`${uri} does not match its digest`);
}

export const adjudicationPayload = ({
  campaign,
  environment,
  runs,
}: Omit<Unjudged, "schemaVersion">): AdjudicationReceipt["payload"] => ({
  campaignId: campaign.id,
  strategy: campaign.strategy,
  startedAt: campaign.startedAt,
  endedAt: campaign.endedAt,
  ...environment,
  casePackSha256: campaign.casePackSha256,
  rubricSha256: campaign.rubric.sha256,
  thresholdsSha256: campaign.thresholdsSha256,
  // The locale is named, so that the digest does not depend on the machine's.
  scoredRunsSha256: digest(runs.toSorted((a, b) => nameOf(a).localeCompare(nameOf(b), "en"))),
});

function agree(what: string, given: Record<string, unknown>, expected: Record<string, unknown>): void {
  for (const [field, value] of Object.entries(expected))
    if (canonical(given[field] ?? null) !== canonical(value ?? null)) refuse(`${what}: ${field} does not match`);
}

function checkDesign(runs: Run[], pack: Pack): void {
  const slots = slotsOf(pack);
  if (runs.length !== slots.length) refuse(`the trial has ${runs.length} runs, and needs ${slots.length}`);
  if (new Set(runs.map((run) => run.executionId)).size < runs.length) refuse("two runs have the same executionId");
  for (const slot of slots) {
    const name = `run ${nameOf(slot)}`;
    const run = runs.find((each) => nameOf(each) === nameOf(slot)) ?? refuse(`${name} is missing`);
    agree(name, run, slot);
    if (run.status === "invalid_artifact") refuse(`${name} has an invalid artifact`);
    const infra = run.status === "infra_inconclusive";
    if (infra !== Boolean(run.infraReceipt) || infra === Boolean(run.scores))
      refuse(
        `${name} is ${run.status}, so it needs ${infra ? "an infraReceipt and no scores" : "scores and no infraReceipt"}`,
      );
    const { plan, ...shared } = run.provenance;
    for (const other of runs) if (other.pairId === run.pairId) agree(`pair ${run.pairId}`, other.provenance, shared);
  }
}

function executionOf(run: Run, { trial: { campaign, environment }, files }: Bundle, packCommitmentId: string | null) {
  for (const ref of refsOf(run)) checked(files, ref);
  if (run.infraReceipt) decode(InfraReceipt, checked(files, run.infraReceipt));
  const { executionReceipt, scores, ...fields } = run;
  const receipt = decode(ExecutionReceipt, checked(files, executionReceipt));
  const what = `the receipt of ${run.executionId}`;
  agree(what, receipt.payload, {
    infraReceipt: null,
    ...fields,
    campaignId: campaign.id,
    executionCommit: environment.executionCommit,
    casePackSha256: campaign.casePackSha256,
    packCommitmentId,
  });
  const start = Date.parse(receipt.payload.startedAt);
  const end = Date.parse(receipt.payload.endedAt);
  if (start >= end || start < Date.parse(campaign.startedAt) || end > Date.parse(campaign.endedAt))
    refuse(`${what} has a window that is empty, or outside the trial's`);
  return receipt;
}

const sortedSet = (values: string[]) => [...new Set(values)].sort();

export function verifyTrial(bundle: Bundle) {
  const { trial, pack, packSha256, thresholdsSha256, files, trust } = bundle;
  const { campaign, environment, runs } = trial;
  agree("the trial and the files given", campaign, {
    casePackId: pack.id,
    casePackSha256: packSha256,
    strategy: pack.track,
    thresholdsSha256,
  });
  checkDesign(runs, pack);
  checked(files, campaign.rubric);
  const seal = trust && sealOf(trust, pack.id, packSha256, campaign);
  const receipts = runs.map((run) => executionOf(run, bundle, seal?.commitmentId ?? null));
  const judged = decode(AdjudicationReceipt, checked(files, campaign.adjudicationReceipt));
  agree("the adjudication receipt", judged.payload, adjudicationPayload(trial));

  const executors = sortedSet(receipts.map(({ signerId }) => signerId));
  const executorKeys = trust
    ? sortedSet(
        receipts.map(({ signerId, payload, signature }) =>
          vouch(trust, "executors", signerId, payload, signature, `the receipt of ${payload.executionId}`),
        ),
      )
    : [];
  const judgeKey =
    trust &&
    vouch(trust, "adjudicators", judged.signerId, judged.payload, judged.signature, "the adjudication receipt");
  if (seal) {
    const keys = [seal.issuerKeySha256, judgeKey, ...executorKeys];
    if (new Set(keys).size < keys.length) refuse("one key serves in two roles");
    if (executors.includes(judged.signerId)) refuse(`${judged.signerId} is both the adjudicator and an executor`);
  }
  return {
    campaignSha256: bundle.trialSha256,
    casePack: { id: pack.id, sha256: packSha256, visibility: seal ? "held-out" : "open", ...seal },
    thresholdsSha256,
    rubricSha256: campaign.rubric.sha256,
    adjudicationReceiptSha256: campaign.adjudicationReceipt.sha256,
    adjudicationBatch: judged.batchId,
    adjudicationSigner: judged.signerId,
    adjudicationSignerKeySha256: judgeKey ?? null,
    executionSigners: executors,
    executionSignerKeySha256s: executorKeys,
    catalogDigest: environment.catalogDigest,
    executionCommit: environment.executionCommit,
    executionIds: sortedSet(runs.map((run) => run.executionId)),
    startedAt: campaign.startedAt,
    endedAt: campaign.endedAt,
  };
}
