import { endpoints } from "../../../lib/client/endpoints.ts";
import { type CampaignOptions, connectToCampaign } from "../connect.ts";
import type { Output, Report } from "../output.ts";
import { campaignLines } from "./campaigns.ts";

interface ForkOptions extends CampaignOptions {
  checkpoint?: string;
  turnId?: string;
  title?: string;
}

export async function fork(options: ForkOptions, output: Output): Promise<Report> {
  const { campaign: id, checkpoint: checkpoint_id, turnId: turn_id, title } = options;
  if (!checkpoint_id && !turn_id) throw new Error("say where to fork: give --checkpoint or --turn-id");
  const client = await connectToCampaign(options);
  const forked = await client.call(endpoints.forkCampaign, {
    id,
    body: { checkpoint_id, turn_id, title },
    ...output.watch("Forking"),
    // The fork goes ahead even if this process does not, so the token is fetched and shown before any waiting.
    wait: 0,
    onToken: (token) =>
      output.notice(
        `Forking. If this is cut short, find the fork with: TURNKEEPER_TOKEN=${token} turnkeeper campaigns`,
      ),
  });
  return {
    json: { status: "PASS", ...forked },
    lines: () => [
      ...campaignLines("Forked", forked),
      ...(forked.token ? ["", "Its GM token cannot be shown again:", "", `  TURNKEEPER_TOKEN=${forked.token}`] : []),
    ],
  };
}
