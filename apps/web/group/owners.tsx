import { TextInput } from "@mantine/core";
import { useState } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { useAccess, useRead } from "../api/access.ts";
import { Action, Form, type Submitted } from "../kit/actions.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { Row, Rows, Section, ShownOnce, when } from "../kit/marks.tsx";

export function Owners({ group_id }: { group_id: string }) {
  const { client } = useAccess();
  const [issued, setIssued] = useState<{ token_id: string; token: string }>();
  const issue = async ({ text }: Submitted) =>
    setIssued(await client.call(endpoints.createOwner, { group_id, body: { name: text("name") } }));
  async function revoke(token_id: string) {
    await client.call(endpoints.revokeOwner, { group_id, token_id });
    if (issued?.token_id === token_id) setIssued(undefined);
  }
  return (
    <Section title="Owners" about="An owner runs this group, and is a GM of every campaign in it, secrets included.">
      <Loaded query={useRead(endpoints.listOwners, { group_id })}>
        {({ owners }) => (
          <Rows items={owners.filter(({ revoked_at }) => !revoked_at)} empty="Only the operator can get in.">
            {({ token_id, name, created_at }) => (
              <article key={token_id} aria-label={name ?? "Unnamed"}>
                <Row
                  about={`Since ${when(created_at)}`}
                  actions={
                    <Action confirm={`${name ?? "They"} will be shut out at once.`} run={() => revoke(token_id)}>
                      Revoke
                    </Action>
                  }
                >
                  {name ?? "Unnamed"}
                </Row>
              </article>
            )}
          </Rows>
        )}
      </Loaded>
      <Form submit="Issue a token" run={issue}>
        <TextInput name="name" label="Another owner's name" description="The audit log shows it." maxLength={200} />
      </Form>
      {issued && <ShownOnce label="The new owner's token" value={issued.token} />}
    </Section>
  );
}
