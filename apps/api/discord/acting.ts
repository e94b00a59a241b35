/** What players do. A turn's reply only stands in for it: a worker writes the result there, whatever becomes of this process. */
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { ApiError } from "../../../lib/client/errors.ts";
import { inline } from "../../../lib/discord/markup.ts";
import { handleOf } from "../../../lib/discord/parts.ts";
import { pendingMessages, pendingText } from "../../../lib/discord/story.ts";
import { addPlaceholder, changePlaceholder } from "../../../lib/store/discord.ts";
import { knownToTable } from "../../../lib/store/known.ts";
import type { Table } from "../../../lib/telling/table.ts";
import { type Action, type Guest, type Reply, say } from "./guest.ts";

/** By then Discord has had a first response, or never will. */
const ANSWERED_MS = 3500;

async function play(
  guest: Guest,
  table: Table,
  declaration: string,
  send: (turn_id: string) => Promise<unknown>,
): Promise<Reply> {
  guest.requirePosting();
  const { turnId, services } = guest;
  const { queries } = services.db;
  const { outletId } = await guest.channel();
  const pending = { turn_id: turnId, status: "QUEUED", declaration } as const;
  const who = (await knownToTable(queries, table.id)).seatName(table.seat ?? "");
  // It comes first, since the turn may commit before the next line runs.
  const isFirst = await addPlaceholder(queries, outletId, turnId, {
    token: services.vault.lock(guest.interaction.token),
    shown: pendingText(pending),
    readyInMs: ANSWERED_MS,
  });
  try {
    await send(turnId);
  } catch (error) {
    // After a fault the turn may be in the inbox all the same, and then its reply must not say that it failed.
    const refused = error instanceof ApiError && error.problem.status < 500;
    if (refused && isFirst)
      await changePlaceholder(queries, outletId, turnId, { ended: true, token: null, readyInMs: 0 });
    if (refused) throw error;
  }
  return {
    messages: pendingMessages({ ...pending, who }),
    handedOver: true,
    async afterwards(deferred) {
      await changePlaceholder(queries, outletId, turnId, { readyInMs: 0, ...(deferred && { shown: null }) });
      await guest.stir();
    },
  };
}

async function answer(guest: Guest, table: Table, handle?: string): Promise<Reply> {
  const request = (await table.learnQueue()).find(({ id }) => handle === undefined || handleOf(id) === handle);
  if (!request)
    throw new Refusal(
      "not_found",
      handle
        ? "That roll was asked of somebody else, or has been made."
        : "Nobody has asked you for a roll. Give some dice, such as 2d6+1.",
    );
  const { client, id } = table;
  return play(guest, table, `/roll ${request.dice}`, (turn_id) =>
    client.submit(endpoints.roll, { id, wait: 0, body: { turn_id, answers: request.id } }),
  );
}

/** A button holds a turn's own id, unless that is too long for it. */
export async function turnIdOf({ client, id }: Table, handle: string): Promise<string> {
  if (!handle.startsWith("#")) return handle;
  const found = (await client.call(endpoints.getQueue, { id })).turns.find(
    ({ turn_id }) => handleOf(turn_id) === handle,
  );
  if (!found) throw new Refusal("already_settled", "That turn is no longer waiting.");
  return found.turn_id;
}

const setPaused = (endpoint: typeof endpoints.pause | typeof endpoints.resume, said: string): Action => ({
  async run(guest) {
    const { client, id } = await guest.as("player", "gm");
    await client.call(endpoint, { id });
    return { ...say(said), afterwards: () => guest.stir() };
  },
});

export const actingActions = {
  act: {
    form: { title: "Your turn", fields: [{ name: "action", label: "What does your character do?", max: 4000 }] },
    isPublic: () => true,
    async run(guest) {
      const table = await guest.as("player");
      const declaration = guest.interaction.text("action") ?? "";
      return play(guest, table, declaration, (turn_id) =>
        table.client.submit(endpoints.playTurn, { id: table.id, wait: 0, body: { turn_id, declaration } }),
      );
    },
  },
  roll: {
    isPublic: () => true,
    async run(guest) {
      const table = await guest.as("player");
      const rolled = rollIn(guest);
      if (rolled.dice === undefined) return answer(guest, table);
      return play(guest, table, `/roll ${rolled.dice}`, (turn_id) =>
        table.client.submit(endpoints.roll, { id: table.id, wait: 0, body: { turn_id, ...rolled } }),
      );
    },
  },
  answer: {
    isPublic: () => true,
    run: async (guest) => answer(guest, await guest.as("player"), guest.interaction.subject),
  },
  withdraw: {
    async run(guest) {
      const table = await guest.as("gm", "player");
      await table.client.call(endpoints.withdrawTurn, {
        id: table.id,
        turn_id: await turnIdOf(table, guest.interaction.subject),
      });
      return { ...say("Withdrawn."), afterwards: () => guest.stir() };
    },
  },
  save: {
    async run(guest) {
      const { client, id } = await guest.as("player", "gm");
      const { checkpoint_id } = await client.call(endpoints.saveCheckpoint, { id });
      return say(`Marked ${inline(checkpoint_id)}. Every turn is kept whether you save or not.`);
    },
  },
  pause: setPaused(endpoints.pause, "The scene is paused. Nobody is told that it was you."),
  resume: setPaused(endpoints.resume, "The scene resumes."),
} satisfies Record<string, Action>;

export function rollIn({ interaction: { text } }: Guest): { dice?: string; difficulty?: number } {
  const difficulty = text("difficulty");
  return { dice: text("dice"), difficulty: difficulty === undefined ? undefined : Number(difficulty) };
}
