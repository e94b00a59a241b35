import type * as z from "zod";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { NewToken } from "../../../lib/client/shapes.ts";
import { table } from "../../../lib/telling/text.ts";
import { type CampaignOptions, connectToCampaign } from "../connect.ts";
import type { Output, Report } from "../output.ts";

export async function create(options: CampaignOptions & z.infer<typeof NewToken>): Promise<Report> {
  const { campaign: id, role, name, seat, character } = options;
  const client = await connectToCampaign(options);
  const issued = await client.call(endpoints.createToken, { id, body: { role, name, seat, character } });
  return {
    json: { status: "PASS", ...issued },
    lines: () => [
      `Issued ${role} token ${issued.token_id}${issued.seat ? ` for seat ${issued.seat}` : ""}. It is shown only this once:`,
      "",
      `  TURNKEEPER_TOKEN=${issued.token}`,
    ],
  };
}

export async function list(options: CampaignOptions): Promise<Report> {
  const client = await connectToCampaign(options);
  const { tokens } = await client.call(endpoints.listTokens, { id: options.campaign });
  const rows = tokens.map((token) => [token.token_id, token.role, token.name, token.seat, token.revoked_at]);
  return {
    json: { status: "PASS", tokens },
    lines: () =>
      rows.length
        ? table([["ID", "ROLE", "NAME", "SEAT", "REVOKED"], ...rows])
        : ["No tokens yet: issue one with `turnkeeper token create`."],
  };
}

export async function revoke(options: CampaignOptions, _output: Output, [token_id = ""]: string[]): Promise<Report> {
  const client = await connectToCampaign(options);
  const token = await client.call(endpoints.revokeToken, { id: options.campaign, token_id });
  return { json: { status: "PASS", ...token }, lines: () => [`Revoked ${token.role} token ${token.token_id}.`] };
}
