/** What an option can be completed to. Only the person who is typing sees the list. */
import { field } from "../../../lib/campaign/json.ts";
import { KindShape } from "../../../lib/campaign/rows.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { type Choice, handleOf, labelOf } from "../../../lib/discord/parts.ts";
import { rowText } from "../../../lib/telling/changes.ts";
import type { Table } from "../../../lib/telling/table.ts";
import { plain } from "../../../lib/telling/text.ts";
import type { Guest } from "./guest.ts";

export async function recordsOf({ client, id }: Table): Promise<Choice[]> {
  const { records } = await client.call(endpoints.getWorld, { id });
  return records.map((record) => ({ id: record.id, name: plain(field(record.body, "name")) }));
}

export async function playersOf(table: Table): Promise<Choice[]> {
  await table.learnNames();
  const names = table.seats.map(({ seat }) => table.seatName(seat) ?? seat);
  // Anyone can name a character after another's, and a whisper must not go to the wrong one.
  return table.seats.map(({ seat, name: player }, index) => {
    const name = names[index] ?? seat;
    const isShared = names.filter((other) => other.toLowerCase() === name.toLowerCase()).length > 1;
    return { id: seat, name: isShared ? `${name} (${player ?? seat})` : name };
  });
}

export async function sealedOf({ client, id }: Table) {
  const { sealed } = await client.call(endpoints.listSecrets, { id });
  return sealed.reverse().map((row) => ({
    id: `${row.kind}:${row.id}`,
    name: rowText(row),
    ref: { kind: KindShape.parse(row.kind), id: row.id },
  }));
}

export async function heldOf(table: Table) {
  const [{ turns }] = await Promise.all([table.client.call(endpoints.getQueue, { id: table.id }), table.learnNames()]);
  return turns
    .filter(({ status }) => status === "HELD")
    .map((turn) => ({
      ...turn,
      id: turn.turn_id,
      name: `${table.seatName(turn.seat ?? "") ?? "The table"}: ${turn.declaration}`,
    }));
}

const SOURCES = new Map<string | undefined, (guest: Guest) => Promise<Choice[]>>([
  ["name", async (guest) => recordsOf(await guest.asViewer())],
  ["player", async (guest) => playersOf(await guest.as("gm"))],
  ["sealed", async (guest) => sealedOf(await guest.as("gm"))],
  ["turn", async (guest) => heldOf(await guest.as("gm"))],
]);

export async function suggest(guest: Guest): Promise<{ name: string; value: string }[]> {
  const { focused, text } = guest.interaction;
  const typed = text(focused ?? "")?.toLowerCase() ?? "";
  return ((await SOURCES.get(focused)?.(guest)) ?? [])
    .filter(({ name }) => name.toLowerCase().includes(typed))
    .slice(0, 25)
    .map(({ id, name }) => ({ name: labelOf(name), value: handleOf(id) }));
}
