/** Rules on a turn that came without a delta, by whichever adjudicator its campaign has. */
import { type Decision, decide, type Table } from "../../lib/campaign/decide.ts";
import { canonical } from "../../lib/campaign/json.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import type { Settings } from "../../lib/campaign/settings.ts";
import { HELD, type Reason, reasonOf } from "../../lib/campaign/shapes.ts";
import { timestamp } from "../../lib/campaign/transaction.ts";
import type { Turn } from "../../lib/campaign/turn.ts";
import { ruleByOracle } from "../../lib/dm/by-oracle.ts";
import { type Docket, draftIn, parseDocket, proposalFrom } from "../../lib/dm/docket.ts";
import { narrate } from "../../lib/dm/narrator.ts";
import { checkResolution } from "../../lib/dm/outside-ruling.ts";
import { referee, tryOut } from "../../lib/dm/referee.ts";
import { rehearse } from "../../lib/dm/rehearse.ts";
import { type Draft, NoRuling } from "../../lib/dm/sitting.ts";
import { adjudicatorOf, strategyFault } from "../../lib/dm/teams.ts";
import type { Services } from "../../lib/server/services.ts";
import { anyPaused, countAside, roundTurns } from "../../lib/store/aside.ts";
import { getCampaign } from "../../lib/store/campaigns.ts";
import type { Settlement } from "../../lib/store/commit.ts";
import { parseTurn, type WaitingTurn } from "../../lib/store/inbox.ts";
import { liveRoles } from "../../lib/store/tokens.ts";
import type { Declared, Hearing, Sittings } from "./sittings.ts";

const NO_RULING: Reason = {
  code: "ruling_failed",
  detail: "No ruling could be made, and nothing has changed. Send the turn again, or ask the GM.",
};

const placeOf = ({ seq, attempt, turnKey }: WaitingTurn) => ({ seq, attempt, turnKey });

const committed = (declared: Declared[], decisions: Decision[]): Settlement[] =>
  declared.flatMap((one, index) => {
    const decision = decisions[index];
    return decision ? [{ ...placeOf(one), status: "COMMITTED", decision }] : [];
  });

const held = (one: Declared, reason = HELD, draft?: Draft): Settlement => ({
  ...placeOf(one),
  status: "HELD",
  reason,
  docket: draft && canonical({ draft: JSON.stringify(draft) }),
});

export class Adjudication {
  constructor(
    private readonly services: Services,
    private readonly sittings: Sittings,
  ) {}

