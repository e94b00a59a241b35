import { endpoints, pathTo } from "../../../lib/client/endpoints.ts";
import { table } from "../../../lib/telling/text.ts";
import { connect, type ServerOptions } from "../connect.ts";
import type { Output, Report } from "../output.ts";

export async function create(options: ServerOptions & { name: string; campaign: string[] }): Promise<Report> {
  const made = await (await connect(options)).call(endpoints.createIntegration, {
    body: { name: options.name, campaigns: options.campaign },
  });
  return {
    json: { status: "PASS", ...made },
    lines: () => [
      `Made integration ${made.integration_id}. These are shown only this once:`,
      "",
      `  TURNKEEPER_TOKEN=${made.token}`,
      `  To sign requests to ${pathTo(endpoints.incomingWebhook, made)} instead: ${made.signing_secret}`,
    ],
  };
}

export async function list(options: ServerOptions): Promise<Report> {
  const { integrations } = await (await connect(options)).call(endpoints.listIntegrations, {});
  const rows = integrations.map((one) => [one.integration_id, one.name, one.campaigns]);
  return {
    json: { status: "PASS", integrations },
    lines: () => (rows.length ? table([["ID", "NAME", "CAMPAIGNS"], ...rows]) : ["No integrations yet."]),
  };
}

export async function revoke(
  options: ServerOptions,
  _output: Output,
  [integration_id = ""]: string[],
): Promise<Report> {
  const revoked = await (await connect(options)).call(endpoints.revokeIntegration, { integration_id });
  return { json: { status: "PASS", ...revoked }, lines: () => [`Revoked integration ${integration_id}.`] };
}
