/** Calls to Discord. The library keeps to its rate limits, and waits out a 429. */
import { DiscordAPIError, type RawFile, REST } from "@discordjs/rest";
import { MessageFlags, Routes } from "discord-api-types/v10";
import * as z from "zod";
import { commandDefinitions } from "./commands.ts";
import { type Message, REFUSED } from "./parts.ts";

/** An interaction's own way back to its reply, which needs no bot token. */
export interface ReplyAddress {
  applicationId: string;
  token: string;
}

const Posted = z.object({ id: z.string() });

/** The library never takes its listener off a signal, so each request gets one of its own. */
const own = (signal?: AbortSignal) => signal && AbortSignal.any([signal]);

export const statusOf = (error: unknown): number | undefined =>
  error instanceof DiscordAPIError ? error.status : undefined;

/** The fault is the message's own, so sending it again is no use. */
export const refusesMessage = (status: number | null | undefined): boolean => status === 400 || status === 413;

const orRefused = <T>(message: Message, send: (message: Message) => Promise<T>): Promise<T> =>
  send(message).catch((error) => (refusesMessage(statusOf(error)) ? send(REFUSED) : Promise.reject(error)));

export class Discord {
  readonly #rest: REST;
  readonly #botToken: string | undefined;

  constructor({ apiUrl, botToken }: { apiUrl: string; botToken?: string }) {
    this.#rest = new REST({ api: apiUrl, version: "10" });
    this.#botToken = botToken;
  }

  /** The library forgets the token after one 401, and would then fail for good with an error of its own. */
  get #bot(): REST {
    return this.#botToken ? this.#rest.setToken(this.#botToken) : this.#rest;
  }

  /** Replaces all of the app's commands, everywhere or in one server. */
  async register(applicationId: string, guildId?: string): Promise<number> {
    const body = commandDefinitions();
    await this.#bot.put(
      guildId ? Routes.applicationGuildCommands(applicationId, guildId) : Routes.applicationCommands(applicationId),
      { body },
    );
    return body.length;
  }

  /** Gives the reply's id, by which the bot can still edit a public one when the token is dead. */
  async editReply(
    { applicationId, token }: ReplyAddress,
    message: Message,
    more: { files?: RawFile[]; signal?: AbortSignal } = {},
  ): Promise<string> {
    const edited = await orRefused(message, (body) =>
      this.#rest.patch(Routes.webhookMessage(applicationId, token), {
        body,
        auth: false,
        files: body === message ? more.files : undefined,
        signal: own(more.signal),
      }),
    );
    return Posted.parse(edited).id;
  }

  async followUp({ applicationId, token }: ReplyAddress, message: Message, isPrivate: boolean): Promise<void> {
    const flags = isPrivate ? MessageFlags.Ephemeral : undefined;
    await orRefused(message, (body) =>
      this.#rest.post(Routes.webhook(applicationId, token), { body: { ...body, flags }, auth: false }),
    );
  }

  /** For a few minutes, the same nonce gives the first message again and posts nothing. Gives the message's id. */
  async post(channelId: string, message: Message, nonce: string, signal: AbortSignal): Promise<string> {
    const posted = await orRefused(message, (body) =>
      this.#bot.post(Routes.channelMessages(channelId), {
        body: { ...body, nonce, enforce_nonce: true },
        signal: own(signal),
      }),
    );
    return Posted.parse(posted).id;
  }

  async edit(channelId: string, messageId: string, message: Message, signal: AbortSignal): Promise<void> {
    await orRefused(message, (body) =>
      this.#bot.patch(Routes.channelMessage(channelId, messageId), { body, signal: own(signal) }),
    );
  }
}
