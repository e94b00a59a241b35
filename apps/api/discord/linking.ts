/** A server manager's commands. Servers can override who sees a command, so the permission is checked here too. */
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { SettingsShape } from "../../../lib/campaign/settings.ts";
import { readShape } from "../../../lib/campaign/shapes.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { ours, strong } from "../../../lib/discord/markup.ts";
import { button, rowsOf } from "../../../lib/discord/parts.ts";
import { STARTER } from "../../../lib/dm/starter/starter.ts";
import { recordAudit } from "../../../lib/store/audit.ts";
import { getCampaign } from "../../../lib/store/campaigns.ts";
import type { Queries } from "../../../lib/store/database.ts";
import { countStarts, findChannel, linkChannel, noteStart, whileLinking } from "../../../lib/store/discord.ts";
import { addGroup } from "../../../lib/store/groups.ts";
import { spendInvite } from "../../../lib/store/invites.ts";
import { admitMember } from "../../../lib/store/members.ts";
import { OPERATOR } from "../caller.ts";
import { openStarter, startCampaign } from "../founding.ts";
import { type Action, type Guest, type Reply, reply, say } from "./guest.ts";

const MONTH = 30 * 86_400;

function requireManager({ interaction }: Guest): void {
  if (!interaction.manages) throw new Refusal("forbidden", "That needs the Manage Server permission.");
}

/** Gives the campaign's id. `find` is not called for a redelivery. */
function link(guest: Guest, find: (tx: Queries) => Promise<{ campaignId: string; asGm: boolean }>): Promise<string> {
  requireManager(guest);
  guest.requirePosting();
  const { id: linkedBy, channelId, guildId, applicationId, userName } = guest.interaction;
  return whileLinking(guest.services.db.queries, async (tx) => {
    const linked = await findChannel(tx, channelId);
    if (linked?.linkedBy === linkedBy) return linked.campaignId;
    if (linked)
      throw new Refusal(
        "already_settled",
        "A campaign is played here already. Use another channel or a thread, or /campaign unlink.",
      );
    const { campaignId, asGm } = await find(tx);
    await linkChannel(tx, { channelId, guildId, applicationId, campaignId, linkedBy });
    const gm = asGm ? await admitMember(tx, campaignId, guest.outsider, "gm", userName ?? null) : undefined;
    const actor = { role: gm ? "gm" : "spectator", tokenId: gm?.id ?? null } as const;
    await recordAudit(tx, actor, "channel_linked", { campaignId }, { guild_id: guildId, channel_id: channelId });
    return campaignId;
  });
}

async function welcome({ services }: Guest, campaignId: string): Promise<Reply> {
  const { title } = await getCampaign(services.db.queries, campaignId);
  const how =
    "is now played here. Join, then use `/act` to say what your character does. `/pause` stops the scene, and nobody is told who used it.";
  return reply([strong(title), ours(how)], rowsOf([button("Join", "join", "", true)]));
}

export const linkingActions = {
  "campaign start": {
    isPublic: () => true,
    async run(guest) {
      const { guildId, text } = guest.interaction;
      const title = text("title");
      const adjudicator = readShape(SettingsShape.shape.adjudicator, text("adjudicator") ?? null, "adjudicator");
      const id = await link(guest, async (tx) => {
        const { campaignsPerServer, maxCampaigns } = guest.services.settings.discord;
        const { here, all } = await countStarts(tx, guildId);
        if (here >= campaignsPerServer || all >= maxCampaigns)
          throw new Refusal(
            "forbidden",
            "The operator allows no more campaigns to be started from here. Ask them for one, and use /campaign link.",
          );
        // Strangers can add the app, so what they start is held to a group's quotas.
        const groupId = await addGroup(tx, { name: `Discord server ${guildId}`, guildId });
        const campaignId = await startCampaign(tx, {
          title: title ?? STARTER.title,
          delta: title ? {} : STARTER.genesis,
          adjudicator,
          groupId,
        });
        await noteStart(tx, campaignId, guildId);
        await recordAudit(tx, { role: "gm", tokenId: null }, "campaign_created", { campaignId, groupId });
        return { campaignId, asGm: true };
      });
      const welcomed = await welcome(guest, id);
      return title ? welcomed : { ...welcomed, afterwards: () => openStarter(guest.router.clientFor(OPERATOR), id) };
    },
  },
  "campaign link": {
    isPublic: () => true,
    async run(guest) {
      const id = await link(guest, async (tx) => {
        const { campaignId, role } = await spendInvite(tx, guest.interaction.text("code") ?? "", true);
        return { campaignId, asGm: role === "gm" };
      });
      return welcome(guest, id);
    },
  },
  "campaign unlink": {
    async run(guest) {
      requireManager(guest);
      const { campaignId: id } = await guest.channel();
      // Its GM may have no other way back in.
      const gm = await guest.as("gm").catch(() => undefined);
      const back = await gm?.client.call(endpoints.createInvite, {
        id,
        body: { role: "gm", links_channel: true, seconds: MONTH },
      });
      // A manager need not be the GM, and the audit log must not say that the operator did it.
      const manager = guest.router.clientFor({ ...OPERATOR, role: "gm", campaignId: id, reach: [id], tokenHash: id });
      await (gm?.client ?? manager).call(endpoints.unlinkChannel, { id });
      const way = back
        ? `To play on within 30 days, anywhere, use \`/campaign link\` with the code \`${back.code}\`.`
        : "Its GM or the operator can make a code to link it again.";
      return say(`Campaign \`${id}\` is no longer played here, and nothing was deleted. ${way}`);
    },
  },
} satisfies Record<string, Action>;
