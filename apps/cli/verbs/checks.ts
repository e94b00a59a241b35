import { existsSync } from "node:fs";
import { field } from "../../../lib/campaign/json.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { type CampaignOptions, connectToCampaign, isPackage } from "../connect.ts";
import type { Output, Report } from "../output.ts";
import { verdictLines } from "../verdict-text.ts";

const offline = () => import("../../../lib/package/offline.ts");

interface CheckOptions extends CampaignOptions {
  expectHash?: string;
}

export async function verify(options: CheckOptions, output: Output): Promise<Report> {
  const client = await connectToCampaign(options);
  const verdict = await client.call(endpoints.verifyCampaign, {
    id: options.campaign,
    body: { expect_hash: options.expectHash },
    ...output.watch("Verifying"),
  });
  return { json: verdict, lines: () => verdictLines(verdict, options.expectHash) };
}

export async function validate(options: CheckOptions, output: Output): Promise<Report> {
  if (isPackage(options.campaign)) {
    output.progress("Validating");
    const validation = await (await offline()).validatePackage(options.campaign, options.expectHash);
    return { json: validation, lines: () => verdictLines(validation, options.expectHash) };
  }
  const { json, lines } = await verify(options, output);
  const manifest = await (await connectToCampaign(options)).call(endpoints.getManifest, { id: options.campaign });
  const described = {
    campaign_id: field(manifest, "campaign_id"),
    production: field(manifest, "production"),
    contract: field(manifest, "engine_contract_version"),
  };
  return { json: { ...json, ...described }, lines };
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
