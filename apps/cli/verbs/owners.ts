import { endpoints } from "../../../lib/client/endpoints.ts";
import { table } from "../../../lib/telling/text.ts";
import { connectToGroup, type GroupOptions } from "../connect.ts";
import type { Output, Report } from "../output.ts";

export async function create(options: GroupOptions & { name?: string }): Promise<Report> {
  const { client, group_id } = await connectToGroup(options);
  const issued = await client.call(endpoints.createOwner, { group_id, body: { name: options.name } });
  return {
    json: { status: "PASS", ...issued },
    lines: () => ["This owner's token is shown only once:", "", `  TURNKEEPER_TOKEN=${issued.token}`],
  };
}

export async function list(options: GroupOptions): Promise<Report> {
  const { client, group_id } = await connectToGroup(options);
  const { owners } = await client.call(endpoints.listOwners, { group_id });
  const rows = owners.map((one) => [one.token_id, one.name, one.created_at, one.revoked_at]);
  return {
    json: { status: "PASS", owners },
    lines: () => (rows.length ? table([["ID", "NAME", "CREATED", "REVOKED"], ...rows]) : ["The group has no owner."]),
  };
}

export async function revoke(options: GroupOptions, _output: Output, [token_id = ""]: string[]): Promise<Report> {
  const { client, group_id } = await connectToGroup(options);
  const revoked = await client.call(endpoints.revokeOwner, { group_id, token_id });
  return { json: { status: "PASS", ...revoked }, lines: () => [`Revoked token ${token_id}.`] };
}
