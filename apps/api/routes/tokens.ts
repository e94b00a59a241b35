import { Refusal } from "../../../lib/campaign/refusal.ts";
import { timestamp } from "../../../lib/campaign/transaction.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type * as shapes from "../../../lib/client/shapes.ts";
import type { Services } from "../../../lib/server/services.ts";
import { issueToken, listTokens, revokeToken, type Token } from "../../../lib/store/tokens.ts";
import { isUuid } from "../gate.ts";
import type { Router } from "../router.ts";

const tokenView = ({ id, role, name, seat, createdAt, revokedAt }: Token): shapes.Token => ({
  token_id: id,
  role,
  name,
  seat,
  created_at: timestamp(createdAt),
  revoked_at: revokedAt && timestamp(revokedAt),
});

export function tokenRoutes(router: Router, { db: { queries } }: Services): void {
  router.on(endpoints.createToken, async (call) => {
    const { role, name = null, seat = null } = await call.body();
    if (seat && role !== "player") throw new Refusal("invalid_request", "seat: only a player's token has a seat.");
    const { token, secret } = await issueToken(queries, call.param("id"), { role, name, seat });
    return { ...tokenView(token), token: secret };
  });

  router.on(endpoints.listTokens, async (call) => ({
    tokens: (await listTokens(queries, call.param("id"))).map(tokenView),
  }));

  router.on(endpoints.revokeToken, async (call) => {
    const tokenId = call.param("token_id");
    const token = isUuid(tokenId) && (await revokeToken(queries, call.param("id"), tokenId));
    if (!token) throw new Refusal("not_found", "This campaign has no token with that token_id.");
    return tokenView(token);
  });
}
