import { endpoints } from "../../../lib/client/endpoints.ts";
import { table } from "../../../lib/telling/text.ts";
import { type CampaignOptions, connectToCampaign } from "../connect.ts";
import type { Output, Report } from "../output.ts";

export async function list(options: CampaignOptions): Promise<Report> {
  const client = await connectToCampaign(options);
  const { seats } = await client.call(endpoints.listSeats, { id: options.campaign });
  return {
    json: { status: "PASS", seats },
    lines: () =>
      seats.length
        ? table([["SEAT", "NAME", "CHARACTER"], ...seats.map(({ seat, name, character }) => [seat, name, character])])
        : ["No seats yet: `turnkeeper token create --role player` makes one."],
  };
}

export async function bind(
  options: CampaignOptions & { character?: string },
  _output: Output,
  [seat = ""]: string[],
): Promise<Report> {
  const { campaign: id, character = null } = options;
  const client = await connectToCampaign(options);
  const bound = await client.call(endpoints.bindSeat, { id, seat, body: { character } });
  return {
    json: { status: "PASS", ...bound },
    lines: () => [`Seat ${bound.seat} now plays ${bound.character ?? "no character"}.`],
  };
}
