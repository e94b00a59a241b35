import { Group, NativeSelect, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { field, isNumber, type Json } from "../../../lib/campaign/json.ts";
import { isStageDirection, words } from "../../../lib/telling/changes.ts";
import { itemsOf, plain } from "../../../lib/telling/text.ts";
import { descriptionIn, holdingText, valueText } from "../../../lib/telling/views.ts";
import { Loaded } from "../kit/loaded.tsx";
import { Chip, Faint } from "../kit/marks.tsx";
import { type Known, useCommand } from "../table/known.ts";
import { Part } from "./part.tsx";

const nameOf = (item: Json) => words(plain(field(item, "name")));

function Values({ record, known }: { record: string; known: Known }) {
  return (
    <Loaded query={useCommand("sheet", { record })}>
      {({ content }) => {
        const [sheet = null] = itemsOf(content, "records");
        const attributes = itemsOf(sheet, "attributes").filter((item) => !isStageDirection(plain(field(item, "name"))));
        const figures = attributes.filter((item) => isNumber(field(item, "value")));
        const [conditions, inventory, knows] = [
          itemsOf(sheet, "conditions"),
          itemsOf(sheet, "inventory"),
          itemsOf(sheet, "knows"),
        ];
        return (
          <>
            <Stack gap="xs" my="md">
              <Text ff="var(--book)" fs="italic" size="sm">
                {descriptionIn(sheet)}
              </Text>
              <Group component="dl" gap={6} m={0}>
                {figures.map((item) => (
                  <div key={nameOf(item)} className="card stat">
                    <dt className="eyebrow">{nameOf(item)}</dt>
                    <dd>{valueText(item)}</dd>
                  </div>
                ))}
              </Group>
              {attributes
                .filter((item) => !figures.includes(item))
                .map((item) => (
                  <Text key={nameOf(item)} size="sm">
                    <b>{nameOf(item)}:</b> {known.nameOf(valueText(item))}
                  </Text>
                ))}
              {conditions.length > 0 && (
                <Group gap={6}>
                  {conditions.map((item) => (
                    <Chip key={nameOf(item)} tone="bad">
                      {nameOf(item)}
                    </Chip>
                  ))}
                </Group>
              )}
            </Stack>
            <Part title="Inventory">
              <Group gap={6}>
                {inventory.length === 0 ? (
                  <Faint>Nothing.</Faint>
                ) : (
                  inventory.map((item) => (
                    <Chip key={nameOf(item)} tone="accent">
                      {holdingText(item)}
                    </Chip>
                  ))
                )}
              </Group>
            </Part>
            {knows.length > 0 && (
              <Part title="Knows">
                {knows.map((fact) => (
                  <Text key={nameOf(fact)} size="sm">
                    {plain(field(fact, "text") ?? field(fact, "name"))}
                  </Text>
                ))}
              </Part>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

export function CharacterSheet({ known }: { known: Known }) {
  const [picked, pick] = useState<string>();
  const groups = [
    { group: "Player characters", items: known.records.filter(({ type }) => type === "character") },
    { group: "The world", items: known.records.filter(({ type }) => type !== "character") },
  ].filter(({ items }) => items.length > 0);
  const shown = [picked, known.character, groups[0]?.items[0]?.id].find((id) => id && known.knows(id));
  if (!shown)
    return (
      <Text c="dimmed" size="sm" mb="lg">
        Nobody has a sheet yet.
      </Text>
    );
  const data = groups.map(({ group, items }) => ({
    group,
    items: items.map(({ id, name }) => ({ value: id, label: name })),
  }));
  return (
    <>
      <NativeSelect
        aria-label="Whose sheet"
        size="md"
        data={data}
        value={shown}
        onChange={({ target }) => pick(target.value)}
      />
      <Values record={shown} known={known} />
    </>
  );
}
