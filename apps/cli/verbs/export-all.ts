import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { ApiError } from "../../../lib/client/errors.ts";
import type { Campaign } from "../../../lib/client/shapes.ts";
import { counted, table } from "../../../lib/telling/text.ts";
import { connect, type GroupOptions } from "../connect.ts";
import { replaceFile } from "../download.ts";
import { messageOf, type Output, type Report } from "../output.ts";
import { everyCampaign } from "./campaigns.ts";
import { fetchPackage } from "./export.ts";

/** A worker runs two package jobs at a time. */
const AT_ONCE = 2;

/** The title is anybody's text, so only its plain letters and digits go into the name. */
function fileOf({ id, title }: Campaign): string {
  const plain = title.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  const words = plain.match(/[a-z0-9]{1,20}/g) ?? [];
  return `${[...words.slice(0, 4), id].join("-")}.zip`;
}

/** A campaign that is refused does not stop the rest. A lost server or a full disk does, and `--resume` goes on from there. */
export async function exportAll(
  options: GroupOptions & { output: string; resume?: true },
  output: Output,
): Promise<Report> {
  const client = await connect(options);
  const folder = resolve(options.output);
  const campaigns = await everyCampaign(client, options.group);
  await mkdir(folder, { recursive: true }).catch((error) => {
    throw new Error(`--output must be a folder that can be written to (${messageOf(error)})`);
  });

  async function save(campaign: Campaign) {
    const { id, title } = campaign;
    const artifact = join(folder, fileOf(campaign));
    if (options.resume && existsSync(artifact)) return { id, title, result: "kept", artifact };
    try {
      const saved = await replaceFile(artifact, (file) => fetchPackage(client, { campaign: id }, file, output));
      return { id, title, result: "written", artifact, ...saved };
    } catch (error) {
      if (error instanceof ApiError) return { id, title, result: "failed", error: error.message };
      throw error;
    }
  }

  const results: Awaited<ReturnType<typeof save>>[] = [];
  const waiting = campaigns.toReversed();
  async function work(): Promise<void> {
    for (let campaign = waiting.pop(); campaign; campaign = waiting.pop()) {
      const saved = await save(campaign).catch((error) => {
        waiting.length = 0;
        throw error;
      });
      const place = `${results.push(saved)}/${campaigns.length}`;
      output.notice(table([[place, saved.result, saved.title, saved.error ?? ""]]).join(""));
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));

  const failed = results.filter(({ result }) => result === "failed").length;
  return {
    json: { status: failed ? "FAIL" : "PASS", folder, campaigns: results },
    lines: () => [
      `${folder} holds ${counted(results.length - failed, "package")}.${failed ? ` ${failed} failed: --resume tries only those.` : ""}`,
    ],
  };
}
