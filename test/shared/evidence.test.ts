import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cli } from "../support/cli.ts";
import { hasShared, sharedFile } from "../support/shared.ts";

const fixture = (name) => sharedFile(`teams-fixtures/evidence/${name}`);

test.skipIf(!hasShared)("the contract's trial scores to its score.json, and not with a score changed", async () => {
  const folder = mkdtempSync(join(tmpdir(), "turnkeeper-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const at = (name) => join(folder, name);
  for (const name of ["f", "r"]) mkdirSync(at(name));
  for (const name of ["campaign", "adjudication", "trust", "pack", "thresholds"])
    writeFileSync(at(`${name}.json`), fixture(`${name}.json`));
  for (const name of ["bud", "plan", "out", "rubric", "cfg", "in"])
    writeFileSync(at(`f/${name}`), fixture(`f/${name}`));
  for (const [index, line] of String(fixture("execution-receipts.jsonl")).trim().split("\n").entries())
    writeFileSync(at(`r/${index + 1}`), line);
  const flags = ["pack", "trust", "thresholds"].flatMap((name) => [`--${name}`, at(`${name}.json`)]);
  const score = () => cli({}, "trial", "score", at("campaign.json"), ...flags);
  expect(await score()).toEqual({ exit: 0, ...JSON.parse(fixture("score.json")) });

  writeFileSync(at("campaign.json"), String(fixture("campaign.json")).replace('"quality":0.5', '"quality":0.4'));
  expect(await score()).toMatchObject({ exit: 2, error: expect.stringContaining("scoredRunsSha256") });
});
