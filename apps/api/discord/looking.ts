/** Looking things up. All but whispers is the table's view, and so can be shared with the channel. */
import { endpoints } from "../../../lib/client/endpoints.ts";
import { oneLine, ours, prose, quote } from "../../../lib/discord/markup.ts";
import { rowText } from "../../../lib/telling/changes.ts";
import type { Table } from "../../../lib/telling/table.ts";
import * as views from "../../../lib/telling/views.ts";
import { type Action, chosen, type Guest, reply, say } from "./guest.ts";
import { recordsOf } from "./suggestions.ts";

const LATEST_WHISPERS = 10;

const lookUp = (find: (table: Table, guest: Guest) => Promise<string[]>): Action => ({
  isPublic: ({ text }) => text("share") === "true",
  async run(guest) {
    const table = await guest.asViewer();
    await table.learnNames();
    const text = (await find(table, guest)).join("\n");
    return oneLine(text) ? reply([prose(text)]) : say("Nothing here yet.");
  },
});

const sheet = (command: "sheet" | "inventory") =>
  lookUp(async (table, { interaction }) => {
    const name = interaction.text("name");
    return views.sheet(table, command, name ? chosen(await recordsOf(table), name, "name").id : "");
  });

export const lookingActions = {
  status: lookUp(views.look),
  sheet: sheet("sheet"),
  inventory: sheet("inventory"),
  ledger: lookUp(views.ledger),
  projects: lookUp(views.projects),
  timeline: lookUp(views.timeline),
  recap: lookUp(async (table) => [(await views.recap(table)).join("\n\n")]),
  ask: lookUp(async ({ client, id }, { interaction }) => [
    (await client.call(endpoints.ask, { id, body: { question: interaction.text("question") ?? "" } })).answer,
  ]),
  whispers: {
    async run(guest) {
      const { client, id } = await guest.as("player");
      const { whispers } = await client.call(endpoints.listSecrets, { id });
      if (whispers.length === 0) return say("Nothing has been whispered to you.");
      const latest = whispers.slice(-LATEST_WHISPERS).reverse();
      return reply([
        ours("**Whispered to you,** latest first:"),
        ...latest.map(({ opened }) => quote(rowText(opened))),
      ]);
    },
  },
} satisfies Record<string, Action>;
