import { InteractionResponseType, InteractionType } from "discord-api-types/v10";
import { field } from "../../../lib/campaign/json.ts";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { readInteraction, signatureChecker } from "../../../lib/discord/interaction.ts";
import type { Services } from "../../../lib/server/services.ts";
import { channelOf } from "../../../lib/store/discord.ts";
import { DISCORD, dismissMembers } from "../../../lib/store/members.ts";
import { removeOutlet } from "../../../lib/store/outlets.ts";
import { parseBody, readBytes } from "../body.ts";
import { incomingOf, originOf } from "../call.ts";
import { Guest, say } from "../discord/guest.ts";
import { answerNow, Interactions } from "../discord/interactions.ts";
import type { Gate } from "../gate.ts";
import type { Router } from "../router.ts";

const INTERACTION_BYTES = 1024 * 1024;

/** Gives a function that lets unfinished replies end. */
export function discordRoutes(router: Router, services: Services, gate: Gate): () => Promise<void> {
  const { queries } = services.db;
  const { publicKey } = services.settings.discord;
  const isSigned = publicKey === undefined ? undefined : signatureChecker(publicKey);
  const enabled = isSigned !== undefined;
  const interactions = new Interactions(services);

  router.open(endpoints.discordInteraction, async (c) => {
    if (!isSigned)
      throw new Refusal("not_found", "This server has no Discord app. Its operator can set DISCORD_PUBLIC_KEY.");
    const bytes = await readBytes(incomingOf(c), INTERACTION_BYTES);
    if (!isSigned(c.req.header("x-signature-ed25519") ?? "", c.req.header("x-signature-timestamp") ?? "", bytes))
      throw new Refusal(
        "unauthorized",
        "The signature is not Discord's for this body, or its timestamp is not recent.",
      );
    const body = parseBody(bytes, services.limits);
    if (field(body, "type") === InteractionType.Ping) return { type: InteractionResponseType.Pong };
    const interaction = readInteraction(body);
    return Response.json(
      interaction
        ? await interactions.answer(new Guest(interaction, services, router, gate, originOf(c, services.settings)))
        : answerNow(say("Campaigns are played in a server's channels and threads.")),
    );
  });

  router.on(endpoints.getChannel, async ({ campaignId }) => {
    const found = await channelOf(queries, campaignId);
    const channel = found && {
      guild_id: found.guildId,
      channel_id: found.channelId,
      last_error: found.lastError,
      stopped: found.disabledAt !== null,
    };
    return { enabled, channel: channel ?? null };
  });

  router.on(endpoints.unlinkChannel, (call) =>
    queries.transaction(async (tx) => {
      const { campaignId } = call;
      const found = await channelOf(tx, campaignId);
      if (found) await removeOutlet(tx, found.outletId);
      await dismissMembers(tx, DISCORD, campaignId);
      await call.audit("channel_unlinked", {}, tx);
      return { enabled, channel: null };
    }),
  );

  return () => interactions.close();
}
