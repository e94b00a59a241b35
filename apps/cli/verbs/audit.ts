import { readShape } from "../../../lib/campaign/shapes.ts";
import type { AuditEntry } from "../../../lib/client/audit-endpoints.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { auditSentence } from "../../../lib/telling/audit.ts";
import { table } from "../../../lib/telling/text.ts";
import { connect, type GroupOptions } from "../connect.ts";
import type { Report } from "../output.ts";

const PAGE = 1000;

export async function audit(
  options: GroupOptions & { campaign?: string; action?: string; limit: number },
): Promise<Report> {
  const { campaign, group, action, limit } = options;
  const only = readShape(endpoints.listAudit.query, { campaign, group, action });
  const client = await connect(options);
  const entries: AuditEntry[] = [];
  let before: string | undefined;
  do {
    const query = { ...only, before, limit: Math.min(limit - entries.length, PAGE) };
    const page = await client.call(endpoints.listAudit, { query });
    entries.push(...page.entries);
    before = page.next ?? undefined;
  } while (before && entries.length < limit);
  const rows = entries.toReversed().map((entry) => [entry.at, entry.campaign, auditSentence(entry)]);
  return {
    json: { status: "PASS", entries },
    lines: () => (rows.length ? table([["WHEN", "CAMPAIGN", "WHAT"], ...rows]) : ["Nothing has been entered."]),
  };
}
