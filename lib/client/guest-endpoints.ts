/** Ways to the table other than a token: invites, other people's bots, and Discord. */
import * as z from "zod";
import { COMMANDS } from "../campaign/commands.ts";
import { SeatShape } from "../campaign/record.ts";
import { AnyJson, Name } from "../campaign/shapes.ts";
import { TurnId, TurnRequest } from "../campaign/turn.ts";
import type { Endpoint } from "./endpoints.ts";
import { CAMPAIGN, GM, OPERATOR, ROLES } from "./scope.ts";
import { IssuedToken } from "./shapes.ts";

const Label = z.string().trim().min(1, "must not be empty").max(200);
const DAY = 86_400;

export const Joining = z
  .strictObject({
    name: Label.optional().describe("What to call the player, if the seat is new."),
    character: Name.optional().describe("The id of a character that no seat has."),
    new_character: z.strictObject({ name: Label.max(80), description: z.string().max(1000).optional() }).optional(),
  })
  .refine((join) => !(join.character && join.new_character), "give character or new_character, not both");

const NewInvite = z.strictObject({
  role: z.enum(["gm", "player", "spectator"]),
  seat: Name.optional().describe("For a player: a seat that exists already. Otherwise each use makes a seat."),
  uses: z.int().min(1).max(100).optional().describe("1 by default."),
  seconds: z
    .int()
    .min(1)
    .max(30 * DAY)
    .optional()
    .describe("How long it lasts: a week by default."),
  links_channel: z
    .boolean()
    .optional()
    .describe("The code links a Discord channel. With the role `gm`, whoever links it is the GM there."),
});

export const Invite = z.object({
  invite_id: z.string(),
  role: z.enum(ROLES),
  seat: z.string().nullable(),
  links_channel: z.boolean(),
  uses_left: z.number(),
  expires_at: z.string(),
});
export type Invite = z.infer<typeof Invite>;

const IssuedInvite = Invite.extend({
  code: z.string().describe("Shown this once; only its hash is kept."),
  url: z.string().describe("The web table, with the code after a #, which a browser does not send."),
});

const Integration = z.object({
  integration_id: z.string(),
  name: z.string(),
  campaigns: z.array(z.string()),
  created_at: z.string(),
});

export const OutsideId = Name.max(200);

const from = { campaign: z.string(), user: OutsideId.describe("The user's id on the bot's own platform.") };

export const IncomingWebhook = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("join"), ...from, ...Joining.shape }),
  z.strictObject({
    type: z.literal("turn"),
    ...from,
    turn_id: TurnId.optional(),
    declaration: TurnRequest.shape.declaration,
  }),
  z.strictObject({
    type: z.literal("roll"),
    ...from,
    turn_id: TurnId.optional(),
    dice: Name.optional(),
    difficulty: z.int().optional(),
    answers: Name.optional(),
  }),
  z.strictObject({ type: z.literal("command"), ...from, name: z.enum(COMMANDS), record: Name.optional() }),
  z.strictObject({ type: z.literal("ask"), ...from, question: Name }),
]);

const Channel = z.object({
  enabled: z.boolean().describe("Whether this server has a Discord app."),
  channel: z
    .object({ guild_id: z.string(), channel_id: z.string(), last_error: z.string().nullable(), stopped: z.boolean() })
    .nullable(),
});

export const guestEndpoints = {
  join: {
    method: "POST",
    path: `${CAMPAIGN}/join`,
    summary: "Pick or make a character for one's own seat. An integration's user is given a seat first",
    access: ["player", "spectator"],
    plays: true,
    body: Joining,
    answer: SeatShape,
  },
  createInvite: {
    method: "POST",
    path: `${CAMPAIGN}/invites`,
    summary: "Make an invite, or a code that links a Discord channel",
    access: GM,
    body: NewInvite,
    answer: IssuedInvite,
    status: 201,
  },
  listInvites: {
    method: "GET",
    path: `${CAMPAIGN}/invites`,
    summary: "List open invites",
    access: GM,
    answer: z.object({ invites: z.array(Invite) }),
  },
  revokeInvite: {
    method: "DELETE",
    path: `${CAMPAIGN}/invites/{invite_id}`,
    summary: "Revoke an invite",
    access: GM,
    answer: Invite,
  },
  acceptInvite: {
    method: "POST",
    path: "/v1/invites/accept",
    summary: "Trade an invite's code for a token",
    access: "anyone",
    body: z.strictObject({ code: Name.max(200), name: Label.optional() }),
    answer: IssuedToken.extend({ campaign: z.string() }),
    status: 201,
  },
  createIntegration: {
    method: "POST",
    path: "/v1/integrations",
    summary: "Issue a credential with which a bot acts for its users, in the named campaigns",
    access: GM,
    body: z.strictObject({ name: Label, campaigns: z.array(z.string()).min(1).max(1000) }),
    answer: Integration.extend({
      token: z.string().describe("For bearer requests. Shown this once."),
      signing_secret: z.string().describe("For signed incoming webhooks. Shown this once."),
    }),
    status: 201,
  },
  listIntegrations: {
    method: "GET",
    path: "/v1/integrations",
    summary: "List integrations",
    access: OPERATOR,
    answer: z.object({ integrations: z.array(Integration) }),
  },
  revokeIntegration: {
    method: "DELETE",
    path: "/v1/integrations/{integration_id}",
    summary: "Revoke an integration in every campaign. A GM revokes its token in one",
    access: OPERATOR,
    answer: Integration,
  },
  incomingWebhook: {
    method: "POST",
    path: "/v1/integrations/{integration_id}/webhook",
    summary: "Act for a bot's user, signed by Standard Webhooks. The answer is that of the route it stands for",
    access: "anyone",
    body: IncomingWebhook,
    answer: AnyJson,
  },
  getChannel: {
    method: "GET",
    path: `${CAMPAIGN}/discord`,
    summary: "See which Discord channel is linked",
    access: GM,
    answer: Channel,
  },
  unlinkChannel: {
    method: "DELETE",
    path: `${CAMPAIGN}/discord`,
    summary: "Unlink the Discord channel, and revoke those who came by it",
    access: GM,
    answer: Channel,
  },
  discordInteraction: {
    method: "POST",
    path: "/v1/discord/interactions",
    summary: "Discord's interactions endpoint, which Discord signs",
    access: "anyone",
    body: AnyJson,
    answer: AnyJson,
  },
} as const satisfies Record<string, Endpoint>;
