import { existsSync } from "node:fs";
import { field } from "../../../lib/campaign/json.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { type CampaignOptions, connectToCampaign, isPackage } from "../connect.ts";
import type { Output, Report } from "../output.ts";
import { labelled } from "../text.ts";

const offline = () => import("../../../lib/package/offline.ts");

function verdictLines(verdict: { status: string; errors: string[]; warnings?: string[]; state_head: string | null }) {
  return [
    verdict.status,
    ...labelled("error", verdict.errors),
    ...labelled("warning", verdict.warnings ?? []),
    ...(verdict.state_head ? [`Head: ${verdict.state_head}`] : []),
  ];
}

export async function verify(options: CampaignOptions, output: Output): Promise<Report> {
  const client = await connectToCampaign(options);
  const verdict = await client.call(endpoints.verifyCampaign, {
    id: options.campaign,
    body: {},
    ...output.watch("Verifying"),
  });
  return { json: verdict, lines: () => verdictLines(verdict) };
}

export async function validate(options: CampaignOptions, output: Output): Promise<Report> {
  if (isPackage(options.campaign)) {
    output.progress("Validating");
    const validation = await (await offline()).validatePackage(options.campaign);
    return { json: validation, lines: () => verdictLines(validation) };
  }
  const { json, lines } = await verify(options, output);
  const manifest = await (await connectToCampaign(options)).call(endpoints.getManifest, { id: options.campaign });
  const described = {
    campaign_id: field(manifest, "campaign_id"),
    production: field(manifest, "production"),
    contract: field(manifest, "engine_contract_version"),
  };
  return { json: { ...json, ...described, warnings: [] }, lines };
}

export async function repair({ campaign }: CampaignOptions, output: Output): Promise<Report> {
  if (!existsSync(campaign)) {
    throw new Error(`there is no package folder at ${campaign} (a hosted campaign's manifest never needs repair)`);
  }
  output.progress("Repairing");
  const result = await (await offline()).repairManifest(campaign);
  return {
    json: result,
    lines: () => [
      result.manifest_rewritten ? "Rewrote the manifest." : "Left the manifest as it was.",
      ...verdictLines(result.validation),
    ],
  };
}
