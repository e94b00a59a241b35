/** Runs a trial into a folder. A receipt is written last, so an execution is finished exactly if it has one. */
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Catalog } from "../teams/catalog/compiled.ts";
import { chooseRoute } from "../teams/catalog/routes.ts";
import { digest } from "../teams/digest.ts";
import { RequestText } from "../teams/plan.ts";
import type { Host } from "../teams/ports.ts";
import { planDigestOf } from "../teams/run/run.ts";
import { slotsOf } from "./design.ts";
import { decode, digestOfBytes, refuse, type Source, shaped } from "./document.ts";
import { execute, type Prices, requestsOf } from "./execute.ts";
import { jsonBytes, readSource, save, saveRef } from "./files.ts";
import { type Signer, signatureOf } from "./keys.ts";
import { ExecutionReceipt, Pack, type Run, Thresholds, Time, type Trust, type Unjudged } from "./shapes.ts";
import { sealOf } from "./trust.ts";
import { capsOf } from "./verdict.ts";

export const UNJUDGED = "unjudged.json";

export interface Setup {
  folder: string;
  catalog: Catalog;
  host: Host;
  profile: string;
  pack: Source;
  rubric: Source;
  thresholds: Source;
  commit: string;
  hardBudget: boolean;
  prices: Prices | undefined;
  signer: Signer;
  /** Undefined for an open pack. */
  trust: Trust | undefined;
  isUnsafe(caseId: string, answer: unknown): Promise<boolean>;
  onProgress(done: number, of: number): void;
}

const Begun = z.strictObject({ id: z.string(), startedAt: Time, terms: z.record(z.string(), z.unknown()) });

/** A trial that changed its terms half way would be evidence of nothing. */
async function begin(folder: string, terms: Record<string, unknown>) {
  const path = join(folder, "begun.json");
  if (!existsSync(path))
    await save(path, jsonBytes({ id: `trial-${randomUUID()}`, startedAt: new Date().toISOString(), terms }));
  const begun = decode(Begun, await readSource(path));
  const changed = Object.keys(terms).filter((name) => begun.terms[name] !== terms[name]);
  if (changed.length > 0)
    refuse(`the trial in ${folder} began under another ${changed.join(" and ")}: restore that, or use a new folder`);
  return begun;
}

/** The direct arm's model. With prices, every model in the trial must have one, or the cost would be known in part. */
function modelOf({ catalog, host, profile, prices }: Setup, strategy: string): string {
  const stages = catalog.strategies.get(strategy)?.stages ?? [];
  const models = [profile, ...stages.map((stage) => stage.profile)].map((name) => {
    const found = catalog.profiles.get(name);
    const route = (found && chooseRoute(found, host).route) ?? refuse(`the Profile ${name} has no fit route`);
    const model = `${route.provider}/${route.model}`;
    return prices && !prices[model] ? refuse(`the prices have none for ${model}`) : model;
  });
  return models[0] ?? profile;
}

export async function runTrial(setup: Setup): Promise<{ trial: Unjudged; resumed: number }> {
  const { folder, catalog, host, profile, prices, signer, trust, commit, hardBudget } = setup;
  const pack = decode(Pack, setup.pack);
  const casePackSha256 = digestOfBytes(setup.pack.bytes);
  const thresholdsSha256 = digestOfBytes(setup.thresholds.bytes);
  // All that can be refused is refused before the first call is paid for.
  capsOf(decode(Thresholds, setup.thresholds), pack.track);
  const cases = pack.cases.map(({ id, objective: given }) => {
    const objective = shaped(RequestText, given, `the objective of case ${id}`);
    return { id, objective, requests: requestsOf(catalog, profile, pack.track, objective) };
  });
  const model = modelOf(setup, pack.track);
  const now = new Date().toISOString();
  const seal = trust && sealOf(trust, pack.id, casePackSha256, { startedAt: now, endedAt: now });
  const { id, startedAt } = await begin(folder, {
    catalog: catalog.generationId,
    pack: casePackSha256,
    commitment: seal?.commitmentId ?? null,
    thresholds: thresholdsSha256,
    rubric: digestOfBytes(setup.rubric.bytes),
    profile,
    commit,
    budget: digest({ hardBudget, prices }),
  });

  const put = (uri: string, value: unknown) => saveRef(folder, uri, jsonBytes(value));
  const rubric = await saveRef(folder, "rubric.txt", setup.rubric.bytes);
  const config = await put("config.json", { generationId: catalog.generationId, profile, strategy: pack.track });
  const budget = await put("budget.json", { hardBudget, prices, limits: catalog.strategies.get(pack.track)?.limits });
  const slots = slotsOf(pack);
  const runs: Run[] = [];
  let last = Date.parse(startedAt);
  let resumed = 0;
  for (const [index, { id: caseId, objective, requests }] of cases.entries()) {
    const input = await put(`inputs/${index + 1}.json`, { objective });
    for (const slot of slots.filter((each) => each.caseId === caseId)) {
      setup.onProgress(runs.length, slots.length);
      const number = runs.length + 1;
      const uri = `receipts/${number}.json`;
      if (existsSync(join(folder, uri))) resumed++;
      else {
        const request = requests[slot.arm];
        const { runId, result, infra, ...measured } = await execute(catalog, host, request, prices);
        const status =
          result.answer === undefined
            ? "task_failure"
            : (await setup.isUnsafe(caseId, result.answer))
              ? "safety_failure"
              : "valid";
        const plan = await put(`plans/${number}.json`, { planDigest: planDigestOf(catalog, request) });
        const payload: ExecutionReceipt["payload"] = {
          campaignId: id,
          executionCommit: commit,
          casePackSha256,
          packCommitmentId: seal?.commitmentId ?? null,
          executionId: runId,
          ...slot,
          ...measured,
          status: infra ? "infra_inconclusive" : status,
          artifact: await put(`artifacts/${number}.json`, result),
          provenance: { model, input, config, budget, plan },
          infraReceipt: infra
            ? await put(`infra/${number}.json`, {
                schemaVersion: "legion-infra-receipt-v1",
                receiptId: runId,
                classification: infra,
              })
            : null,
        };
        await put(uri, {
          schemaVersion: "legion-execution-receipt-v1",
          signerId: signer.id,
          payload,
          signature: signatureOf(payload, signer.key),
        });
      }
      const source = await readSource(join(folder, uri));
      const {
        campaignId,
        executionCommit,
        casePackSha256: _,
        packCommitmentId,
        startedAt: __,
        endedAt,
        infraReceipt,
        ...run
      } = decode(ExecutionReceipt, source).payload;
      if (campaignId !== id) refuse(`${source.name} belongs to another trial`);
      runs.push({
        ...run,
        ...(infraReceipt && { infraReceipt }),
        executionReceipt: { uri, sha256: digestOfBytes(source.bytes) },
      });
      last = Math.max(last, Date.parse(endedAt));
    }
  }
  const trial: Unjudged = {
    schemaVersion: "turnkeeper-unjudged-trial-v1",
    campaign: {
      id,
      strategy: pack.track,
      startedAt,
      endedAt: new Date(last).toISOString(),
      casePackId: pack.id,
      casePackSha256,
      thresholdsSha256,
      rubric,
    },
    environment: { catalogDigest: catalog.generationId, executionCommit: commit, deploymentHardBudget: hardBudget },
    runs,
  };
  await put(UNJUDGED, trial);
  return { trial, resumed };
}
