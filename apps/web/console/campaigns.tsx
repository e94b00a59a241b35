import { Anchor, Group, NativeSelect, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { endpoints } from "../../../lib/client/endpoints.ts";
import { counted } from "../../../lib/telling/text.ts";
import { useAccess, useRead } from "../api/access.ts";
import { cache } from "../api/cache.ts";
import { Action, Form } from "../kit/actions.tsx";
import { ExportButton } from "../kit/export.tsx";
import { Loaded } from "../kit/loaded.tsx";
import { Failure, Row, Rows, Section, when } from "../kit/marks.tsx";

export function Campaigns() {
  const { client } = useAccess();
  const [page, setPage] = useState<{ group?: string; after?: string }>({});
  const groups = useRead(endpoints.listGroups, {}).data?.groups ?? [];
  const options = groups.map(({ group_id, name }) => ({ value: group_id, label: name }));
  const move = useMutation({
    mutationFn: ({ id, group }: { id: string; group: string }) =>
      client.call(endpoints.moveCampaign, { id, body: { group: group || null } }),
    onSettled: () => cache.invalidateQueries(),
  });
  return (
    <>
      <Section title="Campaigns">
        {groups.length > 0 && (
          <NativeSelect
            aria-label="Show one group"
            maw={280}
            data={[{ value: "", label: "All groups" }, ...options]}
            onChange={({ target }) => setPage({ group: target.value || undefined })}
          />
        )}
        <Failure error={move.error} />
        <Loaded query={useRead(endpoints.listCampaigns, { query: { ...page, limit: 50 } })}>
          {({ campaigns, next }) => (
            <>
              <Rows items={campaigns.toSorted((a, b) => b.updated_at.localeCompare(a.updated_at))} empty="None yet.">
                {({ id, title, turns, updated_at, group }) => (
                  <Row
                    key={id}
                    about={`${counted(turns, "turn")}, last played ${when(updated_at)}`}
                    actions={
                      <>
                        {groups.length > 0 && (
                          <NativeSelect
                            size="xs"
                            w={150}
                            aria-label={`Group of ${title}`}
                            value={group ?? ""}
                            data={[{ value: "", label: "No group" }, ...options]}
                            onChange={({ target }) => move.mutate({ id, group: target.value })}
                          />
                        )}
                        <ExportButton id={id} title={title} audience="gm">
                          Export
                        </ExportButton>
                      </>
                    }
                  >
                    <Anchor href={`#/screen/${id}`}>{title}</Anchor>
                  </Row>
                )}
              </Rows>
              <Group>
                {page.after && <Action run={async () => setPage({ group: page.group })}>First page</Action>}
                {next && <Action run={async () => setPage({ ...page, after: next })}>Next page</Action>}
              </Group>
            </>
          )}
        </Loaded>
      </Section>
      <Section title="Groups">
        <Rows items={groups} empty="None yet.">
          {({ group_id, name, campaigns }) => (
            <Row key={group_id} about={counted(campaigns, "campaign")}>
              {name}
            </Row>
          )}
        </Rows>
        <Form
          submit="Make the group"
          run={({ text }) => client.call(endpoints.createGroup, { body: { name: text("name") ?? "" } })}
        >
          <TextInput name="name" label="A new group's name" required maxLength={200} />
        </Form>
      </Section>
    </>
  );
}
