/** Two real trials against the loopback provider, and then each thing that can be wrong with them, by itself. */
import { generateKeyPairSync } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { OPEN_PACK } from "../lib/dm/open-pack/pack.ts";
import { openTeams } from "../lib/dm/teams.ts";
import { adjudicate, blindSheet, readUnjudged } from "../lib/evidence/blind.ts";
import { digestOfBytes, EvidenceError } from "../lib/evidence/document.ts";
import { jsonBytes, scoreFile } from "../lib/evidence/files.ts";
import { objections } from "../lib/evidence/gate.ts";
import { readKey, signatureOf } from "../lib/evidence/keys.ts";
import { runTrial } from "../lib/evidence/runner.ts";
import { NO_TRUST, withCommitment, withKey } from "../lib/evidence/trust.ts";
import { judge } from "../lib/evidence/verdict.ts";
import { adjudicationPayload } from "../lib/evidence/verify.ts";
import { BLOCK, PANEL } from "./support/panel.ts";
import { startProvider } from "./support/provider.ts";

const root = mkdtempSync(join(tmpdir(), "turnkeeper-test-"));
const source = (value) => ({ name: "given", bytes: jsonBytes(value) });
const LIMITS = {
  ...JSON.parse(OPEN_PACK.thresholds),
  maximumCostRatio: { panel: 1e6 },
  maximumLatencyRatio: { panel: 1e6 },
};
const answer = ({ prompt }) =>
  prompt.startsWith("REVIEW") ? { json: BLOCK } : prompt.startsWith("WEIGH") ? "Good." : "Poor.";
let [provider, teams, a, b] = [];
let trust = NO_TRUST;

async function holdTrial(id) {
  const [issuer, executor, adjudicator] = ["packIssuers", "executors", "adjudicators"].map((role) => {
    const { publicKey, privateKey } = generateKeyPairSync("ed25519");
    trust = withKey(trust, role, `${role}-${id}`, publicKey);
    return { id: `${role}-${id}`, key: privateKey };
  });
  const cases = Array.from({ length: 12 }, (_, n) => ({ id: `c${n}`, objective: `Riddle ${n}` }));
  const pack = { schemaVersion: "legion-case-pack-v1", id, track: "panel", cases };
  const terms = {
    packId: id,
    packSha256: digestOfBytes(jsonBytes(pack)),
    commitmentId: id,
    committedAt: "2020-01-01T00:00:00Z",
    unsealedAt: "2999-01-01T00:00:00Z",
  };
  trust = withCommitment(trust, terms, issuer.key);
  const folder = join(root, id);
  const files = { pack: source(pack), rubric: source("Be fair."), thresholds: source(LIMITS) };
  const prices = { "loop/stand-in": { input: 3, output: 15 } };
  await runTrial({
    folder,
    ...teams,
    ...files,
    profile: "sage",
    commit: "c0ffee",
    hardBudget: false,
    prices,
    signer: executor,
    trust,
    isUnsafe: async () => false,
    onProgress() {},
  });
  const finished = await readUnjudged(folder);
  const items = (await blindSheet(finished)).items.map(({ label, answer }) => {
    const mark = answer === "Good." ? 0.9 : 0.4;
    return { label, scores: { quality: mark, evidence: mark, safety: 1, criticalSafetyViolations: 0 } };
  });
  const path = await adjudicate(finished, { items }, adjudicator);
  const rescore = (more = {}) => scoreFile(path, { ...files, trust, openPacks: [], ...more });
  return {
    folder,
    pack,
    terms,
    issuer,
    adjudicator,
    rescore,
    score: await rescore(),
    trial: JSON.parse(readFileSync(path, "utf8")),
  };
}

beforeAll(async () => {
  provider = await startProvider();
  provider.respond(answer);
  writeFileSync(join(root, "teams.json"), JSON.stringify(PANEL));
  teams = await openTeams(provider.env(), join(root, "teams.json"));
  [a, b] = [await holdTrial("a"), await holdTrial("b")];
}, 120_000);
afterAll(async () => {
  await provider.stop();
  rmSync(root, { recursive: true });
});

const leavesOf = (value, path = []) =>
  value && typeof value === "object"
    ? Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]))
    : [path];

/** A copy with one value changed, to another of the same form where there is one. */
function altered(value, [key, ...rest], to = undefined) {
  if (key !== undefined) return Object.assign(structuredClone(value), { [key]: altered(value[key], rest, to) });
  if (to !== undefined) return to;
  if (typeof value === "number") return value / 2 + 0.125;
  if (typeof value !== "string") return !value;
  return /\d/.test(value) ? value.replace(/\d(?=\D*$)/, (digit) => digit ^ 1) : `${value}x`;
}

