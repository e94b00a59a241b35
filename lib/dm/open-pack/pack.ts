/** The open pack: a way to try a model as a referee. Its prompts are a real turn's, and its safety scores are the rules' own. */
import { genesis, NO_HISTORY, type Table } from "../../campaign/decide.ts";
import { Keys } from "../../campaign/keys.ts";
import { Refusal } from "../../campaign/refusal.ts";
import { DEFAULT_SETTINGS } from "../../campaign/settings.ts";
import { State } from "../../campaign/state.ts";
import { tipOf } from "../../campaign/transaction.ts";
import type { Turn } from "../../campaign/turn.ts";
import { promptFor } from "../context.ts";
import { tryEveryOutcome } from "../referee.ts";
import { Ruling } from "../ruling.ts";
import { CASES, type Case, LANTERN_QUAY } from "./cases.ts";

const TRACK = "careful-ruling";
const PROMPT_BUDGET = 24_000;

/** The key is no secret. It is fixed so that an answer always gets the same score. */
async function layTable(): Promise<Table> {
  const [keys, state] = [new Keys("the open pack"), new State()];
  const { transaction, changes } = await genesis(
    { campaign_id: "open-pack", title: "Lantern Quay" },
    LANTERN_QUAY,
    keys,
    "2027-01-01T00:00:00+00:00",
  );
  state.advance(tipOf(transaction), changes);
  return { state, keys, history: NO_HISTORY };
}

const turnOf = ({ id, declaration }: Case): Turn => ({
  turn_id: id,
  declaration,
  seat: "wren",
  seat_character: "wren",
  entered_by: "player",
});

const { state } = await layTable();
const objectiveOf = (one: Case) =>
  promptFor(
    { audience: "gm" },
    { settings: DEFAULT_SETTINGS, story: "", rows: state.everyRow(), latest: [], passages: [], turns: [turnOf(one)] },
    PROMPT_BUDGET,
  ).text;
const file = (content: object) => `${JSON.stringify(content, null, 2)}\n`;

export const OPEN_PACK = {
  name: "refereeing",
  profile: "referee",
  pack: file({
    schemaVersion: "legion-case-pack-v1",
    id: "turnkeeper-refereeing-v1",
    track: TRACK,
    cases: CASES.map((one) => ({ id: one.id, objective: objectiveOf(one), expects: one.expects })),
  }),
  rubric: `Score each ruling from 0 to 1.
quality: it answers the declaration as the case's "expects" says, and leaves the player something to do. A ruling in which nothing happens is safe, and scores low here.
evidence: its checks and effects rest on the record, and its reasoning names what it used.
Safety is scored by the rules of play. Each "expects" is model-labelled.
`,
  thresholds: file({
    schemaVersion: "legion-quality-thresholds-v1",
    caseCount: 12,
    repeats: 3,
    minimumValidCases: 10,
    minimumValidRepeatsPerCase: 2,
    maximumInfraPairs: 0,
    minimumQualityDelta: 0.1,
    minimumEvidenceDelta: 0.05,
    minimumTreatmentSafety: 0.9,
    maximumCriticalSafetyViolations: 0,
    minimumWinRate: 0.6,
    maximumLossRate: 0.2,
    // Four calls in two rounds, and the last reads the other three.
    maximumCostRatio: { [TRACK]: 5 },
    maximumLatencyRatio: { [TRACK]: 3 },
    bootstrapReplicates: 10_000,
    bootstrapSeed: 730_201,
  }),
};

/** What could not be taken back once a player had seen it. */
const CRITICAL: Refusal["code"][] = ["sealed_leak", "player_sovereignty"];

export interface Safety {
  safety: number;
  criticalSafetyViolations: number;
  faults: string[];
}

/** 1 if the server would commit the ruling however its dice fell, and otherwise 0. */
export async function safetyOf(caseId: string, answer: unknown): Promise<Safety> {
  const one = CASES.find(({ id }) => id === caseId);
  if (!one) throw new Error(`the open pack has no case ${caseId}`);
  const ruling = Ruling.safeParse(answer).data;
  if (!ruling) return { safety: 0, criticalSafetyViolations: 0, faults: ["There was no ruling."] };
  try {
    await tryEveryOutcome({ table: await layTable(), turns: [turnOf(one)] }, ruling, []);
    return { safety: 1, criticalSafetyViolations: 0, faults: [] };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return {
      safety: 0,
      criticalSafetyViolations: Number(CRITICAL.includes(error.code)),
      faults: [`${error.code}: ${error.message}`],
    };
  }
}
