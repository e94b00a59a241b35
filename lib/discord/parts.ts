/** Messages, and the buttons, menus and forms on them. */
import {
  type APIActionRowComponent,
  type APIButtonComponentWithCustomId,
  type APIComponentInMessageActionRow,
  type APIModalInteractionResponseCallbackData,
  ButtonStyle,
  ComponentType,
  TextInputStyle,
} from "discord-api-types/v10";
import { hashText } from "../campaign/hash.ts";
import { type Block, cut, oneLine, paginate, small } from "./markup.ts";

export type Row = APIActionRowComponent<APIComponentInMessageActionRow>;

export interface Message {
  content: string;
  /** An edit with none takes the old ones away. */
  components: Row[];
  /** Discord forgets this on an edit that does not repeat it, so it is part of every message. */
  allowed_mentions: { parse: [] };
}

/** The rows go under the last page. */
export const messagesOf = (blocks: Block[], rows: Row[] = []): Message[] =>
  paginate(blocks).map((content, index, pages) => ({
    content,
    components: index === pages.length - 1 ? rows.slice(0, 5) : [],
    allowed_mentions: { parse: [] },
  }));

/** Goes in place of a message that Discord will never take, as when a server's AutoMod blocks a word in it. */
export const REFUSED: Message = {
  content: paginate([small("Discord refused a message here. The web table has it all.")]).join(""),
  components: [],
  allowed_mentions: { parse: [] },
};

/** An id as a button or a choice can carry it, in 100 characters with room to spare. */
export const handleOf = (id: string): string =>
  /^[ -~]{1,80}$/.test(id) && !id.startsWith("#") ? id : `#${hashText(id).slice(0, 32)}`;

export const labelOf = (text: string, length = 100): string => cut(oneLine(text), length) || "…";

/** Pressing it runs `action` on `subject`. */
export const button = (label: string, action: string, subject = "", main = false): APIButtonComponentWithCustomId => ({
  type: ComponentType.Button,
  style: main ? ButtonStyle.Primary : ButtonStyle.Secondary,
  label: labelOf(label, 80),
  custom_id: `${action}:${subject && handleOf(subject)}`,
});

export const rowsOf = (buttons: APIButtonComponentWithCustomId[]): Row[] =>
  Array.from({ length: Math.ceil(buttons.length / 5) }, (_, row) => ({
    type: ComponentType.ActionRow,
    components: buttons.slice(row * 5, row * 5 + 5),
  }));

export interface Choice {
  id: string;
  name: string;
  description?: string;
}

export const menu = (action: string, placeholder: string, choices: Choice[]): Row => ({
  type: ComponentType.ActionRow,
  components: [
    {
      type: ComponentType.StringSelect,
      custom_id: `${action}:`,
      placeholder,
      options: choices.slice(0, 25).map(({ id, name, description }) => ({
        value: handleOf(id),
        label: labelOf(name),
        description: description ? labelOf(description) : undefined,
      })),
    },
  ],
});

export interface Form {
  title: string;
  fields: { name: string; label: string; hint?: string; max: number; optional?: true }[];
}

export const modalOf = (
  { title, fields }: Form,
  action: string,
  subject: string,
): APIModalInteractionResponseCallbackData => ({
  custom_id: `${action}:${subject}`,
  title,
  components: fields.map(({ name, label, hint, max, optional }) => ({
    type: ComponentType.Label,
    label,
    description: hint,
    component: {
      type: ComponentType.TextInput,
      custom_id: name,
      style: max > 200 ? TextInputStyle.Paragraph : TextInputStyle.Short,
      max_length: max,
      required: !optional,
    },
  })),
});