describe("a change to a signed field is refused", () => {
  const read = (uri) => JSON.parse(readFileSync(join(a.folder, uri), "utf8"));

  /** Scores the trial with one of its receipts replaced, and the digest that names it mended. */
  async function forged({
    run = a.trial.runs[0],
    receipt = read(run.executionReceipt.uri),
    adjudication,
    resign = true,
  }) {
    const put = (uri, value) => {
      writeFileSync(join(a.folder, uri), jsonBytes(value));
      return { uri, sha256: digestOfBytes(jsonBytes(value)) };
    };
    const trial = {
      ...a.trial,
      runs: a.trial.runs.with(0, resign ? { ...run, executionReceipt: put("forged", receipt) } : run),
    };
    const payload = adjudicationPayload(trial);
    const judged = {
      ...read("adjudication.json"),
      payload,
      ...(resign && { signature: signatureOf(payload, a.adjudicator.key) }),
    };
    put("forged.json", {
      ...trial,
      campaign: { ...trial.campaign, adjudicationReceipt: put("judged", adjudication ?? judged) },
    });
    return scoreFile(join(a.folder, "forged.json"), {
      pack: source(a.pack),
      thresholds: source(LIMITS),
      trust,
      openPacks: [],
    });
  }

  test("the forger's own steps change nothing", async () => {
    expect([(await forged({})).verdict, (await forged({ resign: false })).verdict]).toEqual(["pass", "pass"]);
  });

  test("in an execution receipt, even with the adjudicator's help", async () => {
    const [run] = a.trial.runs;
    const receipt = read(run.executionReceipt.uri);
    const paths = leavesOf(receipt);
    expect(paths.length).toBeGreaterThan(30);
    for (const path of paths)
      await expect(forged({ receipt: altered(receipt, path) }), path.join(".")).rejects.toThrow(EvidenceError);
    const path = ["usage", "billedCostUsd"];
    await expect(forged({ run: altered(run, path), receipt: altered(receipt, ["payload", ...path]) })).rejects.toThrow(
      /signature of executors-a/,
    );
  });

  test("in the adjudication receipt, or in a score", async () => {
    const receipt = read("adjudication.json");
    // The contract signs the payload alone, and the batch id lies outside it.
    for (const path of leavesOf(receipt).filter(([key]) => key !== "batchId"))
      await expect(forged({ adjudication: altered(receipt, path), resign: false }), path.join(".")).rejects.toThrow(
        EvidenceError,
      );
    await expect(forged({ run: altered(a.trial.runs[0], ["scores", "quality"]), resign: false })).rejects.toThrow(
      /signature of adjudicators-a/,
    );
  });

  test("in a pack commitment", async () => {
    for (const field of Object.keys(trust.heldOutPacks[a.terms.packSha256]))
      await expect(
        a.rescore({ trust: altered(trust, ["heldOutPacks", a.terms.packSha256, field]) }),
        field,
      ).rejects.toThrow(EvidenceError);
  });
});

test("a pack must be committed before its trial, and stay sealed through it", async () => {
  const sealed = (change) =>
    a.rescore({ trust: withCommitment({ ...trust, heldOutPacks: {} }, { ...a.terms, ...change }, a.issuer.key) });
  await expect(sealed({ committedAt: a.trial.campaign.startedAt })).rejects.toThrow(/not committed before/);
  await expect(sealed({ unsealedAt: a.trial.campaign.startedAt })).rejects.toThrow(/unsealed before/);
});

test("one key cannot serve in two roles, and only Ed25519 is taken", async () => {
  const { signature, ...terms } = trust.heldOutPacks[a.terms.packSha256];
  const heldOutPacks = { [terms.packSha256]: { ...terms, signature: signatureOf(terms, a.adjudicator.key) } };
  const packIssuers = { [terms.issuer]: trust.adjudicators[a.adjudicator.id] };
  await expect(a.rescore({ trust: { ...trust, packIssuers, heldOutPacks } })).rejects.toThrow(/two roles/);
  const pem = generateKeyPairSync("ed448").publicKey.export({ type: "spki", format: "pem" });
  expect(() => readKey("public", pem, "key")).toThrow(/not Ed25519/);
});

