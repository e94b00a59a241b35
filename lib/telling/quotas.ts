/** What a group has used, against what it may. */
import type { Group, Quotas } from "../client/group-endpoints.ts";
import { size } from "./text.ts";

export type Measure = keyof Quotas;

export const MEASURES = ["campaigns", "storage_bytes", "daily_tokens", "access_tokens"] as const;

export const MEASURE_LABELS: Record<Measure, string> = {
  campaigns: "Campaigns in play",
  storage_bytes: "Storage",
  daily_tokens: "Model tokens today",
  access_tokens: "Access tokens",
};

export const figureText = (measure: Measure, figure: number): string =>
  measure === "storage_bytes" ? size(figure) : figure.toLocaleString("en");

export interface QuotaRow {
  measure: Measure;
  label: string;
  used: string;
  limit: string;
}

export const quotaRows = ({ usage, quotas }: Pick<Group, "usage" | "quotas">): QuotaRow[] =>
  MEASURES.map((measure) => {
    const quota = quotas[measure];
    return {
      measure,
      label: MEASURE_LABELS[measure],
      used: figureText(measure, usage[measure]),
      limit: quota === null ? "no limit" : figureText(measure, quota),
    };
  });

const UNITS: Record<string, number> = { b: 1, kb: 1e3, mb: 1e6, gb: 1e9, tb: 1e12 };
const WHOLE = String.raw`\d+|\d{1,3}(?:,\d{3})+`;

/** A quota as somebody types it, or null for none. "1.000" and a size with no unit can each mean two things, so they throw. */
export function readQuota(measure: Measure, typed: string): number | null {
  const text = typed.trim().toLowerCase();
  if (text === "none" || text === "no limit") return null;
  const isSize = measure === "storage_bytes" && text !== "0";
  const pattern = isSize ? `^((?:${WHOLE})(?:\\.\\d+)?) ?([kmgt]?b)$` : `^(${WHOLE})$`;
  const [, figure = "NaN", unit = "b"] = text.match(pattern) ?? [];
  const quota = Math.round(Number(figure.replaceAll(",", "")) * (UNITS[unit] ?? 1));
  if (Number.isSafeInteger(quota)) return quota;
  if (quota > 0) throw new Error('That is too much to count. For no limit, give "none".');
  throw new Error(`Give ${isSize ? "a size with its unit, such as 500MB or 2GB" : "a whole number"}, or "none".`);
}

/** Unrounded, so that `readQuota` gives the same figure back. */
export function quotaToEdit(measure: Measure, quota: number | null): string {
  if (quota === null) return "";
  if (measure !== "storage_bytes") return figureText(measure, quota);
  return quota % 1e9 === 0 ? `${quota / 1e9} GB` : `${quota / 1e6} MB`;
}
