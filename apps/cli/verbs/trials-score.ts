import type { Interval } from "../../../lib/evidence/bootstrap.ts";
import { digestOfBytes, refuse } from "../../../lib/evidence/document.ts";
import { scoreFile } from "../../../lib/evidence/files.ts";
import { gateRegister } from "../../../lib/evidence/register.ts";
import { labelled, table } from "../../../lib/telling/text.ts";
import type { Verb } from "../flags/shared.ts";
import { OPEN_PACKS, readPack, readPart, readTrust, teamsOf } from "../trial-inputs.ts";

const row = (name: string, interval: Interval | null) =>
  interval
    ? [name, interval.estimate.toFixed(3), interval.ci95.map((bound) => bound.toFixed(3)).join(" to ")]
    : [name, "unknown", ""];

export const score: Verb<{ pack: string; trust?: string; thresholds?: string }> = async (options, _, [file = ""]) => {
  const pack = await readPack(options.pack);
  const open = OPEN_PACKS.includes(digestOfBytes(pack.bytes));
  const result = await scoreFile(file, {
    pack,
    thresholds: await readPart("thresholds", options.thresholds, open),
    trust: open ? undefined : await readTrust(options.trust),
    openPacks: OPEN_PACKS,
  });
  const { verdict, strategy, reasons, counts, metrics, evidence } = result;
  return {
    json: result,
    failed: verdict !== "pass",
    lines: () => [
      `${strategy}: ${verdict}, on ${counts.validPairs} pairs of the ${evidence.casePack.visibility} pack ${evidence.casePack.id}`,
      ...labelled("reason", reasons),
      "",
      ...table([
        ["MEASURE", "ESTIMATE", "95% INTERVAL"],
        row("quality gain", metrics.qualityDelta),
        row("evidence gain", metrics.evidenceDelta),
        row("cost ratio", metrics.costRatio),
        row("latency ratio", metrics.latencyRatio),
      ]),
    ],
  };
};

export const gate: Verb<{ config?: string }> = async ({ config }, _, [file = ""]) => {
  const gates = await gateRegister(file, (await teamsOf(config)).catalog.generationId, OPEN_PACKS);
  if (gates.length === 0) refuse(`${file} registers no Strategy`);
  return {
    json: { status: gates.every(({ eligible }) => eligible) ? "PASS" : "FAIL", gates },
    lines: () =>
      gates.flatMap(({ strategy, eligible, reasons }) => [
        `${strategy}: ${eligible ? "eligible" : "withheld"}`,
        ...labelled("reason", reasons),
      ]),
  };
};
