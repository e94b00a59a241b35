/** Keeps a Discord channel in step with its campaign. */
import { setTimeout as sleep } from "node:timers/promises";
import { hashJson } from "../../lib/campaign/hash.ts";
import { type Attempt, isOnItsWay } from "../../lib/campaign/outcome.ts";
import type { CampaignEvent } from "../../lib/campaign/record.ts";
import { small } from "../../lib/discord/markup.ts";
import { type Message, messagesOf } from "../../lib/discord/parts.ts";
import { Discord, statusOf } from "../../lib/discord/rest.ts";
import { eventMessages, pendingMessages, pendingText } from "../../lib/discord/story.ts";
import type { Services } from "../../lib/server/services.ts";
import { openTurns } from "../../lib/store/aside.ts";
import {
  addPlaceholder,
  type Channel,
  changePlaceholder,
  channelOf,
  dropOldPlaceholders,
  findPlaceholder,
  openPlaceholders,
  type Placeholder,
} from "../../lib/store/discord.ts";
import { findAttempt } from "../../lib/store/inbox.ts";
import { knownToTable } from "../../lib/store/known.ts";
import { type Carrier, Undelivered, type Visit } from "./courier.ts";

/** Discord's 15 minutes, less time for a request that has to queue. */
const TOKEN_LIFE_MS = 14.5 * 60_000;
/** After this, a turn that never reached the inbox never will. */
const LOST_MS = 30_000;
const LOOK_MS = { moving: 1000, waiting: 15_000 };
const HELD_SHOWN = 25;

/** The message is deleted or out of reach, as in an archived thread, where a new post can still be made. */
const cannotEdit = (error: unknown): boolean => [400, 403, 404].includes(statusOf(error) ?? 0);

function undelivered(error: unknown): never {
  const status = statusOf(error);
  if (status === 404) throw new Undelivered("The channel is gone.", "never");
  if (status === 403)
    throw new Undelivered("The bot may not post in the channel. Let it view the channel and send messages.", 60_000);
  throw new Undelivered(
    status === 401
      ? "Discord refused DISCORD_BOT_TOKEN."
      : `Discord did not take a message: ${error instanceof Error ? error.message : error}`,
  );
}

class ChannelVisit implements Visit {
  constructor(
    private readonly services: Services,
    private readonly discord: Discord,
    private readonly channel: Channel,
    private readonly signal: AbortSignal,
  ) {}

