import { Button, Group, SimpleGrid, Stack, Text, Textarea, TextInput, Title } from "@mantine/core";
import { field } from "../../../lib/campaign/json.ts";
import type { Input } from "../../../lib/client/client.ts";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { itemsOf, plain } from "../../../lib/telling/text.ts";
import { descriptionIn } from "../../../lib/telling/views.ts";
import { useAccess } from "../api/access.ts";
import { Action, Form } from "../kit/actions.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { Section } from "../kit/marks.tsx";
import { Sheet } from "../kit/page.tsx";
import { type Known, useCommand } from "./known.ts";

export function ChooseCharacter({ known, onSkip }: { known: Known; onSkip: () => void }) {
  const { client, id } = useAccess();
  const join = (body: Input<typeof endpoints.join>["body"]) => client.call(endpoints.join, { id, body });
  const skip = (
    <Button variant="subtle" onClick={onSkip}>
      Decide later
    </Button>
  );
  return (
    <Sheet>
      <Title order={2} size="2rem" mt="md">
        Who will you be?
      </Title>
      <Loaded query={useCommand("sheet")}>
        {({ content }) => (
          <SimpleGrid cols={{ base: 1, sm: 3 }}>
            {itemsOf(content, "records").map((record) => {
              const [character, name] = [plain(field(record, "id")), plain(field(record, "name"))];
              return (
                !known.seats.some((seat) => seat.character === character) && (
                  <Stack key={character} className="card" gap="xs">
                    <Title order={3}>{name}</Title>
                    <Text ff="var(--book)" size="sm" flex={1}>
                      {descriptionIn(record)}
                    </Text>
                    <Group>
                      <Action variant="filled" size="sm" run={() => join({ character })}>
                        Play {name}
                      </Action>
                    </Group>
                  </Stack>
                )
              );
            })}
          </SimpleGrid>
        )}
      </Loaded>
      <Section title="Someone new">
        <Form
          submit="Make this character"
          beside={skip}
          run={({ text }) => join({ new_character: { name: text("name") ?? "", description: text("description") } })}
        >
          <TextInput name="name" label="Name" required maxLength={80} />
          <Textarea name="description" label="Who are they?" maxLength={1000} />
        </Form>
      </Section>
    </Sheet>
  );
}
