import { endpoints } from "../../../lib/client/endpoints.ts";
import { table } from "../../../lib/telling/text.ts";
import { type CampaignOptions, connectToCampaign } from "../connect.ts";
import type { Adjudicator } from "../flags/shared.ts";
import type { Report } from "../output.ts";

interface SettingsOptions extends CampaignOptions {
  adjudicator?: Adjudicator | "default";
  strategy?: string;
  cap?: number | "none";
  line?: string[];
  veil?: string[];
  pin?: string[];
  rounds?: "on" | "off";
  roundSeconds?: number;
  initiative?: string[];
  absent?: string[];
}

export async function settings(options: SettingsOptions): Promise<Report> {
  const { campaign: id, adjudicator, cap, rounds } = options;
  const body = {
    adjudicator: adjudicator === "default" ? null : adjudicator,
    strategy: options.strategy,
    daily_token_cap: cap === "none" ? null : cap,
    lines: options.line,
    veils: options.veil,
    pinned: options.pin,
    rounds: rounds === undefined ? undefined : rounds === "on",
    round_seconds: options.roundSeconds,
    initiative: options.initiative,
    absent: options.absent,
  };
  const client = await connectToCampaign(options);
  const now = Object.values(body).some((value) => value !== undefined)
    ? await client.call(endpoints.changeSettings, { id, body })
    : await client.call(endpoints.getSettings, { id });
  return {
    json: { status: "PASS", ...now },
    lines: () =>
      table([
        ["adjudicator", `${now.ruling}${now.adjudicator === null ? " (the server's default)" : ""}`],
        ["strategy", now.strategy],
        ["daily token cap", now.daily_token_cap ?? "none"],
        ["lines", now.lines],
        ["veils", now.veils],
        ["pinned", now.pinned],
        ["rounds", now.rounds ? `on, ${now.round_seconds} seconds at most` : "off"],
        ["initiative", now.initiative],
        ["absent", now.absent],
      ]),
  };
}
