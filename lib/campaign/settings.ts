/** How a table plays. These are the GM's to change at any time, and are not part of the story, so not in the log. */
import * as z from "zod";
import { Name } from "./shapes.ts";

export const ADJUDICATORS = ["team", "gm", "oracle"] as const;
export type Adjudicator = (typeof ADJUDICATORS)[number];

const names = z.array(Name.max(300)).max(30);

const fields = {
  adjudicator: z
    .enum(ADJUDICATORS)
    .nullable()
    .describe("Null is `team` on a server with a model, and otherwise `oracle`."),
  strategy: z
    .string()
    .regex(/^[a-z][a-z0-9-]*$/)
    .describe("`quick`, `careful`, or NAME for a config's NAME-ruling and NAME-telling."),
  daily_token_cap: z
    .int()
    .min(0)
    .nullable()
    .describe("No run starts once the day's runs, in UTC, have used this many."),
  lines: names.describe("What never happens in this story."),
  veils: names.describe("What may happen, but only off the page."),
  pinned: names.describe("Ids of facts, records and secrets that every prompt holds."),
  rounds: z.boolean().describe("Declarations gather, and are ruled on together."),
  round_seconds: z.int().min(1).max(604_800).describe("How long after its first declaration a round is played anyway."),
  initiative: names.describe("Seats, in the order in which they act in a round."),
  absent: names.describe("Seats that a round does not wait for."),
};

export const SettingsShape = z.object(fields);
export type Settings = z.infer<typeof SettingsShape>;

export const SettingsChange = z.strictObject(fields).partial();

export const DEFAULT_SETTINGS: Settings = {
  adjudicator: null,
  strategy: "quick",
  daily_token_cap: 2_000_000,
  lines: [],
  veils: [],
  pinned: [],
  rounds: false,
  round_seconds: 120,
  initiative: [],
  absent: [],
};
