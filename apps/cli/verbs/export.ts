import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { mkdir, open, rename } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { Client } from "../../../lib/client/client.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { type CampaignOptions, connectToCampaign } from "../connect.ts";
import type { Output, Report } from "../output.ts";
import { withScratchFile } from "../scratch.ts";
import { size } from "../text.ts";

interface ExportOptions extends CampaignOptions {
  output: string;
}

export async function exportPackage(options: ExportOptions, output: Output): Promise<Report> {
  const client = await connectToCampaign(options);
  const artifact = resolve(options.output);
  const saved = await replaceFile(artifact, (file) => fetchPackage(client, options.campaign, file, output));
  return {
    json: { status: "PASS", ...saved, artifact },
    lines: () => [`Wrote ${artifact}`, `SHA-256: ${saved.artifact_sha256}`, `Head: ${saved.state_head}`],
  };
}

export async function checkpoint(options: ExportOptions, output: Output): Promise<Report> {
  const client = await connectToCampaign(options);
  const artifact = resolve(options.output);
  const saved = await replaceFile(artifact, async (file) => {
    const { created_at, ...marked } = await client.call(endpoints.saveCheckpoint, { id: options.campaign });
    const { state_head, artifact_sha256 } = await fetchPackage(client, options.campaign, file, output);
    // Play goes on between the two requests, so the package can be ahead of its checkpoint.
    return {
      ...marked,
      artifact_sha256,
      artifact_state_head: state_head === marked.state_head ? undefined : state_head,
    };
  });
  return {
    json: { status: "PASS", command: "/save", ...saved, artifact },
    lines: () => [
      `Saved ${saved.checkpoint_id}`,
      `Wrote ${artifact}${saved.artifact_state_head ? ", which also holds turns played since" : ""}`,
      `SHA-256: ${saved.artifact_sha256}`,
      `Head: ${saved.state_head}`,
    ],
  };
}

/** An earlier file at `path` stays whole until the new one is. A path that cannot be written fails before `write`. */
async function replaceFile<T>(path: string, write: (file: string) => Promise<T>): Promise<T> {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) throw new Error(`--output ${path} is not a file: name the ZIP to write`);
  await mkdir(dirname(path), { recursive: true });
  return withScratchFile(dirname(path), async (file) => {
    const result = await write(file);
    await rename(file, path);
    return result;
  });
}

async function fetchPackage(client: Client, id: string, file: string, output: Output) {
  const made = await client.call(endpoints.exportCampaign, { id, body: {}, ...output.watch("Exporting") });
  const { export_id, state_head, transaction_hash, artifact_sha256 } = made;
  const showProgress = (bytes: number) => output.progress(`Downloading ${size(bytes)} of ${size(made.artifact_bytes)}`);
  const received = await client.download(endpoints.downloadExport, { id, export_id }, (bytes) =>
    saveAndHash(bytes, file, showProgress),
  );
  if (received !== artifact_sha256) {
    throw new Error(
      `the download is damaged (SHA-256 ${received}, not ${artifact_sha256}) and was not kept: try again`,
    );
  }
  return { state_head, transaction_hash, artifact_sha256 };
}

async function saveAndHash(bytes: ReadableStream<Uint8Array>, file: string, onBytes: (total: number) => void) {
  const hash = createHash("sha256");
  const handle = await open(file, "w");
  let total = 0;
  const write = (chunk: Uint8Array) => {
    hash.update(chunk);
    total += chunk.length;
    onBytes(total);
    return handle.appendFile(chunk);
  };
  try {
    await bytes.pipeTo(new WritableStream({ write }));
    await handle.sync();
  } finally {
    await handle.close();
  }
  return hash.digest("hex");
}
