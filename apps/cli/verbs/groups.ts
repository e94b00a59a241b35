import { endpoints } from "../../../lib/client/endpoints.ts";
import type { Group, Quotas } from "../../../lib/client/group-endpoints.ts";
import { quotaRows } from "../../../lib/telling/quotas.ts";
import { table } from "../../../lib/telling/text.ts";
import {
  type CampaignOptions,
  connect,
  connectToCampaign,
  connectToGroup,
  type GroupOptions,
  type ServerOptions,
} from "../connect.ts";
import type { Report } from "../output.ts";

type QuotaOptions = Partial<Record<"campaigns" | "storage" | "dailyTokens" | "accessTokens", number | "none">>;

function quotasOf({ campaigns, storage, dailyTokens, accessTokens }: QuotaOptions): Partial<Quotas> {
  const quota = (given: number | "none" | undefined) => (given === "none" ? null : given);
  return {
    campaigns: quota(campaigns),
    storage_bytes: quota(storage),
    daily_tokens: quota(dailyTokens),
    access_tokens: quota(accessTokens),
  };
}

const modelOf = ({ provider }: Pick<Group, "provider">): string =>
  provider ? `${provider.model} at ${provider.origin}` : "the server's";

export const groupReport = (group: Group, ...more: string[]): Report => ({
  json: { status: "PASS", ...group },
  lines: () => [
    ...table([[group.name, group.group_id]]),
    "",
    ...table([["", "USED", "QUOTA"], ...quotaRows(group).map(({ label, used, limit }) => [label, used, limit])]),
    "",
    `Model: ${modelOf(group)}`,
    ...more,
  ],
});

export async function create(options: ServerOptions & QuotaOptions & { name: string }): Promise<Report> {
  const body = { name: options.name, quotas: quotasOf(options) };
  const group = await (await connect(options)).call(endpoints.createGroup, { body });
  return groupReport(group, "", "Give its owner this. It is shown only once:", "", `  TURNKEEPER_TOKEN=${group.token}`);
}

export async function list(options: ServerOptions): Promise<Report> {
  const { groups } = await (await connect(options)).call(endpoints.listGroups, {});
  const rows = groups.map((group) => [group.group_id, group.name, group.campaigns, modelOf(group)]);
  return {
    json: { status: "PASS", groups },
    lines: () =>
      rows.length
        ? table([["ID", "NAME", "CAMPAIGNS", "MODEL"], ...rows])
        : ["No groups yet: make one with `turnkeeper group create`."],
  };
}

export async function show(options: GroupOptions): Promise<Report> {
  const { client, group_id } = await connectToGroup(options);
  return groupReport(await client.call(endpoints.getGroup, { group_id }));
}

export async function change(options: GroupOptions & QuotaOptions & { name?: string }): Promise<Report> {
  const { client, group_id } = await connectToGroup(options);
  const body = { name: options.name, quotas: quotasOf(options) };
  return groupReport(await client.call(endpoints.changeGroup, { group_id, body }));
}

export async function move(options: CampaignOptions & { group: string }): Promise<Report> {
  const group = options.group === "none" ? null : options.group;
  const client = await connectToCampaign(options);
  const moved = await client.call(endpoints.moveCampaign, { id: options.campaign, body: { group } });
  return {
    json: { status: "PASS", ...moved },
    lines: () => [`"${moved.title}" is now in ${group ? `group ${group}` : "no group"}.`],
  };
}

export async function remove(options: GroupOptions): Promise<Report> {
  const { client, group_id } = await connectToGroup(options);
  const deleted = await client.call(endpoints.deleteGroup, { group_id });
  return { json: { status: "PASS", ...deleted }, lines: () => [`Deleted group ${group_id}.`] };
}
