/** Archiving a campaign, and deleting it. */
import { endpoints } from "../../../lib/client/endpoints.ts";
import { counted } from "../../../lib/telling/text.ts";
import { type CampaignOptions, connectToCampaign } from "../connect.ts";
import type { Report } from "../output.ts";

export async function archive(options: CampaignOptions): Promise<Report> {
  const campaign = await (await connectToCampaign(options)).call(endpoints.archiveCampaign, { id: options.campaign });
  return {
    json: { status: "PASS", ...campaign },
    lines: () => [`Archived "${campaign.title}". It can still be read and exported, and \`unarchive\` brings it back.`],
  };
}

export async function unarchive(options: CampaignOptions): Promise<Report> {
  const campaign = await (await connectToCampaign(options)).call(endpoints.unarchiveCampaign, { id: options.campaign });
  return { json: { status: "PASS", ...campaign }, lines: () => [`"${campaign.title}" is in play again.`] };
}

export async function remove(options: CampaignOptions & { yes?: true }): Promise<Report> {
  const [client, id] = [await connectToCampaign(options), options.campaign];
  const { title, turns } = await client.call(endpoints.getCampaign, { id });
  if (!options.yes)
    throw new Error(
      `this would delete "${title}" and its ${counted(turns, "turn")} for good. Export it first, then add --yes`,
    );
  const deleted = await client.call(endpoints.deleteCampaign, { id });
  return { json: { status: "PASS", ...deleted }, lines: () => [`Deleted "${title}".`] };
}
