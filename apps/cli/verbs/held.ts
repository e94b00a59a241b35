/** The GM's answers to a held turn. */
import type { Json } from "../../../lib/campaign/json.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { table } from "../../../lib/telling/text.ts";
import { type CampaignOptions, connectToCampaign } from "../connect.ts";
import { type DeltaOptions, givenDelta } from "../json-file.ts";
import type { Output, Report } from "../output.ts";
import { turnReport } from "../transaction.ts";

interface OutcomeOptions extends CampaignOptions, DeltaOptions {
  narration?: string;
}

export async function preview(options: OutcomeOptions, _output: Output, [turn_id = ""]: string[]): Promise<Report> {
  const body = { delta: await givenDelta(options), narration: options.narration };
  const client = await connectToCampaign(options);
  const shown = await client.call(endpoints.previewTurn, { id: options.campaign, turn_id, body });
  return {
    json: { status: "PASS", ...shown },
    lines: () => [
      ...(shown.narration ? [shown.narration, ""] : []),
      ...shown.changes.flatMap(({ kind, id, sealed, before, after }) => [
        ...table([[`${kind} ${id}${sealed ? " (sealed)" : ""}`]]),
        ...table([...(before === null ? [] : [["", "was", before]]), ["", "now", after ?? "removed"]]),
      ]),
      `${shown.changes.length ? "Nothing is committed yet." : "It would change nothing."} Head: ${shown.state_head}`,
    ],
  };
}

async function commit(options: OutcomeOptions, output: Output, turn_id: string, delta?: Json): Promise<Report> {
  const client = await connectToCampaign(options);
  const input = { id: options.campaign, turn_id, body: { delta, narration: options.narration } };
  return turnReport(await client.call(endpoints.resolveTurn, { ...input, ...output.watch("Resolving") }));
}

export async function resolve(options: OutcomeOptions, output: Output, [turnId = ""]: string[]): Promise<Report> {
  const delta = await givenDelta(options);
  if (delta === undefined && options.narration === undefined) {
    throw new Error("give --narration, a delta or both. `held approve` commits the team's draft");
  }
  return commit(options, output, turnId, delta === undefined ? {} : delta);
}

export const approve = (options: OutcomeOptions, output: Output, [turnId = ""]: string[]): Promise<Report> =>
  commit(options, output, turnId);

export async function reject(
  options: CampaignOptions & { reason?: string },
  _output: Output,
  [turn_id = ""]: string[],
): Promise<Report> {
  const client = await connectToCampaign(options);
  const body = { reason: options.reason };
  const { status } = await client.call(endpoints.rejectTurn, { id: options.campaign, turn_id, body });
  return { json: { status: "PASS", turn_id, turn_status: status }, lines: () => [`Rejected turn ${turn_id}.`] };
}

export async function draft(options: CampaignOptions, _output: Output, [turn_id = ""]: string[]): Promise<Report> {
  const client = await connectToCampaign(options);
  const { status } = await client.call(endpoints.draftTurn, { id: options.campaign, turn_id });
  return {
    json: { status: "PASS", turn_id, turn_status: status },
    lines: () => [`The team is drafting turn ${turn_id}. Once \`queue\` shows the draft, \`held preview\` reads it.`],
  };
}
