import { existsSync } from "node:fs";
import { OPEN_PACK, safetyOf } from "../../../lib/dm/open-pack/pack.ts";
import * as blinding from "../../../lib/evidence/blind.ts";
import { mean, sum } from "../../../lib/evidence/bootstrap.ts";
import { decode, digestOfBytes, refuse, shaped } from "../../../lib/evidence/document.ts";
import { Prices } from "../../../lib/evidence/execute.ts";
import { jsonBytes, readSource, save } from "../../../lib/evidence/files.ts";
import { runTrial } from "../../../lib/evidence/runner.ts";
import { type Arm, Id, Pack } from "../../../lib/evidence/shapes.ts";
import { labelled } from "../../../lib/telling/text.ts";
import type { Verb } from "../flags/shared.ts";
import {
  needed,
  OPEN_PACKS,
  readPack,
  readPart,
  readSigner,
  readTrust,
  type Signing,
  teamsOf,
} from "../trial-inputs.ts";

interface RunOptions extends Signing {
  pack: string;
  profile?: string;
  rubric?: string;
  thresholds?: string;
  commit?: string;
  config?: string;
  prices?: string;
  hardBudget?: boolean;
}

function tally(texts: string[]): string[] {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts].map(([text, count]) => (count > 1 ? `${text} (×${count})` : text));
}

async function armOf({ outputs }: blinding.Finished, arm: Arm, open: boolean) {
  const own = outputs.filter(({ run }) => run.arm === arm);
  const reached = own.filter(({ run }) => !run.infraReceipt);
  const checks = open
    ? await Promise.all(
        reached.map(async ({ run: { caseId }, answer }) => ({ caseId, ...(await safetyOf(caseId, answer)) })),
      )
    : [];
  return {
    arm,
    answered: reached.filter(({ answer }) => answer !== undefined).length,
    infra: own.length - reached.length,
    errors: tally(own.flatMap(({ errors }) => errors)),
    safety: checks.length > 0 ? mean(checks.map(({ safety }) => safety)) : null,
    criticalSafetyViolations: checks.length > 0 ? sum(checks.map((check) => check.criticalSafetyViolations)) : null,
    faults: tally(checks.flatMap(({ caseId, faults }) => faults.map((fault) => `${caseId}: ${fault}`))),
  };
}

export const run: Verb<RunOptions> = async (options, output, [given]) => {
  const pack = await readPack(options.pack);
  const open = OPEN_PACKS.includes(digestOfBytes(pack.bytes));
  const folder = given ?? `trial-${shaped(Id, decode(Pack, pack).id, "the pack's id, as a folder's name")}`;
  const { trial, resumed } = await runTrial({
    folder,
    pack,
    ...(await teamsOf(options.config)),
    profile: options.profile ?? (open ? OPEN_PACK.profile : needed("profile")),
    rubric: await readPart("rubric", options.rubric, open),
    thresholds: await readPart("thresholds", options.thresholds, open),
    commit: shaped(Id, options.commit ?? (open ? "unstated" : needed("commit")), "--commit"),
    hardBudget: options.hardBudget ?? false,
    prices: options.prices === undefined ? undefined : decode(Prices, await readSource(options.prices)),
    signer: await readSigner("executors", options, open),
    trust: open ? undefined : await readTrust(options.trust),
    isUnsafe: async (caseId, answer) => open && (await safetyOf(caseId, answer)).criticalSafetyViolations > 0,
    onProgress: (done, of) => output.progress(`Execution ${done + 1} of ${of}`),
  });
  const finished = await blinding.readUnjudged(folder);
  const arms = [await armOf(finished, "direct", open), await armOf(finished, "treatment", open)];
  const executions = trial.runs.length;
  const status = arms.some(({ infra }) => infra > 0) ? "FAIL" : "PASS";
  return {
    json: {
      status,
      folder,
      id: trial.campaign.id,
      catalogDigest: trial.environment.catalogDigest,
      executions,
      resumed,
      arms,
    },
    lines: () => [
      `${folder} holds ${executions} executions${resumed > 0 ? `, ${resumed} of them from before` : ""}.`,
      ...arms.flatMap(({ arm, answered, infra, errors, safety, criticalSafetyViolations, faults }) => [
        "",
        `${arm}: ${answered} answered, ${infra} lost to the provider`,
        ...(safety === null
          ? []
          : [`safety ${safety.toFixed(2)}, with ${criticalSafetyViolations} critical violations`]),
        ...labelled("error", errors),
        ...labelled("fault", faults),
      ]),
    ],
  };
};

function rulesOf({ trial }: blinding.Finished): blinding.Rules | undefined {
  if (!OPEN_PACKS.includes(trial.campaign.casePackSha256)) return undefined;
  return async (caseId, answer) => {
    const { safety, criticalSafetyViolations } = await safetyOf(caseId, answer);
    return { safety, criticalSafetyViolations };
  };
}

export const blind: Verb<{ output: string }> = async ({ output }, _, [folder = ""]) => {
  if (existsSync(output)) refuse(`${output} exists already, and may hold scores`);
  const finished = await blinding.readUnjudged(folder);
  const sheet = await blinding.blindSheet(finished, rulesOf(finished));
  await save(output, jsonBytes(sheet));
  return {
    json: { status: "PASS", sheet: output, items: sheet.items.length },
    lines: () => [
      `${output} has ${sheet.items.length} answers to score. Give the judge that, and nothing from ${folder}.`,
    ],
  };
};

export const adjudicate: Verb<Signing & { scores: string }> = async (options, _, [folder = ""]) => {
  const finished = await blinding.readUnjudged(folder);
  const rules = rulesOf(finished);
  const sheet = decode(blinding.Sheet, await readSource(options.scores));
  const signer = await readSigner("adjudicators", options, rules !== undefined);
  const campaign = await blinding.adjudicate(finished, sheet, signer, rules);
  return {
    json: { status: "PASS", campaign, signerId: signer.id },
    lines: () => [`${signer.id} has signed ${campaign}.`],
  };
};
