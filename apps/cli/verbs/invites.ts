import { endpoints } from "../../../lib/client/endpoints.ts";
import { table } from "../../../lib/telling/text.ts";
import { type CampaignOptions, connect, connectToCampaign, type ServerOptions } from "../connect.ts";
import type { Output, Report } from "../output.ts";

interface InviteOptions extends CampaignOptions {
  role: "gm" | "player" | "spectator";
  seat?: string;
  uses?: number;
  seconds?: number;
}

export async function create(options: InviteOptions): Promise<Report> {
  const { campaign: id, role, seat, uses, seconds } = options;
  const invite = await (await connectToCampaign(options)).call(endpoints.createInvite, {
    id,
    body: { role, seat, uses, seconds },
  });
  return {
    json: { status: "PASS", ...invite },
    lines: () => [
      `This lets ${invite.uses_left} in as ${role}, until ${invite.expires_at}. It is shown only this once:`,
      "",
      `  ${invite.url}`,
    ],
  };
}

export async function list(options: CampaignOptions): Promise<Report> {
  const { invites } = await (await connectToCampaign(options)).call(endpoints.listInvites, { id: options.campaign });
  const rows = invites.map((one) => [
    one.invite_id,
    one.links_channel ? "Discord link" : one.role,
    one.seat,
    one.uses_left,
    one.expires_at,
  ]);
  return {
    json: { status: "PASS", invites },
    lines: () =>
      rows.length ? table([["ID", "FOR", "SEAT", "USES LEFT", "EXPIRES"], ...rows]) : ["No invite is open."],
  };
}

export async function revoke(options: CampaignOptions, _output: Output, [invite_id = ""]: string[]): Promise<Report> {
  const invite = await (await connectToCampaign(options)).call(endpoints.revokeInvite, {
    id: options.campaign,
    invite_id,
  });
  return { json: { status: "PASS", ...invite }, lines: () => [`Revoked invite ${invite_id}.`] };
}

export async function signIn(options: ServerOptions): Promise<Report> {
  const { url } = await (await connect(options)).call(endpoints.createSignInLink, {});
  return { json: { status: "PASS", url }, lines: () => ["This works once, within the hour:", "", `  ${url}`] };
}
