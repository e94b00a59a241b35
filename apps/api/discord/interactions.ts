/** Answers each interaction in time, and finishes the reply afterwards if the work took longer. */
import { setTimeout as sleep } from "node:timers/promises";
import {
  type APIInteractionResponse,
  InteractionResponseType,
  InteractionType,
  MessageFlags,
} from "discord-api-types/v10";
import { Refusal } from "../../../lib/campaign/refusal.ts";
import { ApiError } from "../../../lib/client/errors.ts";
import type { CommandName } from "../../../lib/discord/commands.ts";
import { prose, small } from "../../../lib/discord/markup.ts";
import { type Message, messagesOf, modalOf } from "../../../lib/discord/parts.ts";
import { Discord, type ReplyAddress } from "../../../lib/discord/rest.ts";
import type { Services } from "../../../lib/server/services.ts";
import { actingActions } from "./acting.ts";
import { gmActions } from "./gm.ts";
import { type Action, type Guest, type Reply, reply, say } from "./guest.ts";
import { heldActions } from "./held.ts";
import { linkingActions } from "./linking.ts";
import { lookingActions } from "./looking.ts";
import { seatingActions } from "./seating.ts";
import { suggest } from "./suggestions.ts";

/** Half of Discord's 3 s, since the request may have waited to be read, and the answer has yet to travel. */
const PATIENCE_MS = 1500;
/** Time for a response to reach Discord. */
const TRAVEL_MS = 300;
const MOST_MESSAGES = 5;

const ACTIONS = new Map<string, Action>(
  Object.entries({
    ...linkingActions,
    ...seatingActions,
    ...actingActions,
    ...lookingActions,
    ...gmActions,
    ...heldActions,
  } satisfies Record<CommandName, Action> & Record<string, Action>),
);

const inTime = <T>(work: Promise<T>): Promise<T | undefined> =>
  Promise.race([work, sleep(PATIENCE_MS, undefined, { ref: false })]);

const flagsFor = (isPrivate: boolean) => (isPrivate ? MessageFlags.Ephemeral : undefined);

export const answerNow = ({ messages: [first] }: Reply, isPrivate = true): APIInteractionResponse => ({
  type: InteractionResponseType.ChannelMessageWithSource,
  data: { ...first, flags: flagsFor(isPrivate) },
});

/** The last message is kept, since it has the buttons. */
const shortened = ({ messages }: Reply) =>
  messages.length <= MOST_MESSAGES
    ? messages
    : [
        ...messages.slice(0, MOST_MESSAGES - 2),
        ...messagesOf([small("Some is left out here. The web table has it all.")]),
        ...messages.slice(-1),
      ];

export class Interactions {
  readonly #discord: Discord;
  readonly #unfinished = new Set<Promise<void>>();

  constructor(private readonly services: Services) {
    this.#discord = new Discord(services.settings.discord);
  }

  async answer(guest: Guest): Promise<APIInteractionResponse> {
    const { interaction } = guest;
    if (interaction.type === InteractionType.ApplicationCommandAutocomplete) {
      const choices = (await inTime(suggest(guest).catch(() => undefined))) ?? [];
      return { type: InteractionResponseType.ApplicationCommandAutocompleteResult, data: { choices } };
    }
    const action = ACTIONS.get(interaction.action);
    if (!action)
      return answerNow(
        say("This server does not know that command. Its operator should run `turnkeeper discord register`."),
      );
    const { form } = action;
    if (
      form &&
      interaction.type !== InteractionType.ModalSubmit &&
      !form.fields.some(({ name }) => interaction.text(name))
    )
      return { type: InteractionResponseType.Modal, data: modalOf(form, interaction.action, interaction.subject) };

    const isPublic = action.isPublic?.(interaction) ?? false;
    const work = this.#run(action, guest);
    const early = await inTime(work);
    // A file cannot go in the first response, which is JSON.
    const deferred = !early || early.files !== undefined;
    const isPrivate = !isPublic || (!deferred && early.refused === true);
    const finishing = this.#finish(guest, work, deferred, isPrivate)
      .catch((error) => this.services.log.warn({ err: error }, "could not finish a reply in Discord"))
      .finally(() => this.#unfinished.delete(finishing));
    this.#unfinished.add(finishing);
    return deferred
      ? { type: InteractionResponseType.DeferredChannelMessageWithSource, data: { flags: flagsFor(isPrivate) } }
      : answerNow(early, isPrivate);
  }

  /** Gives unfinished replies a moment. Turns need none, since workers finish theirs. */
  async close(): Promise<void> {
    await inTime(Promise.all(this.#unfinished));
  }

  async #run(action: Action, guest: Guest): Promise<Reply & { refused?: true }> {
    try {
      return await action.run(guest);
    } catch (error) {
      const known = error instanceof Refusal || error instanceof ApiError;
      if (!known) this.services.log.error({ err: error, action: guest.interaction.action }, "an interaction failed");
      return {
        ...reply([prose(known ? error.message : "The server could not do that just now. Try again shortly.")]),
        refused: true,
      };
    }
  }

  /** An upload can fail where a line of text would not, and the reply must not be left thinking. */
  async #fill(address: ReplyAddress, message: Message, files: Reply["files"]): Promise<void> {
    try {
      await this.#discord.editReply(address, message, { files });
    } catch (error) {
      if (!files) throw error;
      for (const instead of say("The file did not reach Discord. Use `/gm web`, and export it there.").messages)
        await this.#discord.editReply(address, instead);
    }
  }

  async #finish({ interaction }: Guest, work: Promise<Reply>, deferred: boolean, isPrivate: boolean): Promise<void> {
    const [answered] = await Promise.all([work, sleep(TRAVEL_MS)]);
    const [first, ...rest] = answered.handedOver ? [] : shortened(answered);
    try {
      if (deferred && first) await this.#fill(interaction, first, answered.files);
      for (const message of rest) await this.#discord.followUp(interaction, message, isPrivate);
    } finally {
      await answered.afterwards?.(deferred);
    }
  }
}
