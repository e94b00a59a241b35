import { Anchor, TextInput } from "@mantine/core";
import { useState } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import type { ListedGroup } from "../../../lib/client/group-endpoints.ts";
import { counted } from "../../../lib/telling/text.ts";
import { useAccess, useRead } from "../api/access.ts";
import { Form, type Submitted } from "../kit/actions.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { Row, Rows, Section, ShownOnce } from "../kit/marks.tsx";

export function Groups() {
  const { client } = useAccess();
  const [made, setMade] = useState<{ name: string; token: string }>();
  const make = async ({ text }: Submitted) =>
    setMade(await client.call(endpoints.createGroup, { body: { name: text("name") ?? "" } }));
  const [sought, seek] = useState("");
  const fits = ({ group_id, name }: ListedGroup) =>
    `${name} ${group_id}`.toLowerCase().includes(sought.trim().toLowerCase());
  return (
    <>
      <Section
        title="A new group"
        about="A group's owners run its campaigns, within the quotas that you set on its page."
      >
        <Form submit="Make the group" run={make}>
          <TextInput name="name" label="A new group's name" required maxLength={200} />
        </Form>
        {made && <ShownOnce label={`The owner's token for ${made.name}`} value={made.token} />}
      </Section>
      <Section title="Groups">
        <TextInput
          type="search"
          aria-label="Find a group"
          placeholder="Find by name or id"
          onChange={({ target }) => seek(target.value)}
        />
        <Loaded query={useRead(endpoints.listGroups, {})}>
          {({ groups }) => (
            <Rows items={groups.filter(fits)} empty={sought ? "None fits." : "None yet."}>
              {({ group_id, name, campaigns }) => (
                <Row key={group_id} about={`${counted(campaigns, "campaign")} · ${group_id}`}>
                  <Anchor href={`#/group/${group_id}`}>{name}</Anchor>
                </Row>
              )}
            </Rows>
          )}
        </Loaded>
      </Section>
    </>
  );
}
