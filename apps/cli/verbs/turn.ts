import type { Json } from "../../../lib/campaign/json.ts";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { readJson } from "../../../lib/campaign/shapes.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { hasCode } from "../../../lib/client/errors.ts";
import { type CampaignOptions, connectToCampaign } from "../connect.ts";
import { type DeltaOptions, givenDelta } from "../json-file.ts";
import type { Output, Report } from "../output.ts";
import { type ErrandOptions, playErrand, turnReport } from "../transaction.ts";

interface TurnOptions extends CampaignOptions, DeltaOptions {
  turnId: string;
  declaration: string;
  adjudicate?: true;
  narration?: string;
  seat?: string;
  character?: string;
  ruledBy?: string;
  expectedHead?: string;
  phaseAfter?: string;
  campaignTimeAfterJson?: string;
}

async function deltaOf(options: TurnOptions): Promise<Json | undefined> {
  if (options.adjudicate) return undefined;
  const delta = await givenDelta(options);
  return delta === undefined ? {} : delta;
}

export async function turn(options: TurnOptions, output: Output): Promise<Report> {
  const time = options.campaignTimeAfterJson;
  const body = {
    turn_id: options.turnId,
    declaration: options.declaration,
    delta: await deltaOf(options),
    narration: options.narration,
    seat: options.seat,
    character: options.character,
    ruled_by: options.ruledBy,
    expected_head: options.expectedHead,
    phase_after: options.phaseAfter,
    campaign_time_after: time === undefined ? undefined : readJson(time, "--campaign-time-after-json"),
  };
  const client = await connectToCampaign(options);
  const result = await client
    .call(endpoints.playTurn, { id: options.campaign, body, ...output.watch("Playing") })
    .catch((error) => {
      if (!hasCode(error, "forbidden") || options.adjudicate) throw error;
      throw new Refusal("forbidden", `${error.message} A player's token needs --adjudicate, and no delta.`);
    });
  return turnReport(result);
}

export async function undo(
  options: ErrandOptions & { reason: string; from?: string },
  output: Output,
): Promise<Report> {
  const { reason, from } = options;
  return turnReport(await playErrand(options, output, "/undo", { undo: { reason, from } }));
}
