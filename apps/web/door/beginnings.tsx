import { Group, NativeSelect, SimpleGrid, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { hasCode } from "../../../lib/client/errors.ts";
import type { Grant } from "../../../lib/client/web-endpoints.ts";
import { accessFor, go, homeOf, signIn } from "../api/session.ts";
import { Action, Form } from "../kit/actions.tsx";
import { Section } from "../kit/marks.tsx";

/** In a role of its own, so that its founder plays as anyone else does, and is shown no secret. */
async function begin(
  founder: Grant,
  role: "gm" | "player",
  body: { starter: true } | { title?: string; adjudicator: "gm" },
) {
  const { client } = accessFor(founder);
  const { id } = await client.call(endpoints.createCampaign, { body });
  try {
    const { code } = await client.call(endpoints.createInvite, { id, body: { role } });
    go(homeOf(await signIn({ invite: code })));
  } catch (error) {
    // With no token left for the seat, each try would leave an unplayed campaign on the group's quota.
    if (hasCode(error, "quota_exceeded")) await client.call(endpoints.deleteCampaign, { id });
    throw error;
  }
}

/** `founders` are the grants that can start a campaign: the operator's, and one for each group. */
export function Beginnings({ founders }: { founders: Grant[] }) {
  const [chosen, choose] = useState<string>();
  const founder = founders.find(({ key }) => key === chosen) ?? founders[0];
  if (!founder) return null;
  return (
    <>
      {founders.length > 1 && (
        <NativeSelect
          label="Start a campaign in"
          maw={280}
          value={founder.key}
          data={founders.map(({ key, title }) => ({ value: key, label: title ?? "No group" }))}
          onChange={({ target }) => choose(target.value)}
        />
      )}
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Section
          title="The starter adventure"
          about="A short mystery, for one player or a few. It needs no model and no GM."
        >
          <Text ff="var(--book)" fs="italic" flex={1}>
            The highest tide of the year is coming, and the bell that holds back the sea has not rung.
          </Text>
          <Group>
            <Action variant="filled" size="sm" run={() => begin(founder, "player", { starter: true })}>
              Play the starter adventure
            </Action>
          </Group>
        </Section>
        <Section
          title="A campaign of your own"
          about="You are its GM. You can hand the rulings to models or to the oracle later."
        >
          <Form submit="Start it" run={({ text }) => begin(founder, "gm", { title: text("title"), adjudicator: "gm" })}>
            <TextInput name="title" label="Title" required maxLength={200} />
          </Form>
        </Section>
      </SimpleGrid>
    </>
  );
}
