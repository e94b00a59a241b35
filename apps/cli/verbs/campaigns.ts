import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Campaign } from "../../../lib/client/shapes.ts";
import { table } from "../../../lib/telling/text.ts";
import { connect, type ServerOptions } from "../connect.ts";
import type { Adjudicator } from "../flags/shared.ts";
import { readJsonFile } from "../json-file.ts";
import type { Report } from "../output.ts";

export const campaignLines = (done: string, { id, title }: Campaign): string[] => [
  `${done} "${title}". To play it, give \`turn\` and the other verbs:`,
  "",
  `  --campaign ${id}`,
];

interface CreateOptions extends ServerOptions {
  title: string;
  genesisFile?: string;
  adjudicator?: Adjudicator;
}

export async function create(options: CreateOptions): Promise<Report> {
  const { title, genesisFile, adjudicator } = options;
  const genesis = genesisFile === undefined ? undefined : await readJsonFile(genesisFile, "--genesis-file");
  const campaign = await (await connect(options)).call(endpoints.createCampaign, {
    body: { title, genesis, adjudicator },
  });
  return { json: { status: "PASS", ...campaign }, lines: () => campaignLines("Created", campaign) };
}

export async function list(options: ServerOptions): Promise<Report> {
  const client = await connect(options);
  const campaigns: Campaign[] = [];
  let after: string | undefined;
  do {
    const page = await client.call(endpoints.listCampaigns, { query: { limit: 1000, after } });
    campaigns.push(...page.campaigns);
    after = page.next ?? undefined;
  } while (after);
  return {
    json: { status: "PASS", campaigns },
    lines: () =>
      campaigns.length
        ? table([["ID", "CREATED", "TITLE"], ...campaigns.map((each) => [each.id, each.created_at, each.title])])
        : ["No campaigns yet: start one with `turnkeeper create` or `turnkeeper import`."],
  };
}