  async deliver(event: CampaignEvent): Promise<void> {
    const { queries } = this.services.db;
    const messages = eventMessages(event, await knownToTable(queries, this.channel.campaignId));
    const standIn =
      event.type === "turn_committed" ? await this.#whenReady(event.transaction.entry.turn_id) : undefined;
    const inReply = standIn && messages[0] && (await this.#editReply(standIn, messages[0]));
    for (const [part, message] of messages.entries())
      if (part > 0 || !inReply) await this.#post(message, [event.seq, part]);
    if (!standIn) return;
    if (!inReply) await this.#retire(standIn);
    // The token is kept, so that if this event is delivered again it edits the reply and does not post a copy.
    await this.#note(standIn, { ended: true });
  }

  async tend(): Promise<number | undefined> {
    const { queries } = this.services.db;
    const { campaignId, outletId } = this.channel;
    // What a GM sends has not met the leak check until it commits, so only players' held turns are shown.
    const held = (await openTurns(queries, campaignId, HELD_SHOWN)).filter(
      ({ status, turn }) => status === "HELD" && turn.entered_by === "player",
    );
    for (const { turn } of held) {
      if (
        !(await addPlaceholder(queries, outletId, turn.turn_id, {})) &&
        (await findPlaceholder(queries, outletId, turn.turn_id))?.ended
      )
        await changePlaceholder(queries, outletId, turn.turn_id, { ended: false, shown: null, messageId: null });
    }
    const waits: number[] = [];
    for (const standIn of await openPlaceholders(queries, outletId)) {
      const wait = standIn.isReady
        ? await this.#update(standIn, await findAttempt(queries, campaignId, standIn.turnId))
        : LOOK_MS.moving;
      if (wait !== undefined) waits.push(wait);
    }
    await dropOldPlaceholders(queries, outletId);
    return waits.length > 0 ? Math.min(...waits) : undefined;
  }

  /** Gives how soon to look again. */
  async #update(standIn: Placeholder, attempt: Attempt | undefined): Promise<number | undefined> {
    // Its event is still to come.
    if (attempt?.status === "COMMITTED") return undefined;
    if (!attempt && standIn.ageMs < LOST_MS) return LOOK_MS.moving;
    if (attempt?.turn.entered_by !== "player") {
      for (const message of messagesOf([small("That did not reach the table. Please send it again.")]))
        await this.#editReply(standIn, message);
      await this.#note(standIn, { ended: true, token: null });
      return undefined;
    }
    const { status, turn, waitingFor, reason } = attempt;
    const open = isOnItsWay(attempt);
    const pending = { turn_id: turn.turn_id, status, waiting_for: waitingFor, why: open ? undefined : reason?.detail };
    const shown = pendingText(pending);
    if (shown !== standIn.shown) {
      const known = await knownToTable(this.services.db.queries, this.channel.campaignId);
      for (const message of pendingMessages({
        ...pending,
        who: known.seatName(turn.seat ?? ""),
        declaration: turn.declaration,
      })) {
        if (await this.#editReply(standIn, message)) continue;
        const name = [turn.turn_id, attempt.seq, shown];
        // Only what somebody has to act on, or is waiting to hear, is worth a new message.
        if (status === "REJECTED" || status === "FAILED") {
          await this.#post(message, name);
          await this.#retire(standIn);
        } else if (!(await this.#editPost(standIn, message)) && (status === "HELD" || !open))
          await this.#note(standIn, { messageId: await this.#post(message, name) });
      }
      await this.#note(standIn, { shown, ended: !open });
    }
    if (!open) return undefined;
    return status === "HELD" || waitingFor ? LOOK_MS.waiting : LOOK_MS.moving;
  }

  /** A turn can commit before Discord has had the first response, and an edit would then find nothing. */
  async #whenReady(turnId: string): Promise<Placeholder | undefined> {
    for (;;) {
      const standIn = await findPlaceholder(this.services.db.queries, this.channel.outletId, turnId);
      if (!standIn || standIn.isReady) return standIn;
      await sleep(50, undefined, { signal: this.signal });
    }
  }

  /** False if the interaction's token is dead. It is never tried again, since Discord counts such requests against us. */
  async #editReply(standIn: Placeholder, message: Message): Promise<boolean> {
    if (!standIn.token || standIn.ageMs > TOKEN_LIFE_MS) return false;
    const address = { applicationId: this.channel.applicationId, token: this.services.vault.open(standIn.token) };
    const messageId = await this.discord
      .editReply(address, message, { signal: this.signal })
      .catch((error) => (statusOf(error) === 401 || cannotEdit(error) ? undefined : undelivered(error)));
    await this.#note(standIn, messageId ? { messageId } : { token: null });
    return messageId !== undefined;
  }

  /** Its turn's end has been posted further down, so it must stop saying that it waits. */
  async #retire(standIn: Placeholder): Promise<void> {
    for (const message of messagesOf([small("A turn that waited here was ruled on.")]))
      await this.#editPost(standIn, message);
  }

  /** Edits as the bot, which needs no token. False if there is no message that can be edited. */
  async #editPost({ messageId }: Placeholder, message: Message): Promise<boolean> {
    if (!messageId) return false;
    return this.discord.edit(this.channel.channelId, messageId, message, this.signal).then(
      () => true,
      (error) => (cannotEdit(error) ? false : undelivered(error)),
    );
  }

  #post(message: Message, name: (string | number)[]): Promise<string> {
    if (!this.services.settings.discord.botToken)
      throw new Undelivered("The server's workers have no DISCORD_BOT_TOKEN.");
    const nonce = hashJson([this.channel.outletId, ...name]).slice(0, 24);
    return this.discord.post(this.channel.channelId, message, nonce, this.signal).catch(undelivered);
  }

  #note({ outletId, turnId }: Placeholder, change: Parameters<typeof changePlaceholder>[3]): Promise<void> {
    return changePlaceholder(this.services.db.queries, outletId, turnId, change);
  }
}

export function channelCarrier(services: Services): Carrier {
  const discord = new Discord(services.settings.discord);
  return async ({ campaignId }, signal) => {
    const channel = await channelOf(services.db.queries, campaignId);
    if (!channel) throw new Undelivered("The channel has been unlinked.", "never");
    return new ChannelVisit(services, discord, channel, signal);
  };
}