  /** Settles the turn, and the rest of its round if it has one. The state is left as it was. */
  async settle(hearing: Hearing, first: WaitingTurn): Promise<Settlement[]> {
    const { campaignId, table } = hearing;
    const { queries } = this.services.db;
    const docket = parseDocket(first.docket);
    const waiting = docket.round && first.docket ? await roundTurns(queries, campaignId, first.docket) : [first];
    const all = waiting.map((one) => ({ ...one, turn: parseTurn(one.request) }));
    const [only] = all;
    if (!only) return [];
    if (docket.resolution) return resolve(table, only, docket);

    const { settings, paused } = await getCampaign(queries, campaignId);
    if (paused && docket.draft_wanted) return [held(only, HELD, draftIn(docket))];
    if (!docket.draft_wanted && (paused || (await anyPaused(queries, campaignId))))
      return this.#setAside(campaignId, all, (one) => ({
        ...placeOf(one),
        status: "PAUSED",
        docket: one.docket ?? undefined,
      }));
    const refused: Settlement[] = [];
    const declared: Declared[] = [];
    for (const one of all) {
      // A round's turns were checked as they gathered, and must not be lost to another player's roll since.
      const reason = docket.draft_wanted || docket.round ? undefined : await refusalOf(table, one.turn);
      if (reason) refused.push({ ...placeOf(one), status: "REJECTED", reason });
      else declared.push(one);
    }
    return declared.length === 0 ? refused : [...refused, ...(await this.#rule(hearing, declared, settings, docket))];
  }

  async #rule(hearing: Hearing, declared: Declared[], settings: Settings, docket: Docket): Promise<Settlement[]> {
    const { campaignId, table } = hearing;
    const { db, groupTeams } = this.services;
    const teams = await groupTeams.forCampaign(campaignId);
    const drafting = docket.draft_wanted === true;
    const adjudicator = drafting ? "team" : adjudicatorOf(teams.catalog, settings);
    if (adjudicator === "gm") return this.#setAside(campaignId, declared, (one) => held(one));
    if (settings.rounds && !docket.round && !drafting && declared.every(({ turn }) => turn.seat)) {
      return this.#setAside(campaignId, declared, (one) => ({ ...placeOf(one), status: "GATHERED" }));
    }
    try {
      if (adjudicator === "oracle")
        return committed(
          declared,
          await ruleByOracle(
            table,
            declared.map(({ turn }) => turn),
          ),
        );
      const fault = strategyFault(teams.catalog, settings.strategy);
      if (fault) throw new NoRuling(`The team cannot rule: ${fault}.`);
      return await this.sittings.hold({ ...hearing, teams }, declared, settings, !drafting, async (sitting) => {
        const drafts = await referee(sitting, !drafting);
        const told = await narrate(sitting, drafts);
        if (!drafting) return committed(declared, await tryOut(sitting, drafts, told));
        return declared.map((one, index) =>
          held(one, HELD, drafts[index] && { ...drafts[index], narration: told.narration }),
        );
      });
    } catch (error) {
      if (!(error instanceof NoRuling || error instanceof Refusal)) throw error;
      const capped = error instanceof Refusal && error.code === "token_cap";
      // With nobody to hold it for, holding a turn would only leave its player waiting.
      if (drafting || (!capped && (await liveRoles(db.queries, campaignId)).some(({ role }) => role === "gm"))) {
        const drafts = error instanceof NoRuling ? error.drafts : undefined;
        return declared.map((one, index) =>
          held(one, { ...HELD, gm_detail: error.message }, drafts?.[index] ?? draftIn(docket)),
        );
      }
      const reason = capped ? reasonOf(error) : { ...NO_RULING, gm_detail: error.message };
      return declared.map((one) => ({ ...placeOf(one), status: "FAILED", reason }));
    }
  }

  /** Turns out of line are bounded like those in it. */
  async #setAside(
    campaignId: string,
    declared: Declared[],
    settle: (one: Declared) => Settlement,
  ): Promise<Settlement[]> {
    const { db, limits } = this.services;
    if ((await countAside(db.queries, campaignId)) < limits.waitingTurns) return declared.map(settle);
    const reason = {
      code: "queue_full",
      detail: `This campaign has ${limits.waitingTurns} turns held or waiting. Send this one again later.`,
    } as const;
    return declared.map((one) => ({ ...placeOf(one), status: "REJECTED", reason }));
  }
}

/** The GM's word is checked at the head of this moment. If it is refused, the declaration is held again, not lost. */
async function resolve(table: Table, one: Declared, docket: Docket): Promise<Settlement[]> {
  const draft = draftIn(docket);
  try {
    const { turn } = one;
    const { resolution = {} } = docket;
    const decisions = await rehearse(table, [turn], ({ state }) => proposalFrom(state, turn, resolution, draft));
    await checkResolution(table, turn, resolution, decisions, draft);
    return committed([one], decisions);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return [held(one, { ...HELD, code: error.code, gm_detail: error.message }, draft)];
  }
}

/** What is wrong with a turn whatever the ruling, such as a stale head, is refused before anyone is asked for one. */
async function refusalOf(table: Table, turn: Turn): Promise<Reason | undefined> {
  try {
    await decide(table, turn, timestamp(new Date()));
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return reasonOf(error);
    throw error;
  }
}
