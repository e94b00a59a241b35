/** The record as a player reads it: names and sentences, without ids or provenance. */
import { field, isNumber, isObject, type Json, toNumber } from "../campaign/json.ts";
import { clock, type Known, signed, words } from "./changes.ts";
import type { Table } from "./table.ts";
import { table as columns, counted, itemsOf, plain } from "./text.ts";

const LATEST = 12;

const text = (item: Json, key: string) => plain(field(item, key));
const isSaid = (value: Json | undefined) => plain(value) !== "-" && value !== "";

function spanText(minutes: number): string {
  const whole = Math.floor(minutes);
  if (whole < 60) return counted(minutes, "minute");
  return Object.entries({ day: Math.floor(whole / 1440), hour: Math.floor(whole / 60) % 24, minute: whole % 60 })
    .flatMap(([unit, count]) => (count > 0 ? counted(count, unit) : []))
    .join(" ");
}

export function timeText(time: Json | undefined): string {
  if (!isObject(time)) return plain(time);
  const label = field(time, "label") ?? field(time, "display");
  const minutes = field(time, "elapsed_minutes");
  return label === undefined && isNumber(minutes) ? `${spanText(toNumber(minutes))} in` : plain(label ?? time);
}

export const sceneOf = (status: Json, known: Known): string =>
  [known.nameOf(text(status, "location")), timeText(field(status, "campaign_time")), text(status, "phase")]
    .filter(isSaid)
    .join(" · ");

export async function look(table: Table): Promise<string[]> {
  const { content } = await table.read("status");
  return [
    sceneOf(content, table),
    ...["condition", "resources", "notes"].flatMap((key) => {
      const value = field(content, key);
      if (!isSaid(value)) return [];
      if (isObject(value)) return Object.entries(value).map(([name, item]) => `  ${words(name)}: ${plain(item)}`);
      return (Array.isArray(value) ? value : [value]).map((item) => `  ${plain(item)}`);
    }),
  ];
}

export function valueText(item: Json): string {
  const [value, bounds] = [field(item, "value"), field(item, "bounds")];
  const range = bounds ? `${text(bounds, "min")} to ${text(bounds, "max")}` : "";
  return value === undefined || value === null ? range || "unknown" : plain(value);
}

export const holdingText = (item: Json): string =>
  words(text(item, "name")) + (valueText(item) === "1" ? "" : ` ×${valueText(item)}`);

export const holderOf = (account: string, known: Known): string =>
  account.replace(/^[^/]+/, (record) => known.nameOf(record));

/** From one record of a `/sheet`. */
export function descriptionIn(record: Json): string | undefined {
  const found = itemsOf(record, "attributes").find((item) => field(item, "name") === "description");
  return found === undefined ? undefined : valueText(found);
}

export async function sheet(table: Table, command: "sheet" | "inventory", whose: string): Promise<string[]> {
  const record = whose ? table.find(whose) : table.character;
  if (whose && !record) return [`The table knows nobody and nothing called "${whose}".`];
  const { content } = await table.read(command, { record });
  return itemsOf(content, "records").flatMap((each) => {
    const name = (item: Json) => words(text(item, "name"));
    const list = (label: string, items: string[]) => (items.length ? [`  ${label}: ${items.join(", ")}`] : []);
    const attributes = itemsOf(each, "attributes");
    const figures = attributes.filter((item) => isNumber(field(item, "value")));
    const carried = itemsOf(each, "inventory").map(holdingText);
    return [
      text(each, "name"),
      ...(figures.length ? [`  ${figures.map((item) => `${name(item)} ${valueText(item)}`).join(" · ")}`] : []),
      ...attributes.filter((item) => !figures.includes(item)).map((item) => `  ${name(item)}: ${valueText(item)}`),
      ...list("Conditions", itemsOf(each, "conditions").map(name)),
      ...list("Carrying", carried.length || command === "sheet" ? carried : ["nothing"]),
      ...itemsOf(each, "knows").map((fact) => `  Knows: ${plain(field(fact, "text") ?? field(fact, "name"))}`),
    ];
  });
}

export async function ledger(table: Table): Promise<string[]> {
  const { content, balances = [] } = await table.read("ledger", { limit: LATEST });
  const entries = itemsOf(content, "entries").map((entry) => {
    const amount = field(entry, "amount");
    const sum = `${isNumber(amount) ? signed(amount) : plain(amount)} ${text(entry, "unit")}`;
    return ["", holderOf(text(entry, "account"), table), sum, text(entry, "memo")];
  });
  if (entries.length === 0) return [];
  const totals = balances.map(({ account, balance, unit }) => ["", holderOf(account, table), `${balance} ${unit}`]);
  return ["Balances", ...columns(totals), "Latest entries", ...columns(entries)];
}

export async function projects(table: Table): Promise<string[]> {
  return (await table.learnProjects()).map(({ title, progress, item }) => {
    const status = text(item, "status");
    return `${title}: ${clock(progress) || text(item, "state")}${status === "ACTIVE" ? "" : ` (${status.toLowerCase()})`}`;
  });
}

export async function timeline(table: Table): Promise<string[]> {
  const { content } = await table.read("timeline", { limit: LATEST });
  return itemsOf(content, "events").map((event) =>
    [timeText(field(event, "campaign_time")), text(event, "summary")].filter(isSaid).join(": "),
  );
}

export async function recap(table: Table, limit = LATEST): Promise<string[]> {
  const { content } = await table.read("recap", { limit });
  return itemsOf(content, "entries").map((entry) => text(entry, "text"));
}
