/** Every route that makes a transaction hands its turn in through here. */

import { randomUUID } from "node:crypto";
import { readGivenDelta } from "../../lib/campaign/delta.ts";
import { field, type Json, type JsonObject } from "../../lib/campaign/json.ts";
import { isOnItsWay, judgeResend, type Outcome } from "../../lib/campaign/outcome.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import type { Turn, TurnRequest } from "../../lib/campaign/turn.ts";
import { endpoints, pathTo } from "../../lib/client/endpoints.ts";
import type { TurnResult } from "../../lib/client/shapes.ts";
import type { Services } from "../../lib/server/services.ts";
import { getCampaign } from "../../lib/store/campaigns.ts";
import { hasOwnSeed } from "../../lib/store/claim.ts";
import { findAttempt } from "../../lib/store/inbox.ts";
import { requireSeat } from "../../lib/store/seats.ts";
import { checkSize } from "./body.ts";
import { type Caller, isGm } from "./caller.ts";
import type { TurnDesk } from "./desk.ts";
import { accepted, problem } from "./responses.ts";
import { standingOf } from "./standing.ts";
import type { Trace } from "./trace.ts";

const GM_FIELDS = ["delta", "narration", "seat", "phase_after", "campaign_time_after", "ruled_by"] as const;
const TEXT_FIELDS = [
  "declaration",
  "narration",
  "phase_after",
  "campaign_time_after",
  "expected_head",
  "character",
] as const;

export interface Sender {
  campaignId: string;
  caller: Caller;
  trace: Trace;
  deadline(): number;
  requireRoom(): Promise<void>;
}

const authorship = (caller: Caller): Pick<Turn, "entered_by" | "seat" | "seat_character"> =>
  isGm(caller)
    ? { entered_by: caller.role === "operator" ? "operator" : "gm" }
    : { entered_by: "player", seat: caller.seat, seat_character: caller.character };

const seedTurnId = (campaignId: string) => `seed:${campaignId}`;

const MAX_REMEMBERED = 100_000;
const SEED_WAIT_MS = 5000;

export class Playing {
  /** Campaigns known to have a seed of their own, which they never lose. */
  readonly #seeded = new Set<string>();

  constructor(
    private readonly services: Services,
    private readonly desk: TurnDesk,
  ) {}

  /** A turn as its sender wrote it. One that could never commit is refused before it takes a place in line. */
  async request(sender: Sender, request: TurnRequest): Promise<Response | TurnResult> {
    const { campaignId, caller } = sender;
    const { db, limits } = this.services;
    const overreach = isGm(caller) ? undefined : GM_FIELDS.find((name) => (request[name] ?? null) !== null);
    if (overreach)
      throw new Refusal("forbidden", `Only the GM may send ${overreach}. Leave it out, and send the declaration.`);
    for (const name of TEXT_FIELDS) checkSize(name, request[name], limits.declarationBytes);
    await this.checkDelta(campaignId, request.delta);
    // A GM who narrates has ruled already.
    const delta = request.delta ?? (request.narration ? {} : undefined);
    const onBehalf = request.seat && {
      seat_character: (await requireSeat(db.queries, campaignId, request.seat)).character,
    };
    return this.play(sender, { ...request, delta, ...authorship(caller), ...onBehalf });
  }

  /** A turn that the server writes for the sender. */
  errand(
    sender: Sender,
    turnId: string | undefined,
    declaration: string,
    delta: JsonObject,
  ): Promise<Response | TurnResult> {
    return this.play(sender, { turn_id: turnId ?? randomUUID(), declaration, delta, ...authorship(sender.caller) });
  }

  async checkDelta(campaignId: string, delta: Json | undefined): Promise<void> {
    checkSize("delta", delta, this.services.limits.deltaBytes);
    const { whisper = [], ask_rolls = [] } = readGivenDelta(delta ?? {});
    for (const seat of new Set([...whisper, ...ask_rolls].map(({ seat }) => seat)))
      await requireSeat(this.services.db.queries, campaignId, seat);
  }

  async play(sender: Sender, sent: Turn): Promise<Response | TurnResult> {
    const { campaignId } = sender;
    if (sent.turn_id === seedTurnId(campaignId))
      throw new Refusal("invalid_request", "turn_id: that one is the server's own. Choose another.");
    sender.trace.turn_id = sent.turn_id;
    await sender.requireRoom().catch(async (error) => {
      // A turn that was taken before the campaign closed still gets its answer, however often it is sent.
      const known = await findAttempt(this.services.db.queries, campaignId, sent.turn_id);
      if (!known || judgeResend(known, sent).as === "new_attempt") throw error;
    });
    const mayRoll =
      sent.delta === undefined
        ? !this.#seeded.has(campaignId) && (await this.#rulesByItself(campaignId))
        : field(sent.delta, "rolls");
    const seeded = mayRoll
      ? await this.ensureSeed(campaignId, sent.expected_head ? Date.now() + SEED_WAIT_MS : 0)
      : undefined;
    // The seed's turn changes nothing that the sender could have been relying on.
    const turn =
      seeded?.status === "COMMITTED" && seeded.prior_state_head === sent.expected_head
        ? { ...sent, expected_head: seeded.state_head }
        : sent;
    const { outcome, replay, deltaIgnored } = await this.desk.play(campaignId, turn, sender.deadline());
    const ignored = deltaIgnored || undefined;
    if (outcome?.status === "COMMITTED" && replay)
      return { ...outcome, status: "IDEMPOTENT_REPLAY", mutated: false, delta_ignored: ignored };
    return this.answer(sender, turn.turn_id, outcome?.status === "HELD" ? undefined : outcome, ignored);
  }

  /** With no outcome, says where the turn stands. */
  async answer(
    sender: Sender,
    turnId: string,
    outcome: Outcome | undefined,
    delta_ignored?: true,
  ): Promise<Response | TurnResult> {
    const { campaignId, caller } = sender;
    if (outcome?.status === "COMMITTED") return { ...outcome, mutated: true, validation: "PASS" };
    if (outcome) return problem(outcome.reason, { forGm: isGm(caller) });
    const { queries } = this.services.db;
    // The turn is accepted whatever this finds, and one that has ended meanwhile is for the Location to tell of.
    const stands = await findAttempt(queries, campaignId, turnId)
      .then((attempt) =>
        attempt && isOnItsWay(attempt) ? standingOf(queries, campaignId, turnId, attempt, caller) : undefined,
      )
      .catch(() => undefined);
    return accepted(
      { status: "QUEUED", turn_id: turnId, ...stands, delta_ignored },
      pathTo(endpoints.getTurn, { id: campaignId, turn_id: turnId }),
    );
  }

  async #rulesByItself(campaignId: string): Promise<boolean> {
    return (await getCampaign(this.services.db.queries, campaignId)).settings.adjudicator !== "gm";
  }

  /** A seed must be in the log before a roll under it, so a fork's or an import's first roll has a turn go ahead of it. */
  async ensureSeed(campaignId: string, deadline = 0): Promise<Outcome | undefined> {
    if (this.#seeded.has(campaignId) || (await hasOwnSeed(this.services.db.queries, campaignId))) {
      if (this.#seeded.size === MAX_REMEMBERED) this.#seeded.clear();
      this.#seeded.add(campaignId);
      return undefined;
    }
    const turn = {
      turn_id: seedTurnId(campaignId),
      declaration: "/seed",
      delta: { rotate_seed: true },
      entered_by: "operator",
    } as const;
    return (await this.desk.play(campaignId, turn, deadline)).outcome;
  }
}
