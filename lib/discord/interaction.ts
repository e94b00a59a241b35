/** What Discord sends, checked and flattened. Commands, buttons, menus and forms all come out as an action with values. */
import { createPublicKey, verify } from "node:crypto";
import { ChannelType, InteractionType, PermissionFlagsBits } from "discord-api-types/v10";
import * as z from "zod";
import { readShape } from "../campaign/shapes.ts";

/** An older request is somebody's recording, since Discord's own token for it is dead. */
const FRESH_SECONDS = 900;

export function signatureChecker(
  publicKey: string,
): (signature: string, timestamp: string, body: Uint8Array) => boolean {
  const key = createPublicKey({
    format: "jwk",
    key: { kty: "OKP", crv: "Ed25519", x: Buffer.from(publicKey, "hex").toString("base64url") },
  });
  return (signature, timestamp, body) =>
    /^[0-9a-f]{128}$/i.test(signature) &&
    Math.abs(Date.now() / 1000 - Number(timestamp)) < FRESH_SECONDS &&
    verify(null, Buffer.concat([Buffer.from(timestamp), body]), key, Buffer.from(signature, "hex"));
}

const Id = z.string().regex(/^\d{1,20}$/);
const Bits = z.string().regex(/^\d+$/).transform(BigInt);
const Option = z.object({
  name: z.string(),
  value: z.union([z.string(), z.number(), z.boolean()]).optional(),
  focused: z.boolean().optional(),
});
const Input = z.object({ custom_id: z.string(), value: z.string().optional() });

const Sent = z.object({
  id: Id,
  application_id: Id,
  type: z.enum(InteractionType),
  token: z.string(),
  guild_id: Id.optional(),
  channel_id: Id.optional(),
  channel: z.object({ id: Id, type: z.number().optional() }).optional(),
  app_permissions: Bits.optional(),
  attachment_size_limit: z.number().default(10 * 1024 * 1024),
  member: z
    .object({
      nick: z.string().nullish(),
      permissions: Bits,
      user: z.object({ id: Id, username: z.string().optional(), global_name: z.string().nullish() }),
    })
    .optional(),
  data: z.object({
    name: z.string().optional(),
    options: z.array(Option.extend({ options: z.array(Option).optional() })).default([]),
    custom_id: z.string().default(""),
    values: z.array(z.string()).default([]),
    components: z.array(z.object({ component: Input.optional() })).default([]),
  }),
});

const { Administrator, ManageGuild, ViewChannel, SendMessages, SendMessagesInThreads } = PermissionFlagsBits;
const THREADS: (number | undefined)[] = [
  ChannelType.PublicThread,
  ChannelType.PrivateThread,
  ChannelType.AnnouncementThread,
];

const allows = (held: bigint, needed: bigint): boolean => (held & needed) === needed || (held & Administrator) !== 0n;

export type Interaction = NonNullable<ReturnType<typeof readInteraction>>;

/** Undefined outside a server's channels. */
export function readInteraction(body: unknown) {
  const { id, type, token, member, guild_id: guildId, channel, data, ...sent } = readShape(Sent, body);
  const channelId = channel?.id ?? sent.channel_id;
  if (!member || !guildId || !channelId) return undefined;
  const subcommand = data.options.find(({ value }) => value === undefined);
  const options = subcommand ? (subcommand.options ?? []) : data.options;
  const [pressed = "", ...subject] = data.custom_id.split(":");
  const values = new Map([
    ...options.map(({ name, value }) => [name, value] as const),
    ...data.components.map(({ component }) => [component?.custom_id, component?.value] as const),
  ]);
  const sending = THREADS.includes(channel?.type) ? SendMessagesInThreads : SendMessages;
  return {
    id,
    type,
    token,
    applicationId: sent.application_id,
    guildId,
    channelId,
    user: member.user.id,
    userName: member.nick || member.user.global_name || member.user.username,
    manages: allows(member.permissions, ManageGuild),
    botMayPost: sent.app_permissions === undefined || allows(sent.app_permissions, ViewChannel | sending),
    fileLimit: sent.attachment_size_limit,
    action: data.name ? [data.name, subcommand?.name].filter(Boolean).join(" ") : pressed,
    /** The handle that a button, a menu's choice or a form was about. */
    subject: data.values[0] ?? subject.join(":"),
    /** The option that is being typed. */
    focused: options.find(({ focused }) => focused)?.name,
    /** Undefined if it was left blank. */
    text(name: string): string | undefined {
      const value = values.get(name);
      return value === undefined || `${value}`.trim() === "" ? undefined : `${value}`;
    },
  };
}
