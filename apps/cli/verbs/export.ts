import { resolve } from "node:path";
import type { Client } from "../../../lib/client/client.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { labelled, size } from "../../../lib/telling/text.ts";
import { type CampaignOptions, connectToCampaign } from "../connect.ts";
import { replaceFile, requireIntact, saveAndHash } from "../download.ts";
import type { Output, Report } from "../output.ts";

interface ExportOptions extends CampaignOptions {
  output: string;
  audience?: "gm" | "player";
}

export async function exportPackage(options: ExportOptions, output: Output): Promise<Report> {
  const client = await connectToCampaign(options);
  const artifact = resolve(options.output);
  const saved = await replaceFile(artifact, (file) => fetchPackage(client, options, file, output));
  return {
    json: { status: "PASS", ...saved, artifact },
    lines: () => [
      ...labelled("warning", saved.warnings),
      `Wrote ${artifact}, for ${saved.audience === "gm" ? "the GM" : "players"}`,
      `SHA-256: ${saved.artifact_sha256}`,
      `Head: ${saved.state_head}`,
    ],
  };
}

export async function checkpoint(options: ExportOptions, output: Output): Promise<Report> {
  const client = await connectToCampaign(options);
  const artifact = resolve(options.output);
  const saved = await replaceFile(artifact, async (file) => {
    const { created_at, ...marked } = await client.call(endpoints.saveCheckpoint, { id: options.campaign });
    const { state_head, artifact_sha256, audience, warnings } = await fetchPackage(client, options, file, output);
    // Play goes on between the two requests, so the package can be ahead of its checkpoint.
    return {
      ...marked,
      audience,
      warnings,
      artifact_sha256,
      artifact_state_head: state_head === marked.state_head ? undefined : state_head,
    };
  });
  return {
    json: { status: "PASS", command: "/save", ...saved, artifact },
    lines: () => [
      ...labelled("warning", saved.warnings),
      `Saved ${saved.checkpoint_id}`,
      `Wrote ${artifact}${saved.artifact_state_head ? ", which also holds turns played since" : ""}`,
      `SHA-256: ${saved.artifact_sha256}`,
      `Head: ${saved.state_head}`,
    ],
  };
}

export async function fetchPackage(
  client: Client,
  options: Pick<ExportOptions, "campaign" | "audience">,
  file: string,
  output: Output,
) {
  const id = options.campaign;
  const made = await client.call(endpoints.exportCampaign, {
    id,
    body: { audience: options.audience },
    ...output.watch("Exporting"),
  });
  const { export_id, state_head, transaction_hash, artifact_sha256, audience, warnings } = made;
  const showProgress = (bytes: number) => output.progress(`Downloading ${size(bytes)} of ${size(made.artifact_bytes)}`);
  const received = await client.download(endpoints.downloadExport, { id, export_id }, (bytes) =>
    saveAndHash(bytes, file, showProgress),
  );
  requireIntact(received, artifact_sha256);
  return { state_head, transaction_hash, artifact_sha256, audience, warnings };
}
