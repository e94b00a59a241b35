import { hashJson } from "../../../lib/campaign/hash.ts";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Services } from "../../../lib/server/services.ts";
import { recordAudit } from "../../../lib/store/audit.ts";
import { admitMember } from "../../../lib/store/members.ts";
import { bindSeat, requireSeat } from "../../../lib/store/seats.ts";
import type { Playing } from "../playing.ts";
import type { Router } from "../router.ts";

/** The seat's part keeps it from meeting a hidden record's id, whose refusal would give that record away. */
function idFor(name: string, seat: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...words.slice(0, 2), hashJson([seat, name]).slice(0, 4)].join("-");
}

export function joiningRoutes(router: Router, { db: { queries }, announce }: Services, playing: Playing): void {
  router.on(endpoints.join, async (call) => {
    const { campaignId, caller } = call;
    const { outsider } = caller;
    if (caller.role !== "player" && !outsider?.user)
      throw new Refusal(
        "forbidden",
        "A spectator has no seat. Ask the GM for an invite, or as a bot, name the user in Turnkeeper-User.",
      );
    const { name = null, character: picked, new_character: made } = await call.body();
    const member = outsider && (await admitMember(queries, campaignId, outsider, "player", name));
    if (member)
      await recordAudit(
        queries,
        { role: "player", tokenId: member.id },
        "joined",
        { campaignId },
        { via: outsider.via },
      );
    const seatId = member ? member.seat : caller.seat;
    const seat = await requireSeat(queries, campaignId, seatId ?? "");
    const character = made ? idFor(made.name, seat.seat) : picked;
    if (character === undefined || character === seat.character) return seat;
    if (seat.character)
      throw new Refusal("player_sovereignty", "This seat has its character already. The GM can free it for another.");
    if (made) {
      const attributes = made.description ? { description: made.description } : undefined;
      const sender = {
        campaignId,
        caller: { ...caller, role: "player" as const, seat: seat.seat },
        trace: call.trace,
        deadline: () => call.deadline(),
        requireRoom: () => call.requireRoom(),
      };
      const create = { op: "create", id: character, type: "character", name: made.name, attributes };
      const played = await playing.errand(sender, `join:${character}`, `/join ${made.name}`, { world: [create] });
      if (played instanceof Response && played.status !== 202) return played;
      if (played instanceof Response)
        throw new Refusal(
          "queue_full",
          "The character is in line behind other turns. Send the same request again shortly.",
        );
    }
    const bound = await bindSeat(queries, campaignId, seat.seat, character);
    await call.audit("seat_bound");
    announce({ about: "events", campaignId });
    return bound;
  });
}
