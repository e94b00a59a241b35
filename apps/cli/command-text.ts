/** The commands, laid out for a terminal. */

import type { Command } from "../../lib/campaign/commands.ts";
import { field, type Json } from "../../lib/campaign/json.ts";
import { LIST_FIELD } from "../../lib/campaign/projections.ts";
import type { CommandResult } from "../../lib/client/shapes.ts";
import { itemsOf, plain, table } from "../../lib/telling/text.ts";

const heading = (key: string): string => (key === "campaign_time" ? "time" : key.replace("_id", ""));

const fields = (item: Json, keys: string[]): string[] => table(keys.map((key) => [heading(key), field(item, key)]));

function columns(items: Json[], keys: string[]): string[] {
  if (items.length === 0) return [];
  const headings = keys.map((key) => heading(key).toUpperCase());
  return table([headings, ...items.map((item) => keys.map((key) => field(item, key)))]);
}

/** A heading for each item, with its lines indented under it. */
function blocks(items: Json[], title: string, body: (item: Json) => string[]): string[] {
  return items.flatMap((item, index) => [
    ...(index ? [""] : []),
    ...table([[field(item, title)]]),
    ...body(item).map((line) => `  ${line}`),
  ]);
}

const story = (items: Json[], key: string): string[] =>
  blocks(items, "campaign_time", (item) => plain(field(item, key)).split("\n"));

const PROJECT_FIELDS = ["progress_id", "status", "owner_id", "state", "prerequisites", "blockers", "dependencies"];

function shownValue(item: Json): string {
  const [value, bounds] = [field(item, "value") ?? null, field(item, "bounds") ?? null];
  if (bounds === null) return plain(value);
  const range = `${plain(field(bounds, "min"))} to ${plain(field(bounds, "max"))}`;
  return value === null ? range : `${plain(value)} (${range})`;
}

const sheets = (content: Json, sections: string[]): string[] =>
  blocks(itemsOf(content, "records"), "name", (record) =>
    table(
      sections.flatMap((section) =>
        itemsOf(record, section).map((value, index) => [
          index ? "" : section,
          field(value, "text") ?? field(value, "name"),
          shownValue(value),
          field(value, "provenance"),
          field(value, "id"),
        ]),
      ),
    ),
  );

const LAYOUTS: Record<Command, (content: Json) => string[]> = {
  status: (content) => fields(content, ["phase", "campaign_time", "location", "condition", "resources", "notes"]),
  ledger: (content) =>
    columns(itemsOf(content, LIST_FIELD.ledger), ["account", "amount", "unit", "memo", "campaign_time"]),
  projects: (content) => blocks(itemsOf(content, "projects"), "title", (item) => fields(item, PROJECT_FIELDS)),
  timeline: (content) => story(itemsOf(content, LIST_FIELD.timeline), "summary"),
  recap: (content) => story(itemsOf(content, LIST_FIELD.recap), "text"),
  sheet: (content) => sheets(content, ["attributes", "conditions", "inventory", "knows"]),
  inventory: (content) => sheets(content, ["inventory"]),
};

function figures({ balances = [], progress = [] }: CommandResult): string[] {
  return [
    ...(balances.length ? ["", ...columns(balances, ["account", "balance", "unit"])] : []),
    ...(progress.length ? ["", ...columns(progress, ["progress_id", "done", "of", "left"])] : []),
  ];
}

export function commandLines(command: Command, result: CommandResult): string[] {
  const lines = LAYOUTS[command](result.content);
  return [...(lines.length ? lines : ["Nothing here yet."]), ...figures(result), "", `Head: ${result.state_head}`];
}
