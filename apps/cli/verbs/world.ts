import { receiptOf } from "../../../lib/campaign/receipt.ts";
import { quote } from "../../../lib/campaign/refusal.ts";
import { KINDS } from "../../../lib/campaign/rows.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { LoggedTransaction } from "../../../lib/client/shapes.ts";
import { table } from "../../../lib/telling/text.ts";
import { type CampaignOptions, connectToCampaign } from "../connect.ts";
import type { Output, Report } from "../output.ts";

const section = (title: string, lines: string[]): string[] =>
  lines.length ? [title, ...lines.map((line) => `  ${line}`)] : [];

export async function secrets(options: CampaignOptions): Promise<Report> {
  const client = await connectToCampaign(options);
  const known = await client.call(endpoints.listSecrets, { id: options.campaign });
  return {
    json: { status: "PASS", ...known },
    lines() {
      const whispers = known.whispers.map(({ seat, opened }) => [`to ${seat}`, opened.kind, opened.id, opened.body]);
      const lines = [
        ...section("Sealed:", table(known.sealed.map(({ kind, id, body }) => [kind, id, body]))),
        ...section("Whispered:", table(whispers)),
        ...section("Revealed:", table(known.revealed.map(({ kind, id, body }) => [kind, id, body]))),
      ];
      return lines.length ? lines : ["No secrets that you may know."];
    },
  };
}

function originLines(transaction: LoggedTransaction | null): string[] {
  if (!transaction) return ["It came with an import, so no turn here set it."];
  const receipt = receiptOf(transaction);
  const details = [
    ["when", transaction.committed_at],
    ["declaration", transaction.declaration],
    ["narration", receipt?.narration],
    ["entered by", receipt?.entered_by],
    ["ruled by", receipt?.ruled_by],
  ];
  return section(
    `Last set by turn ${quote(transaction.turn_id)}, transaction ${transaction.seq}:`,
    table(details.filter(([, value]) => value !== undefined)),
  );
}

export async function why(
  options: CampaignOptions & { kind?: string },
  _output: Output,
  [row_id = ""]: string[],
): Promise<Report> {
  const kind = KINDS.find((known) => known === options.kind);
  if (options.kind !== undefined && !kind)
    throw new Error(`unknown kind ${quote(options.kind)}: use ${KINDS.join(", ")}`);
  const client = await connectToCampaign(options);
  const row = await client.call(endpoints.why, { id: options.campaign, row_id, query: { kind } });
  return {
    json: { status: "PASS", ...row },
    lines: () => [
      ...table([[row.sealed ? `sealed ${row.kind}` : row.kind, row.id, row.body]]),
      ...originLines(row.transaction),
    ],
  };
}
