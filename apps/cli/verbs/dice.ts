import type { AskedRoll } from "../../../lib/campaign/delta.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { connectToCampaign } from "../connect.ts";
import type { Output, Report } from "../output.ts";
import { type ErrandOptions, turnReport } from "../transaction.ts";

type RollOptions = ErrandOptions & Pick<AskedRoll, "difficulty" | "faces" | "total">;

export async function roll(options: RollOptions, output: Output, [dice = ""]: string[]): Promise<Report> {
  const { campaign: id, turnId: turn_id, difficulty, faces, total } = options;
  const client = await connectToCampaign(options);
  const body = { turn_id, dice, difficulty, faces, total };
  return turnReport(await client.call(endpoints.roll, { id, body, ...output.watch("Rolling") }));
}

export async function rotateSeed(options: ErrandOptions, output: Output): Promise<Report> {
  const { campaign: id, turnId: turn_id } = options;
  const client = await connectToCampaign(options);
  const result = await client.call(endpoints.rotateSeed, { id, body: { turn_id }, ...output.watch("Rotating") });
  return turnReport(result, "Committed to a new seed. `turnkeeper verify` recomputes the rolls of published seeds.");
}
