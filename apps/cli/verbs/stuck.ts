import { endpoints } from "../../../lib/client/endpoints.ts";
import { table } from "../../../lib/telling/text.ts";
import { type CampaignOptions, connect, connectToCampaign, type ServerOptions } from "../connect.ts";
import type { Output, Report } from "../output.ts";
import { turnReport } from "../transaction.ts";

export async function list(options: ServerOptions & { olderThan?: number }): Promise<Report> {
  const query = { older_than: options.olderThan, limit: 1000 };
  const { turns, more } = await (await connect(options)).call(endpoints.listStuckTurns, { query });
  const rows = turns.map((turn) => [turn.campaign, turn.turn_id, turn.status, turn.accepted_at, turn.cause]);
  return {
    json: { status: "PASS", turns, more },
    lines: () => [
      ...(rows.length ? table([["CAMPAIGN", "TURN", "STATUS", "ACCEPTED", "CAUSE"], ...rows]) : ["No turn is stuck."]),
      ...(more ? ["These are the oldest, and there are more."] : []),
    ],
  };
}

/** It does not follow a turn that is held again, or that still waits, since either could be for good. */
export async function retry(options: CampaignOptions, output: Output, [turn_id = ""]: string[]): Promise<Report> {
  const client = await connectToCampaign(options);
  output.progress("Retrying");
  const turn = await client.submit(endpoints.retryTurn, { id: options.campaign, turn_id });
  const committed = endpoints.retryTurn.answer.safeParse(turn).data;
  if (committed) return turnReport(committed);
  const reason = "reason" in turn ? turn.reason : undefined;
  return {
    json: { status: "FAIL", turn_id, turn_status: turn.status, reason },
    lines: () => [`Turn ${turn_id} is ${turn.status}.${reason ? ` ${reason}` : ""}`],
  };
}

export async function cancel(options: CampaignOptions, _output: Output, [turn_id = ""]: string[]): Promise<Report> {
  const { status } = await (await connectToCampaign(options)).call(endpoints.withdrawTurn, {
    id: options.campaign,
    turn_id,
  });
  return { json: { status: "PASS", turn_id, turn_status: status }, lines: () => [`Cancelled turn ${turn_id}.`] };
}
