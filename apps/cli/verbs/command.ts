import { COMMANDS, type Command } from "../../../lib/campaign/commands.ts";
import { isObject, type Json } from "../../../lib/campaign/json.ts";
import { LIST_FIELD } from "../../../lib/campaign/projections.ts";
import { quote } from "../../../lib/campaign/refusal.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { CommandResult } from "../../../lib/client/shapes.ts";
import { commandLines, itemsOf } from "../command-text.ts";
import { type CampaignOptions, connectToCampaign, isPackage } from "../connect.ts";
import type { Output, Report } from "../output.ts";

interface CommandOptions extends CampaignOptions {
  name: string;
  limit?: number;
  output?: string;
}

const LARGEST_PAGE = 1000;

const listField = (name: Command) =>
  name === "ledger" || name === "timeline" || name === "recap" ? LIST_FIELD[name] : undefined;

export async function command(options: CommandOptions, output: Output): Promise<Report> {
  const given = options.name.trim().toLowerCase().replace(/^\//, "");
  if (given === "save") {
    if (!options.output) throw new Error("/save needs --output, the ZIP to write");
    return (await import("./export.ts")).checkpoint({ ...options, output: options.output }, output);
  }
  const name = COMMANDS.find((known) => known === given);
  if (!name) throw new Error(`unknown command ${quote(options.name)}: use /${COMMANDS.join(", /")} or /save`);

  const result = isPackage(options.campaign)
    ? await (await import("../../../lib/package/offline.ts")).packageCommand(options.campaign, name)
    : await hostedCommand(options, name, output);
  const key = listField(name);
  if (key && options.limit && isObject(result.content)) {
    result.content[key] = itemsOf(result.content, key).slice(-options.limit);
  }
  return { json: result, lines: () => commandLines(name, result.content) };
}

/**
 * Pages run from the newest back, and a list only grows at its end. So the first page fixes the head, and turns that
 * commit meanwhile cannot show in the older pages.
 */
async function hostedCommand(options: CommandOptions, name: Command, output: Output): Promise<CommandResult> {
  const client = await connectToCampaign(options);
  let wanted = options.limit ?? Number.POSITIVE_INFINITY;
  const read = (cursor?: string) =>
    client.call(endpoints.runCommand, {
      id: options.campaign,
      name,
      query: { limit: Math.min(wanted, LARGEST_PAGE), cursor },
      ...output.watch("Reading"),
    });
  const newest = await read();
  const key = listField(name);
  const result = { ...newest, cursor: undefined };
  if (!key || !isObject(newest.content)) return result;

  const pages: Json[][] = [];
  for (let page = newest; ; page = await read(page.cursor)) {
    const items = itemsOf(page.content, key);
    pages.unshift(items);
    wanted -= items.length;
    if (!page.cursor || wanted <= 0) break;
  }
  return { ...result, content: { ...newest.content, [key]: pages.flat() } };
}
