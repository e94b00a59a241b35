import { endpoints } from "../../../lib/client/endpoints.ts";
import { counted, table } from "../../../lib/telling/text.ts";
import { type CampaignOptions, connectToCampaign } from "../connect.ts";
import type { Report } from "../output.ts";

export async function queue(options: CampaignOptions): Promise<Report> {
  const client = await connectToCampaign(options);
  const waiting = await client.call(endpoints.getQueue, { id: options.campaign });
  const turns = waiting.turns.map(({ turn_id, status, seat, declaration, waiting_for, draft, reason }) => [
    turn_id,
    `${status}${waiting_for ? `, for ${waiting_for}` : ""}${draft ? ", with a draft" : ""}`,
    seat,
    declaration,
    reason,
  ]);
  const requests = waiting.roll_requests.map(({ id, seat, dice, difficulty }) => [id, seat, dice, difficulty]);
  return {
    json: { status: "PASS", ...waiting },
    lines: () => [
      ...(waiting.paused ? ["The scene is paused."] : []),
      ...(turns.length ? table([["TURN", "STATUS", "SEAT", "DECLARATION", "WHY"], ...turns]) : ["No turn is waiting."]),
      ...(requests.length ? ["", ...table([["ROLL REQUEST", "SEAT", "DICE", "DIFFICULTY"], ...requests])] : []),
    ],
  };
}

export async function round(options: CampaignOptions): Promise<Report> {
  const client = await connectToCampaign(options);
  const { turn_ids } = await client.call(endpoints.playRound, { id: options.campaign });
  return {
    json: { status: "PASS", turn_ids },
    lines: () => [turn_ids.length ? `Playing a round of ${counted(turn_ids.length, "turn")}.` : "Nobody has declared."],
  };
}

async function setPaused(options: CampaignOptions, verb: "pause" | "resume"): Promise<Report> {
  const client = await connectToCampaign(options);
  const { paused } = await client.call(endpoints[verb], { id: options.campaign });
  return { json: { status: "PASS", paused }, lines: () => [paused ? "The scene is paused." : "The scene resumes."] };
}

export const pause = (options: CampaignOptions): Promise<Report> => setPaused(options, "pause");
export const resume = (options: CampaignOptions): Promise<Report> => setPaused(options, "resume");
