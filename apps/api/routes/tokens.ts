import type * as z from "zod";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { timestamp } from "../../../lib/campaign/transaction.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type * as shapes from "../../../lib/client/shapes.ts";
import type { Services } from "../../../lib/server/services.ts";
import type { Queries } from "../../../lib/store/database.ts";
import { dismissMembers } from "../../../lib/store/members.ts";
import { addSeat, bindSeat, listSeats, requireSeat } from "../../../lib/store/seats.ts";
import { hashSecret, listTokens, newSecret, revokeToken, storeToken, type Token } from "../../../lib/store/tokens.ts";
import { meOf } from "../caller.ts";
import { isUuid } from "../gate.ts";
import type { Router } from "../router.ts";

const tokenView = ({ id, role, name, seat, via, outsideId, createdAt, revokedAt }: Token): shapes.Token => ({
  token_id: id,
  role,
  name,
  seat,
  via,
  user: outsideId,
  created_at: timestamp(createdAt),
  revoked_at: revokedAt && timestamp(revokedAt),
});

export async function issueToken(
  tx: Queries,
  campaignId: string,
  { role, name = null, seat: given, character }: z.infer<typeof shapes.NewToken>,
) {
  if ((given || character) && role !== "player")
    throw new Refusal("invalid_request", "Only a player's token has a seat or a character.");
  const known = given ? await requireSeat(tx, campaignId, given) : undefined;
  const seat = known?.seat ?? (role === "player" ? await addSeat(tx, campaignId, name) : null);
  if (seat && character) await bindSeat(tx, campaignId, seat, character);
  const token = newSecret();
  const stored = await storeToken(tx, campaignId, {
    role,
    name: name ?? known?.name ?? null,
    seat,
    hash: hashSecret(token),
  });
  return { ...tokenView(stored), token };
}

export function tokenRoutes(router: Router, { db: { queries } }: Services): void {
  router.on(endpoints.me, async ({ caller }) => meOf(caller));

  router.on(endpoints.createToken, async (call) => {
    const wanted = await call.body();
    return queries.transaction(async (tx) => {
      const issued = await issueToken(tx, call.campaignId, wanted);
      await call.audit("token_issued", { token_id: issued.token_id, role: issued.role }, tx);
      return issued;
    });
  });

  router.on(endpoints.listSeats, async ({ campaignId }) => ({ seats: await listSeats(queries, campaignId) }));

  router.on(endpoints.bindSeat, async (call) => {
    const bound = await bindSeat(queries, call.campaignId, call.param("seat"), (await call.body()).character);
    await call.audit("seat_bound");
    return bound;
  });

  router.on(endpoints.listTokens, async (call) => ({
    tokens: (await listTokens(queries, call.campaignId)).map(tokenView),
  }));

  router.on(endpoints.revokeToken, (call) =>
    queries.transaction(async (tx) => {
      const tokenId = call.param("token_id");
      const token = isUuid(tokenId) && (await revokeToken(tx, call.campaignId, tokenId));
      if (!token) throw new Refusal("not_found", "This campaign has no token with that token_id.");
      // A bot's own token takes its users with it.
      if (token.via && token.outsideId === null) await dismissMembers(tx, token.via, call.campaignId);
      await call.audit("token_revoked", { token_id: token.id, role: token.role }, tx);
      return tokenView(token);
    }),
  );
}
