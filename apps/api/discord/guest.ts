/** Somebody in a Discord channel, and the API as they may use it. */
import type { RawFile } from "@discordjs/rest";
import { quote, Refusal } from "../../../lib/campaign/refusal.ts";
import type { Interaction } from "../../../lib/discord/interaction.ts";
import { type Block, ours } from "../../../lib/discord/markup.ts";
import { type Choice, type Form, handleOf, type Message, messagesOf, type Row } from "../../../lib/discord/parts.ts";
import type { Services } from "../../../lib/server/services.ts";
import { type Channel, findChannel } from "../../../lib/store/discord.ts";
import { DISCORD, type Outsider } from "../../../lib/store/members.ts";
import { stirOutlet } from "../../../lib/store/outlets.ts";
import { Table } from "../../../lib/telling/table.ts";
import type { Caller } from "../caller.ts";
import type { Gate } from "../gate.ts";
import type { Router } from "../router.ts";

export interface Reply {
  messages: Message[];
  files?: RawFile[];
  /** A worker goes on to edit it, so a late edit from here could only overwrite something newer. */
  handedOver?: true;
  /** Called once Discord has its first response, which was this reply or else a deferral. */
  afterwards?: (deferred: boolean) => Promise<void>;
}

export interface Action {
  /** The form to open first, unless a command came with one of its fields. */
  form?: Form;
  /** Replies are for their asker's eyes only, unless this says otherwise. It must not depend on the campaign. */
  isPublic?: (interaction: Interaction) => boolean;
  run(guest: Guest): Promise<Reply>;
}

export const reply = (blocks: Block[], rows?: Row[]): Reply => ({ messages: messagesOf(blocks, rows) });

export const say = (markdown: string): Reply => reply([ours(markdown)]);

/** What a button or a menu was about. Its handle is never taken for a name, or a stale one could mean something else. */
export function pressed<T extends Choice>(choices: T[], handle: string, what: string): T {
  const found = choices.find(({ id }) => handleOf(id) === handle);
  if (found) return found;
  throw new Refusal("not_found", `There is no such ${what} now.`);
}

/** People can send an autocompleted option without picking from the list, so a name does as well as a handle. */
export function chosen<T extends Choice>(choices: T[], given: string, what: string): T {
  const typed = given.trim().toLowerCase();
  const named = choices.filter(({ name }) => name.toLowerCase().includes(typed));
  const exact = named.filter(({ name }) => name.toLowerCase() === typed);
  const fitting = exact.length > 0 ? exact : named;
  const found = choices.find(({ id }) => handleOf(id) === given) ?? (fitting.length === 1 ? fitting[0] : undefined);
  if (found) return found;
  throw new Refusal(
    "not_found",
    named.length > 1
      ? `${quote(given)} fits more than one ${what}. Pick from the list.`
      : `There is no such ${what} now.`,
  );
}

export class Guest {
  readonly outsider: Outsider;
  #channel: Channel | undefined;

  constructor(
    readonly interaction: Interaction,
    readonly services: Services,
    readonly router: Router,
    private readonly gate: Gate,
    private readonly origin: string,
  ) {
    this.outsider = { via: DISCORD, user: interaction.user };
  }

  /** The same however often Discord delivers the interaction. */
  get turnId(): string {
    return `discord:${this.interaction.id}`;
  }

  async channel(): Promise<Channel> {
    this.#channel ??= await findChannel(this.services.db.queries, this.interaction.channelId);
    if (this.#channel) return this.#channel;
    throw new Refusal(
      "not_found",
      "No campaign is played here. A server manager can use /campaign start or /campaign link.",
    );
  }

  /** Has the channel brought up to date. Somebody is here and the bot can post, so any old failure is over. */
  async stir(): Promise<void> {
    await stirOutlet(this.services.db.queries, (await this.channel()).outletId, this.interaction.botMayPost);
  }

  /** Never as the GM, so that whatever it reads can be shown to the channel. */
  async asViewer(): Promise<Table> {
    return this.#table(await this.gate.forOutsider((await this.channel()).campaignId, this.outsider));
  }

  /** In the first of these roles that they hold. */
  async as(...roles: ("gm" | "player")[]): Promise<Table> {
    const { campaignId } = await this.channel();
    for (const role of roles) {
      const caller = await this.gate.asMember(campaignId, this.outsider, role);
      if (caller) return this.#table(caller);
    }
    throw new Refusal(
      "forbidden",
      roles.includes("player") ? "You have no seat at this table. Use /join first." : "That is for this campaign's GM.",
    );
  }

  requirePosting(): void {
    if (!this.interaction.botMayPost)
      throw new Refusal(
        "forbidden",
        "The bot may not post here. A manager must let it view this channel and send messages in it.",
      );
  }

  async #table(caller: Caller): Promise<Table> {
    const { campaignId } = await this.channel();
    return new Table(
      this.router.clientFor(caller, this.origin),
      campaignId,
      caller.seat ?? undefined,
      caller.character ?? undefined,
    );
  }
}
