/** Every route that makes a transaction hands its turn in through here. */
import { randomUUID } from "node:crypto";
import { readGivenDelta } from "../../lib/campaign/delta.ts";
import { field, type JsonObject } from "../../lib/campaign/json.ts";
import { Refusal } from "../../lib/campaign/refusal.ts";
import type { Turn, TurnRequest } from "../../lib/campaign/turn.ts";
import { endpoints, pathTo } from "../../lib/client/endpoints.ts";
import type { TurnResult } from "../../lib/client/shapes.ts";
import type { Services } from "../../lib/server/services.ts";
import { hasOwnSeed } from "../../lib/store/claim.ts";
import { requireSeat } from "../../lib/store/seats.ts";
import { checkSize } from "./body.ts";
import type { TurnDesk } from "./desk.ts";
import { type Caller, isGm } from "./gate.ts";
import { accepted, problem } from "./responses.ts";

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
  deadline(): number;
}

const authorship = ({ role, seat, character }: Caller): Pick<Turn, "entered_by" | "seat" | "seat_character"> =>
  role === "gm" || role === "operator"
    ? { entered_by: role }
    : { entered_by: "player", seat, seat_character: character };

export class Playing {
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
    checkSize("delta", request.delta, limits.deltaBytes);
    const { whisper = [] } = readGivenDelta(request.delta ?? {});
    for (const seat of new Set(whisper.map(({ seat }) => seat))) await requireSeat(db.queries, campaignId, seat);
    const onBehalf = request.seat && {
      seat_character: (await requireSeat(db.queries, campaignId, request.seat)).character,
    };
    return this.#play(sender, { ...request, ...authorship(caller), ...onBehalf });
  }

  /** A turn that the server writes for the sender. */
  errand(
    sender: Sender,
    turnId: string | undefined,
    declaration: string,
    delta: JsonObject,
  ): Promise<Response | TurnResult> {
    return this.#play(sender, { turn_id: turnId ?? randomUUID(), declaration, delta, ...authorship(sender.caller) });
  }

  async #play(sender: Sender, turn: Turn): Promise<Response | TurnResult> {
    const { campaignId } = sender;
    if (field(turn.delta, "rolls")) await this.#ensureSeed(campaignId);
    const { outcome, replay, deltaIgnored } = await this.desk.play(campaignId, turn, sender.deadline());
    const ignored = deltaIgnored || undefined;
    if (!outcome) {
      const location = pathTo(endpoints.getTurn, { id: campaignId, turn_id: turn.turn_id });
      return accepted({ status: "QUEUED", turn_id: turn.turn_id, delta_ignored: ignored }, location);
    }
    if (outcome.status !== "COMMITTED") return problem(outcome.reason);
    if (replay) return { ...outcome, status: "IDEMPOTENT_REPLAY", mutated: false, delta_ignored: ignored };
    return { ...outcome, mutated: true, validation: "PASS" };
  }

  /** A seed must be in the log before a roll under it, so a fork's or an import's first roll has a turn go ahead of it. */
  async #ensureSeed(campaignId: string): Promise<void> {
    if (await hasOwnSeed(this.services.db.queries, campaignId)) return;
    const turn = {
      turn_id: `seed:${campaignId}`,
      declaration: "/seed",
      delta: { rotate_seed: true },
      entered_by: "operator",
    } as const;
    await this.desk.play(campaignId, turn, 0);
  }
}
