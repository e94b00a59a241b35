import { type Measure, readQuota } from "../../../lib/telling/quotas.ts";

/** A number field would drop the letters of "1 GB" unseen, so a quota is typed as text. Blank is no limit. */
export function quotaIn(label: string, measure: Measure, typed = "none"): number | null {
  try {
    return readQuota(measure, typed);
  } catch (error) {
    throw error instanceof Error ? new Error(`${label}: ${error.message}`) : error;
  }
}
