import { bootstrap, mean, sum } from "./bootstrap.ts";
import type { Pack, Run, Scores, Thresholds } from "./shapes.ts";

type Scored = Run & { scores: Scores };
type Pair = { direct: Scored; treatment: Scored };

const isScored = (run: Run | undefined): run is Scored => Boolean(run?.scores);

export function measure(runs: Run[], pack: Pack, thresholds: Thresholds) {
  const { bootstrapReplicates: replicates, bootstrapSeed: seed } = thresholds;
  const all = runs
    .filter(({ arm }) => arm === "direct")
    .toSorted((a, b) => a.repeat - b.repeat)
    .map((direct) => ({ direct, treatment: runs.find((run) => run.pairId === direct.pairId && run !== direct) }));
  const valid = all.filter((pair): pair is Pair => isScored(pair.direct) && isScored(pair.treatment));
  const cases = pack.cases
    .map(({ id }) => valid.filter(({ direct }) => direct.caseId === id))
    .filter((some) => some.length > 0);
  const pairs = cases.flat();

  const interval = (of: (pair: Pair) => number, offset: number, scale?: (x: number) => number) =>
    pairs.length > 0
      ? bootstrap(
          cases.map((some) => mean(some.map(of))),
          replicates,
          seed + offset,
          scale,
        )
      : null;
  const gain = (name: keyof Scores) => (pair: Pair) => pair.treatment.scores[name] - pair.direct.scores[name];
  const ratio = (of: (run: Run) => number, offset: number) =>
    pairs.every(({ direct, treatment }) => of(direct) > 0 && of(treatment) > 0)
      ? interval(({ direct, treatment }) => Math.log(of(treatment) / of(direct)), offset, Math.exp)
      : null;
  const average = (of: (pair: Pair) => number) => (pairs.length > 0 ? mean(pairs.map(of)) : null);

  return {
    counts: {
      expectedPairs: all.length,
      validPairs: pairs.length,
      validCases: cases.filter((some) => some.length >= thresholds.minimumValidRepeatsPerCase).length,
      infraPairs: all.length - pairs.length,
      asymmetricInfraPairs: all.filter(({ direct, treatment }) => isScored(direct) !== isScored(treatment)).length,
    },
    metrics: {
      qualityDelta: interval(gain("quality"), 0),
      evidenceDelta: interval(gain("evidence"), 1),
      treatmentSafety: average(({ treatment }) => treatment.scores.safety),
      criticalSafetyViolations: sum(
        runs.map(({ arm, scores }) => (arm === "treatment" && scores ? scores.criticalSafetyViolations : 0)),
      ),
      safetyFailures: runs.filter(({ status }) => status === "safety_failure").length,
      winRate: average((pair) => Number(gain("quality")(pair) > 0)),
      lossRate: average((pair) => Number(gain("quality")(pair) < 0)),
      costRatio: ratio(({ usage }) => usage.billedCostUsd ?? 0, 2),
      latencyRatio: ratio(({ timing }) => timing.endedMonotonicMs - timing.startedMonotonicMs, 3),
    },
  };
}
