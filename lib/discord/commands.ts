/** The slash commands, as Discord is told of them. */
import {
  type APIApplicationCommandBasicOption,
  ApplicationCommandOptionType,
  ApplicationIntegrationType,
  InteractionContextType,
  PermissionFlagsBits,
  type RESTPutAPIApplicationCommandsJSONBody,
} from "discord-api-types/v10";
import { ADJUDICATORS } from "../campaign/settings.ts";
import { AUDIENCES } from "../campaign/view.ts";

type Option = APIApplicationCommandBasicOption;
const Type = ApplicationCommandOptionType;

const text = (name: string, description: string, max_length: number, required = false): Option => ({
  type: Type.String,
  name,
  description,
  max_length,
  required,
});
const lookUp = (name: string, description: string, required = false): Option => ({
  type: Type.String,
  name,
  description,
  autocomplete: true,
  required,
});
const oneOf = (name: string, description: string, values: readonly string[]): Option => ({
  type: Type.String,
  name,
  description,
  choices: values.map((value) => ({ name: value, value })),
});
const flag = (name: string, description: string): Option => ({ type: Type.Boolean, name, description });

const share = flag("share", "Show the answer to the whole channel");
const dice = (required: boolean) => text("dice", "Such as 2d6+1, 4d6kh3 or 1d20 adv", 200, required);
const difficulty: Option = { type: Type.Integer, name: "difficulty", description: "The total that succeeds" };
const delta = text("delta", "What changes, as JSON", 6000);

/** Two words make a subcommand. */
export const COMMANDS = {
  "campaign start": [
    "Start a campaign here, with you as its GM",
    text("title", "For a blank campaign. Leave it out for the starter adventure", 200),
    oneOf("adjudicator", "Who rules: models, you, or dice and tables", ADJUDICATORS),
  ],
  "campaign link": ["Play an existing campaign here", text("code", "The one-time code from its GM", 200, true)],
  "campaign unlink": ["Stop playing the campaign here. Nothing is deleted"],
  join: [
    "Sit down at the table, and pick or make a character",
    text("code", "Only for a GM: the code of a GM's invite", 200),
  ],
  act: ["Say what your character does", text("action", "Leave it out to get a larger box", 6000)],
  roll: ["Roll dice, on the record. With no dice, the roll you were asked for", dice(false), difficulty],
  ask: [
    "Ask about the record, out of character",
    text("question", "Such as: what do we owe the ferryman?", 1000, true),
    share,
  ],
  sheet: ["Your sheet, or another's", lookUp("name", "Whose"), share],
  inventory: ["What you carry, or another does", lookUp("name", "Whose"), share],
  status: ["The place, the time and the phase", share],
  ledger: ["Money, and where it went", share],
  projects: ["Clocks and undertakings", share],
  timeline: ["The latest events", share],
  recap: ["The story lately", share],
  whispers: ["Read what the GM has whispered to you"],
  save: ["Mark a checkpoint"],
  pause: ["Stop the scene. Nobody is told who did"],
  resume: ["Go on after a pause"],
  web: ["Get a private link to the web table"],
  "gm narrate": ["Tell the table something", text("narration", "Leave it out to get a larger box", 6000), delta],
  "gm held": ["List the turns that wait for you"],
  "gm resolve": [
    "Rule on a held turn",
    lookUp("turn", "Which", true),
    text("narration", "What happens. Leave both out to approve the draft", 6000),
    delta,
  ],
  "gm roll": ["Roll in the open, or ask a player to", dice(true), difficulty, lookUp("player", "Who is to roll")],
  "gm seal": [
    "Write down a secret, which the log commits to",
    text("secret", "What is true", 6000, true),
    text("terms", "Words that would give it away, between commas", 1000),
  ],
  "gm reveal": ["Show the table a secret", lookUp("sealed", "Which", true)],
  "gm whisper": [
    "Tell one player something",
    lookUp("player", "Whom", true),
    text("secret", "What to say", 6000),
    lookUp("sealed", "Or a secret that is sealed already"),
  ],
  "gm undo": ["Take back the latest turn", text("reason", "The table reads this", 500, true)],
  "gm export": ["Get the campaign as a package", oneOf("audience", "A player's package holds no secrets", AUDIENCES)],
  "gm web": ["Get a private link to the GM's screen"],
} satisfies Record<string, [description: string, ...options: Option[]]>;

export type CommandName = keyof typeof COMMANDS;

const GROUPS = {
  campaign: {
    description: "Start, link or unlink this channel's campaign",
    default_member_permissions: `${PermissionFlagsBits.ManageGuild}`,
  },
  gm: { description: "The GM's tools. Only you see the replies" },
};

export function commandDefinitions(): RESTPutAPIApplicationCommandsJSONBody {
  const all = Object.entries<[string, ...Option[]]>(COMMANDS).map(([name, [description, ...options]]) => ({
    name,
    description,
    options,
  }));
  const groups = Object.entries(GROUPS).map(([group, about]) => ({
    name: group,
    ...about,
    options: all
      .filter(({ name }) => name.startsWith(`${group} `))
      .map((command) => ({
        ...command,
        type: ApplicationCommandOptionType.Subcommand as const,
        name: command.name.slice(group.length + 1),
      })),
  }));
  return [...all.filter(({ name }) => !name.includes(" ")), ...groups].map((command) => ({
    ...command,
    contexts: [InteractionContextType.Guild],
    integration_types: [ApplicationIntegrationType.GuildInstall],
  }));
}

const { ViewChannel, SendMessages, SendMessagesInThreads, AttachFiles } = PermissionFlagsBits;

export const inviteLink = (applicationId: string): string =>
  `https://discord.com/oauth2/authorize?${new URLSearchParams({
    client_id: applicationId,
    scope: "bot applications.commands",
    permissions: `${ViewChannel | SendMessages | SendMessagesInThreads | AttachFiles}`,
  })}`;
