import { openAsBlob, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { labelled, size } from "../../../lib/telling/text.ts";
import { connect, type GroupOptions } from "../connect.ts";
import type { Output, Report } from "../output.ts";
import { withScratchFile } from "../scratch.ts";
import { campaignLines } from "./campaigns.ts";

interface ImportOptions extends GroupOptions {
  campaign?: string;
  title?: string;
}

export async function importPackage(options: ImportOptions, output: Output, [argument]: string[]): Promise<Report> {
  const path = argument ?? options.campaign;
  if (!path || (argument && options.campaign)) throw new Error("name one package: `turnkeeper import FOLDER-OR-ZIP`");
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new Error(`there is no file or folder at ${path}`);
  const client = await connect(options);

  const upload = async (zip: string, warnings: string[] = []): Promise<Report> => {
    const body = await openAsBlob(zip);
    const watched = output.watch(`Importing ${size(body.size)}`);
    const imported = await client.call(endpoints.importCampaign, {
      query: { title: options.title, group: options.group },
      body,
      ...watched,
    });
    const json = { status: "PASS", ...imported, warnings: [...new Set([...warnings, ...imported.warnings])] };
    return { json, lines: () => [...labelled("warning", json.warnings), ...campaignLines("Imported", imported)] };
  };
  if (!found.isDirectory()) return upload(path);

  output.progress("Packing");
  const { packFolder } = await import("../../../lib/package/offline.ts");
  return withScratchFile(tmpdir(), async (zip) => upload(zip, (await packFolder(path, zip)).warnings));
}
