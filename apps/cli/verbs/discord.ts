import { readShape } from "../../../lib/campaign/shapes.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { inviteLink } from "../../../lib/discord/commands.ts";
import { Discord, statusOf } from "../../../lib/discord/rest.ts";
import { readSettings, Snowflake } from "../../../lib/server/settings.ts";
import { type CampaignOptions, connectToCampaign } from "../connect.ts";
import { messageOf, type Report } from "../output.ts";

export async function register({ guild }: { guild?: string }): Promise<Report> {
  const { discord, publicUrl = "https://YOUR-SERVER" } = readSettings(process.env);
  const { applicationId, botToken } = discord;
  if (!applicationId || !botToken)
    throw new Error(
      "set DISCORD_APPLICATION_ID and DISCORD_BOT_TOKEN, from the app's pages in Discord's Developer Portal",
    );
  const commands = await new Discord(discord)
    .register(applicationId, readShape(Snowflake.optional(), guild, "--guild"))
    .catch((error) => {
      if (statusOf(error) === 401) throw new Error("Discord refused DISCORD_BOT_TOKEN: reset it on the app's Bot page");
      throw new Error(
        `Discord did not take the commands (${messageOf(error)}): check DISCORD_APPLICATION_ID${guild ? ", and that the app is in that server" : ""}`,
      );
    });
  const json = {
    status: "PASS",
    commands,
    invite_url: inviteLink(applicationId),
    interactions_url: publicUrl + endpoints.discordInteraction.path,
  };
  return {
    json,
    lines: () => [
      `Registered ${commands} commands.`,
      `The app's Interactions Endpoint URL is ${json.interactions_url}`,
      "To add it to a server, open:",
      "",
      `  ${json.invite_url}`,
    ],
  };
}

export async function code(options: CampaignOptions & { gm: boolean }): Promise<Report> {
  const body = { role: options.gm ? ("gm" as const) : ("spectator" as const), links_channel: true };
  const { code, expires_at } = await (await connectToCampaign(options)).call(endpoints.createInvite, {
    id: options.campaign,
    body,
  });
  return {
    json: { status: "PASS", code, expires_at },
    lines: () => [
      `In the channel, a server manager types this.${options.gm ? " They become its GM, and can read its secrets." : ""}`,
      "",
      `  /campaign link code:${code}`,
    ],
  };
}

export async function status(options: CampaignOptions): Promise<Report> {
  const found = await (await connectToCampaign(options)).call(endpoints.getChannel, { id: options.campaign });
  const { enabled, channel } = found;
  return {
    json: { status: "PASS", ...found },
    lines: () => [
      channel ? `Played in channel ${channel.channel_id} of server ${channel.guild_id}.` : "No channel is linked.",
      ...(channel?.last_error ? [`${channel.stopped ? "Stopped" : "Trying again"}: ${channel.last_error}`] : []),
      ...(enabled ? [] : ["This server has no Discord app: DISCORD_PUBLIC_KEY is not set."]),
    ],
  };
}

export async function unlink(options: CampaignOptions): Promise<Report> {
  const left = await (await connectToCampaign(options)).call(endpoints.unlinkChannel, { id: options.campaign });
  return { json: { status: "PASS", ...left }, lines: () => ["No channel is linked now."] };
}
