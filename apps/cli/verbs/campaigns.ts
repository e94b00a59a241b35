import type { Client } from "../../../lib/client/client.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Campaign } from "../../../lib/client/shapes.ts";
import { table } from "../../../lib/telling/text.ts";
import { connect, type GroupOptions } from "../connect.ts";
import type { Adjudicator } from "../flags/shared.ts";
import { readJsonFile } from "../json-file.ts";
import type { Report } from "../output.ts";

export const campaignLines = (done: string, { id, title }: Campaign): string[] => [
  `${done} "${title}". To play it, give \`turn\` and the other verbs:`,
  "",
  `  --campaign ${id}`,
];

interface CreateOptions extends GroupOptions {
  title: string;
  genesisFile?: string;
  adjudicator?: Adjudicator;
}

export async function create(options: CreateOptions): Promise<Report> {
  const { title, genesisFile, adjudicator, group } = options;
  const genesis = genesisFile === undefined ? undefined : await readJsonFile(genesisFile, "--genesis-file");
  const campaign = await (await connect(options)).call(endpoints.createCampaign, {
    body: { title, genesis, adjudicator, group },
  });
  return { json: { status: "PASS", ...campaign }, lines: () => campaignLines("Created", campaign) };
}

export async function everyCampaign(client: Client, group: string | undefined): Promise<Campaign[]> {
  const campaigns: Campaign[] = [];
  let after: string | undefined;
  do {
    const page = await client.call(endpoints.listCampaigns, { query: { limit: 1000, after, group } });
    campaigns.push(...page.campaigns);
    after = page.next ?? undefined;
  } while (after);
  return campaigns;
}

export async function list(options: GroupOptions): Promise<Report> {
  const campaigns = await everyCampaign(await connect(options), options.group);
  const rows = campaigns.map((each) => [each.id, each.created_at, each.archived_at ? "archived" : "", each.title]);
  return {
    json: { status: "PASS", campaigns },
    lines: () =>
      campaigns.length
        ? table([["ID", "CREATED", "", "TITLE"], ...rows])
        : ["No campaigns yet: start one with `turnkeeper create` or `turnkeeper import`."],
  };
}
