import * as z from "zod";
import { COMMANDS } from "../../../lib/campaign/commands.ts";
import { TurnId } from "../../../lib/campaign/turn.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { CommandQuery } from "../../../lib/client/shapes.ts";
import { READS, tool } from "./tool.ts";

const LISTS = {
  world: endpoints.getWorld,
  story: endpoints.getStory,
  secrets: endpoints.listSecrets,
  seats: endpoints.listSeats,
  settings: endpoints.getSettings,
};

const isList = (view: string): view is keyof typeof LISTS => Object.hasOwn(LISTS, view);

export const readingTools = [
  tool({
    name: "read_state",
    description:
      "Read the campaign as it stands. `status` is the time and place; `ledger` has the balances; `sheet` and " +
      "`inventory` are the player characters', or one `record`'s; `world` lists the records and facts with their ids; " +
      "`story` is the Story So Far; `seats` says who plays whom; `settings` has the adjudicator, lines and veils. " +
      "Only `secrets` lists what is sealed, and only what this token may know. `limit` and `cursor` page the ledger, " +
      "timeline and recap.",
    uses: [endpoints.runCommand, ...Object.values(LISTS)],
    input: z.strictObject({ view: z.enum([...COMMANDS, ...Object.keys(LISTS)]), ...CommandQuery.shape }),
    annotations: READS,
    run: ({ view, ...query }, api, at) =>
      isList(view) ? api.call(LISTS[view], at) : api.call(endpoints.runCommand, { ...at, name: view, query }),
  }),
  tool({
    name: "search",
    description:
      "Find passages in the campaign's books and earlier play by the words in `q`, best first. " +
      "A passage marked sealed is the GM's, and unknown to the players.",
    uses: [endpoints.search],
    input: z.strictObject(endpoints.search.query.shape),
    annotations: READS,
    run: (query, api, at) => api.call(endpoints.search, { ...at, query }),
  }),
  tool({
    name: "get_queue",
    description: "List the turns that are HELD for the GM or waiting in line, and the rolls that seats were asked for.",
    uses: [endpoints.getQueue],
    input: z.strictObject({}),
    annotations: READS,
    run: (_, api, at) => api.call(endpoints.getQueue, at),
  }),
  tool({
    name: "get_turn",
    description: "See how a turn stands, with its narration and rolls once it has committed, or why it did not.",
    uses: [endpoints.getTurn],
    input: z.strictObject({ turn_id: TurnId }),
    annotations: READS,
    run: ({ turn_id }, api, at) => api.call(endpoints.getTurn, { ...at, turn_id }),
  }),
];