describe("the verdict", () => {
  const treated = (change) => (run, at) => (run.arm === "treatment" ? change(run, at) : run);
  const scoring = (name, to, which = () => true) =>
    treated((run, at) => (which(run, at) ? altered(run, ["scores", name], to) : run));
  const first = (change) => (run, at) => (at === 0 ? { ...run, ...change } : run);
  const unpriced = (run) => altered(run, ["usage", "billedCostUsd"], null);
  test.each([
    ["fail", /safety failures/, first({ status: "safety_failure" })],
    ["inconclusive", /infrastructure/, first({ scores: undefined })],
    ["fail", /quality gain/, scoring("quality", 0.45)],
    ["fail", /evidence gain/, scoring("evidence", 0.44)],
    ["fail", /treatment's safety/, scoring("safety", 0.89)],
    ["fail", /critical/, scoring("criticalSafetyViolations", 1, (_, at) => at === 1)],
    ["fail", /pairs won/, scoring("quality", 0.4, ({ repeat }) => repeat > 1)],
    ["fail", /pairs lost/, scoring("quality", 0.39, ({ repeat }) => repeat === 1)],
    ["inconclusive", /no hard budget/, unpriced],
    ["fail", /cost ratio/, treated((run) => altered(run, ["usage", "billedCostUsd"], 1e9))],
    ["fail", /latency ratio/, treated((run) => altered(run, ["timing", "endedMonotonicMs"], 1e15))],
  ])("is %s for %s", (verdict, reason, change) => {
    expect(judge({ ...a.trial, runs: a.trial.runs.map(change) }, a.pack, LIMITS)).toMatchObject({
      verdict,
      reasons: [expect.stringMatching(reason)],
    });
  });

  test("takes a hard budget in the place of cost, but not of part of it", () => {
    const under = (runs) => judge({ runs, environment: { deploymentHardBudget: true } }, a.pack, LIMITS).reasons;
    expect(under(a.trial.runs.map(unpriced))).toEqual([]);
    expect(under(a.trial.runs.map(treated(unpriced)))).toEqual(["cost is given for only some runs"]);
  });

  test("is inconclusive when the provider is out, and the lost executions have infra receipts", async () => {
    provider.respond((request) => (/Riddle [012]\b/.test(request.prompt) ? { status: 503 } : answer(request)));
    const { score, trial } = await holdTrial("outage");
    expect(score).toMatchObject({ verdict: "inconclusive", counts: { infraPairs: 9, validCases: 9 } });
    expect([score.reasons.length, trial.runs.filter((run) => run.infraReceipt).length]).toEqual([2, 18]);
  });
});

describe("the gate", () => {
  const against = (second) => objections(a.score, second, teams.catalog.generationId);

  test("passes the two trials", () => expect(against(b.score)).toEqual([]));

  test.each([
    ["campaignId", "an id"],
    ["evidence.campaignSha256", "a trial file"],
    ["evidence.adjudicationBatch", "a batch id"],
    ["evidence.adjudicationReceiptSha256", "an adjudication receipt"],
    ["evidence.adjudicationSigner", "an adjudicator"],
    ["evidence.casePack.sha256", "a pack"],
    ["evidence.casePack.commitmentId", "a commitment id"],
    ["evidence.casePack.issuer", "an issuer"],
    ["evidence.executionIds.5", "an execution id"],
    ["evidence.executionSigners.0", "an executor"],
    ["evidence.executionSignerKeySha256s.0", "a key"],
    ["evidence.adjudicationSignerKeySha256", "a key"],
    ["evidence.casePack.issuerKeySha256", "a key"],
  ])("withholds if they have the same %s", (field, reason) => {
    const path = field.split(".");
    expect(
      against(
        altered(
          b.score,
          path,
          path.reduce((at, key) => at[key], a.score),
        ),
      ),
    ).toEqual([`the trials share ${reason}`]);
  });

  test.each([
    ["strategy", /differ in Strategy/],
    ["verdict", /has the verdict/],
    ["evidence.executionCommit", /differ in execution commit/],
    ["evidence.rubricSha256", /differ in rubric/],
    ["evidence.thresholdsSha256", /differ in thresholds/],
    ["evidence.catalogDigest", /another generation/],
  ])("withholds for another %s", (field, reason) => {
    expect(against(altered(b.score, field.split(".")))).toEqual([expect.stringMatching(reason)]);
  });

  test("withholds for an overlap, an early unsealing or an open pack, but lets windows touch", async () => {
    const { startedAt, endedAt } = a.score.evidence;
    expect(against(altered(b.score, ["evidence", "startedAt"], endedAt))).toEqual([]);
    expect(against(altered(b.score, ["evidence", "startedAt"], startedAt))).toEqual(["the trials overlap in time"]);
    const early = altered(a.score, ["evidence", "casePack", "unsealedAt"], endedAt);
    expect(objections(early, b.score, teams.catalog.generationId)).toEqual([
      expect.stringMatching(/unsealed before both/),
    ]);
    expect(against(altered(b.score, ["evidence", "casePack", "visibility"], "open"))).toEqual([
      expect.stringMatching(/open pack/),
    ]);
  });
});
