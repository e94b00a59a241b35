import { COMMANDS, type Command } from "../../../lib/campaign/commands.ts";
import { isObject, type Json } from "../../../lib/campaign/json.ts";
import { LIST_FIELD } from "../../../lib/campaign/projections.ts";
import { quote } from "../../../lib/campaign/refusal.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { CommandResult } from "../../../lib/client/shapes.ts";
import { itemsOf } from "../../../lib/telling/text.ts";
import { commandLines } from "../command-text.ts";
import { type CampaignOptions, connectToCampaign, isPackage } from "../connect.ts";
import type { Output, Report } from "../output.ts";

interface CommandOptions extends CampaignOptions {
  name: string;
  limit?: number;
  record?: string;
  output?: string;
}

type ReadPage = (wanted: number, cursor?: string) => Promise<CommandResult>;

const LARGEST_PAGE = 1000;
const MOST_WALKS = 4;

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
  if (options.record !== undefined && name !== "sheet" && name !== "inventory") {
    throw new Error("--record goes with /sheet and /inventory");
  }

  const result = isPackage(options.campaign)
    ? await (await import("../../../lib/package/offline.ts")).packageCommand(options.campaign, name, options.record)
    : await hostedCommand(options, name, output);
  const key = listField(name);
  if (key && options.limit && isObject(result.content)) {
    result.content[key] = itemsOf(result.content, key).slice(-options.limit);
  }
  return { json: result, lines: () => commandLines(name, result) };
}

/** An undo or a correction can change any page, so pages make one list only if they share a head. */
async function hostedCommand(options: CommandOptions, name: Command, output: Output): Promise<CommandResult> {
  const client = await connectToCampaign(options);
  const read: ReadPage = (wanted, cursor) =>
    client.call(endpoints.runCommand, {
      id: options.campaign,
      name,
      query: { limit: Math.min(wanted, LARGEST_PAGE), cursor, record: options.record },
      ...output.watch("Reading"),
    });
  for (let walk = 0; walk < MOST_WALKS; walk++) {
    const result = await walkPages(read, listField(name), options.limit);
    if (result) return result;
  }
  throw new Error(
    `the campaign moved on each of the ${MOST_WALKS} times that /${name} was read: try again, give a smaller --limit, or read an export`,
  );
}

/** Reads from the newest page back. Gives nothing if the head moves on the way. */
async function walkPages(read: ReadPage, key: string | undefined, limit = Number.POSITIVE_INFINITY) {
  const newest = await read(limit);
  const result = { ...newest, cursor: undefined };
  if (!key || !isObject(newest.content)) return result;

  const pages: Json[][] = [];
  let wanted = limit;
  for (let page = newest; ; page = await read(wanted, page.cursor)) {
    if (page.transaction_hash !== newest.transaction_hash) return undefined;
    const items = itemsOf(page.content, key);
    pages.unshift(items);
    wanted -= items.length;
    if (!page.cursor || wanted <= 0) break;
  }
  return { ...result, content: { ...newest.content, [key]: pages.flat() } };
}
