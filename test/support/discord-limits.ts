/** Discord's documented limits. Each function gives what is wrong, as a list. */

const unless = (holds, fault) => (holds ? [] : [fault]);
const within = (text, most, what) =>
  unless(
    typeof text === "string" && text.length >= 1 && text.length <= most && text.isWellFormed(),
    `${what} must be 1 to ${most} characters: ${text}`,
  );

export function messageFaults({ content, components = [], allowed_mentions }) {
  const parts = components.flatMap((row) => row.components);
  return [
    ...within(content, 2000, "content"),
    ...unless(JSON.stringify(allowed_mentions) === '{"parse":[]}', "mentions are not silenced"),
    ...unless(components.length <= 5, "more than 5 rows"),
    ...components.flatMap((row) =>
      unless(
        row.components.length >= 1 && row.components.length <= (row.components.some(({ type }) => type === 3) ? 1 : 5),
        "a row is empty or too full",
      ),
    ),
    ...unless(new Set(parts.map(({ custom_id }) => custom_id)).size === parts.length, "a custom_id is repeated"),
    ...parts.flatMap(({ type, custom_id, label, options }) => [
      ...within(custom_id, 100, "custom_id"),
      ...(type === 2
        ? within(label, 80, "label")
        : unless(options.length >= 1 && options.length <= 25, "a menu has 1 to 25 options")),
      ...(options ?? []).flatMap(({ label, value, description = "-" }) =>
        [label, value, description].flatMap((text) => within(text, 100, "an option")),
      ),
    ]),
  ];
}

export const modalFaults = ({ title, custom_id, components }) => [
  ...within(title, 45, "title"),
  ...within(custom_id, 100, "custom_id"),
  ...unless(components.length >= 1 && components.length <= 5, "a modal has 1 to 5 components"),
  ...components.flatMap(({ type, label, component }) => [
    ...unless(type === 18 && component.max_length <= 4000, "an input goes in a Label, and takes 4000 at most"),
    ...within(label, 45, "label"),
  ]),
];

export const choiceFaults = (choices) => [
  ...unless(choices.length <= 25, "more than 25 choices"),
  ...choices.flatMap(({ name, value }) => [...within(name, 100, "name"), ...within(value, 100, "value")]),
];

export const commandFaults = ({ name, description, options = [], max_length = 1 }) => [
  ...unless(/^[-_'a-z0-9]{1,32}$/.test(name), `bad name ${name}`),
  ...within(description, 100, "description"),
  ...unless(options.length <= 25 && max_length <= 6000, `${name} is too large`),
  ...unless(
    options.every(({ required }, index) => !required || index === 0 || options[index - 1].required),
    `${name}: required options come first`,
  ),
  ...options.flatMap(commandFaults),
];
