/** Pieces of readable output. */
import { canonical, field, isObject, type Json } from "../campaign/json.ts";

// Control characters could drive the terminal, and direction overrides could reorder what it shows.
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

// One very long cell runs past its column, rather than widening every row.
const WIDEST_COLUMN = 60;

export const printable = (text: string): string => text.replace(UNPRINTABLE, "");

export function itemsOf(content: Json, key: string): Json[] {
  const items = field(content, key);
  return Array.isArray(items) ? items : [];
}

/** Any JSON, as a person would write it in a sentence. */
export function plain(value: Json | undefined, nested = false): string {
  if (value === undefined || value === null) return "-";
  if (typeof value === "string") return value;
  if (!Array.isArray(value) && !isObject(value)) return canonical(value);
  const parts = Array.isArray(value)
    ? value.map((item) => plain(item, true))
    : Object.entries(value).map(([key, item]) => `${key}: ${plain(item, true)}`);
  if (parts.length === 0) return "-";
  return nested ? `(${parts.join(", ")})` : parts.join(", ");
}

/** Aligned columns. A cell stays on its line, so that nobody's text can pass for another row. */
export function table(rows: (Json | undefined)[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => printable(plain(cell)).replace(/[\n\t]+/g, " ")));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  const padded = cells.map((row) =>
    row.map((cell, column) => cell.padEnd(Math.min(widths[column] ?? 0, WIDEST_COLUMN))),
  );
  return padded.map((row) => row.join("  ").trimEnd());
}

export const labelled = (label: string, notes: string[]): string[] => notes.map((note) => `${label}: ${note}`);

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function size(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}

/** People copy a token with what stood around it: its variable's name, quotes, or a header's `Bearer`. */
export const pastedToken = (text: string): string =>
  text.trim().replace(/^(?:export +)?(?:TURNKEEPER_TOKEN=|Bearer +)?(["']?)(tki?_[\w-]+)\1$/i, "$2");
