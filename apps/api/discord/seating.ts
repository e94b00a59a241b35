import { field } from "../../../lib/campaign/json.ts";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { inline, ours } from "../../../lib/discord/markup.ts";
import { button, type Choice, menu, rowsOf } from "../../../lib/discord/parts.ts";
import { recordAudit } from "../../../lib/store/audit.ts";
import { spendInvite } from "../../../lib/store/invites.ts";
import { admitMember, seatKeptFor } from "../../../lib/store/members.ts";
import type { Table } from "../../../lib/telling/table.ts";
import { itemsOf, plain } from "../../../lib/telling/text.ts";
import { descriptionIn } from "../../../lib/telling/views.ts";
import { type Action, type Guest, pressed, type Reply, reply, say } from "./guest.ts";

async function charactersOf(table: Table): Promise<Choice[]> {
  return itemsOf((await table.read("sheet")).content, "records").map((record) => ({
    id: plain(field(record, "id")),
    name: plain(field(record, "name")),
    description: descriptionIn(record),
  }));
}

async function seated(table: Table, character: string): Promise<Reply> {
  await table.learnNames();
  return say(
    `You are **${inline(table.nameOf(character))}**. Use \`/act\` to say what you do, and \`/sheet\` to see your sheet.`,
  );
}

async function join(
  guest: Guest,
  table: Table,
  choice: { character: string } | { new_character: { name: string; description?: string } },
) {
  const { character } = await table.client.call(endpoints.join, {
    id: table.id,
    wait: 300,
    body: { name: guest.interaction.userName, ...choice },
  });
  return seated(table, character ?? "");
}

async function joinAsGm(guest: Guest, code: string): Promise<Reply> {
  const { campaignId } = await guest.channel();
  await guest.services.db.queries.transaction(async (tx) => {
    const invite = await spendInvite(tx, code.replace(/.*#invite=/s, ""), false);
    if (invite.campaignId !== campaignId || invite.role !== "gm")
      throw new Refusal("invite_invalid", "That is not a GM's invite to this campaign. Players need no code.");
    const gm = await admitMember(tx, campaignId, guest.outsider, "gm", guest.interaction.userName ?? null);
    await recordAudit(tx, { role: "gm", tokenId: gm.id }, "invite_accepted", { campaignId }, { invite_id: invite.id });
  });
  return say("You are a GM of this campaign. Your tools are under `/gm`.");
}

export async function linkToWeb({ client }: Table): Promise<Reply> {
  const { url } = await client.call(endpoints.createSignInLink, {});
  return say(`<${url}>\nThis signs in as you, once, within the hour. Keep it to yourself.`);
}

export const seatingActions = {
  join: {
    async run(guest) {
      const code = guest.interaction.text("code");
      if (code) return joinAsGm(guest, code);
      const table = await guest.asViewer();
      const { client, id } = table;
      const before = await seatKeptFor(guest.services.db.queries, id, guest.outsider);
      const { character } = before ? await client.call(endpoints.join, { id, body: {} }) : table;
      if (character) return seated(table, character);
      const { seats } = await client.call(endpoints.listSeats, { id });
      const free = (await charactersOf(table)).filter((one) => !seats.some((seat) => seat.character === one.id));
      const rows = [
        ...(free.length > 0 ? [menu("pick", "Pick a character", free)] : []),
        ...rowsOf([button("Make a character", "make")]),
      ];
      return reply([ours("Who will you be?")], rows);
    },
  },
  pick: {
    async run(guest) {
      const table = await guest.asViewer();
      return join(guest, table, {
        character: pressed(await charactersOf(table), guest.interaction.subject, "character").id,
      });
    },
  },
  make: {
    form: {
      title: "Your character",
      fields: [
        { name: "name", label: "Name", max: 80 },
        { name: "description", label: "Who are they?", max: 1000, optional: true },
      ],
    },
    async run(guest) {
      const { text } = guest.interaction;
      return join(guest, await guest.asViewer(), {
        new_character: { name: text("name") ?? "", description: text("description") },
      });
    },
  },
  web: { run: async (guest) => linkToWeb(await guest.as("player")) },
} satisfies Record<string, Action>;
