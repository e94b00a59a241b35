/** Calls to Discord. The library keeps to its rate limits, and waits out a 429. */
import { DiscordAPIError, type RawFile, REST } from "@discordjs/rest";
import { MessageFlags, Routes } from "discord-api-types/v10";
import * as z from "zod";
import { commandDefinitions } from "./commands.ts";
import type { Message } from "./parts.ts";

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

export class Discord {
  readonly #rest: REST;

  constructor({ apiUrl, botToken }: { apiUrl: string; botToken?: string }) {
    this.#rest = new REST({ api: apiUrl, version: "10" });
    if (botToken) this.#rest.setToken(botToken);
  }

  /** Replaces all of the app's commands, everywhere or in one server. */
  async register(applicationId: string, guildId?: string): Promise<number> {
    const body = commandDefinitions();
    await this.#rest.put(
      guildId ? Routes.applicationGuildCommands(applicationId, guildId) : Routes.applicationCommands(applicationId),
      { body },
    );
    return body.length;
  }

  async editReply(
    { applicationId, token }: ReplyAddress,
    body: Message,
    more: { files?: RawFile[]; signal?: AbortSignal } = {},
  ): Promise<void> {
    await this.#rest.patch(Routes.webhookMessage(applicationId, token), {
      body,
      auth: false,
      files: more.files,
      signal: own(more.signal),
    });
  }

  async followUp({ applicationId, token }: ReplyAddress, message: Message, isPrivate: boolean): Promise<void> {
    const body = { ...message, flags: isPrivate ? MessageFlags.Ephemeral : undefined };
    await this.#rest.post(Routes.webhook(applicationId, token), { body, auth: false });
  }

  /** For a few minutes, the same nonce gives the first message again and posts nothing. Gives the message's id. */
  async post(channelId: string, message: Message, nonce: string, signal: AbortSignal): Promise<string> {
    const body = { ...message, nonce, enforce_nonce: true };
    return Posted.parse(await this.#rest.post(Routes.channelMessages(channelId), { body, signal: own(signal) })).id;
  }

  async edit(channelId: string, messageId: string, body: Message, signal: AbortSignal): Promise<void> {
    await this.#rest.patch(Routes.channelMessage(channelId, messageId), { body, signal: own(signal) });
  }
}
