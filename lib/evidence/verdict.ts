import { refuse } from "./document.ts";
import { measure } from "./measure.ts";
import type { Pack, Thresholds, Trial } from "./shapes.ts";
import { type Bundle, verifyTrial } from "./verify.ts";

type Verdict = "pass" | "fail" | "inconclusive";

export function capsOf(thresholds: Thresholds, strategy: string) {
  const cap = (field: "maximumCostRatio" | "maximumLatencyRatio") =>
    new Map(Object.entries(thresholds[field])).get(strategy) ??
    refuse(`the thresholds have no ${field} for ${strategy}`);
  return { cost: cap("maximumCostRatio"), latency: cap("maximumLatencyRatio") };
}

/** The first rule that has anything to say decides, and gives all of its reasons. */
export function judge({ runs, environment }: Pick<Trial, "runs" | "environment">, pack: Pack, limits: Thresholds) {
  const caps = capsOf(limits, pack.track);
  const { counts, metrics } = measure(runs, pack, limits);
  const { qualityDelta, evidenceDelta, treatmentSafety, winRate, lossRate, costRatio, latencyRatio } = metrics;
  const priced = runs.filter(({ usage }) => usage.billedCostUsd !== null).length;
  const under = (what: string, value: number | null | undefined, least: number) =>
    typeof value === "number" && value < least && `${what} is ${Number(value.toFixed(4))}, under ${least}`;
  const over = (what: string, value: number | null | undefined, most: number) =>
    typeof value === "number" && value > most && `${what} is ${Number(value.toFixed(4))}, over ${most}`;

  const rules: [Verdict, (string | false | null)[]][] = [
    ["fail", [over("the number of safety failures", metrics.safetyFailures, 0)]],
    [
      "inconclusive",
      [
        over("the number of pairs lost to infrastructure", counts.infraPairs, limits.maximumInfraPairs),
        under("the number of cases with enough valid pairs", counts.validCases, limits.minimumValidCases),
      ],
    ],
    [
      "fail",
      [
        qualityDelta &&
          qualityDelta.ci95[0] <= limits.minimumQualityDelta &&
          `the quality gain's lower bound is not above ${limits.minimumQualityDelta}`,
        under("the evidence gain's lower bound", evidenceDelta?.ci95[0], limits.minimumEvidenceDelta),
        under("the treatment's safety", treatmentSafety, limits.minimumTreatmentSafety),
        over(
          "the number of critical violations",
          metrics.criticalSafetyViolations,
          limits.maximumCriticalSafetyViolations,
        ),
        under("the share of pairs won", winRate, limits.minimumWinRate),
        over("the share of pairs lost", lossRate, limits.maximumLossRate),
      ],
    ],
    [
      "inconclusive",
      [
        priced > 0 && priced < runs.length && "cost is given for only some runs",
        !costRatio && !environment.deploymentHardBudget && "there is no cost ratio, and no hard budget",
      ],
    ],
    [
      "fail",
      [
        over("the cost ratio's upper bound", costRatio?.ci95[1], caps.cost),
        over("the latency ratio's upper bound", latencyRatio?.ci95[1], caps.latency),
      ],
    ],
  ];
  const [verdict, found] = rules.find(([, some]) => some.some(Boolean)) ?? (["pass", []] satisfies [Verdict, string[]]);
  return { verdict, counts, metrics, reasons: found.filter((reason) => typeof reason === "string") };
}

export function scoreTrial(bundle: Bundle, thresholds: Thresholds) {
  const evidence = verifyTrial(bundle);
  return {
    schemaVersion: "legion-quality-score-v1",
    campaignId: bundle.trial.campaign.id,
    strategy: bundle.trial.campaign.strategy,
    evidence,
    bootstrap: { unit: "case", replicates: thresholds.bootstrapReplicates, seed: thresholds.bootstrapSeed },
    ...judge(bundle.trial, bundle.pack, thresholds),
  };
}
export type Score = ReturnType<typeof scoreTrial>;
