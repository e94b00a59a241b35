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
